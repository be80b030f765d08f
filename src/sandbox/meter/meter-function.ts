import type { MeterImports } from "./abi.js";
import { encodeU32, Reader, Writer } from "./binary.js";
import { BULK, OP, skipBulkImmediates, skipImmediates, skipType } from "./instructions.js";
import { readValueType } from "./module-layout.js";

/** No path through a function runs more instructions than this without paying a unit of fuel. */
const INSTRUCTIONS_PER_UNIT = 128;
/** A unit of fuel moves 2^6 bytes of memory, or 2^1 entries of a table, or clears this many locals. */
const MEMORY_SHIFT = 6;
const TABLE_SHIFT = 1;
const LOCALS_PER_UNIT = 64;

/** Where the metering's own parts are in the rewritten module. */
export interface MeterIndices {
  tank: number;
  /** A global that holds a bulk operation's length while it is paid for. */
  scratch: number;
  host: Record<keyof MeterImports, number>;
  /** The new index of one of the module's own functions. */
  shift(functionIndex: number): number;
}

/** An open block, with the most unpaid instructions on any path into it and on any branch to its end. */
interface Frame {
  op: number;
  unpaidAtEntry: number;
  unpaidAtEnd: number;
}

/** Makes a function that rewrites one function body, so that it pays as it runs and grows only through the host. */
export function functionMeter({ tank, scratch, host, shift }: MeterIndices): (body: Uint8Array) => Uint8Array {
  const get = (global: number): number[] => [OP.globalGet, ...encodeU32(global)];
  const set = (global: number): number[] => [OP.globalSet, ...encodeU32(global)];
  const callHost = (name: keyof MeterImports): number[] => [OP.call, ...encodeU32(host[name])];
  const refuelIfEmpty = [...get(tank), OP.i32Const, 0, OP.i32LtS, OP.if, 0x40, ...callHost("refuel"), OP.end];
  const pay = (amount: number[]): number[] => [...get(tank), ...amount, OP.i32Sub, ...set(tank), ...refuelIfEmpty];
  const payOne = Uint8Array.from(pay([OP.i32Const, 1]));
  const payForLength = (bits: number): number[] => [
    ...set(scratch),
    ...pay([...get(scratch), OP.i32Const, bits, OP.i32ShrU]),
    ...get(scratch),
  ];
  const beforeBulk: Record<number, number[]> = {
    [BULK.memoryInit]: payForLength(MEMORY_SHIFT),
    [BULK.memoryCopy]: payForLength(MEMORY_SHIFT),
    [BULK.memoryFill]: payForLength(MEMORY_SHIFT),
    [BULK.dataDrop]: callHost("taint"),
    [BULK.elemDrop]: callHost("taint"),
    [BULK.tableInit]: [...callHost("taint"), ...payForLength(TABLE_SHIFT)],
    [BULK.tableCopy]: [...callHost("taint"), ...payForLength(TABLE_SHIFT)],
    [BULK.tableFill]: [...callHost("taint"), ...payForLength(TABLE_SHIFT)],
    [BULK.tableGrow]: callHost("tableGrow"),
  };

  return (body) => {
    const reader = new Reader(body);
    const writer = new Writer(body.length + 256);
    let copied = 0;
    /** Puts `bytes` in the place of the body's bytes from `start` to `end`. */
    const splice = (start: number, end: number, bytes: ArrayLike<number>): void => {
      writer.put(body.subarray(copied, start)).put(bytes);
      copied = end;
    };

    // A constant is signed, so a second byte keeps an amount of 64 or more positive.
    const entryCost = 1 + Math.floor(countLocals(reader) / LOCALS_PER_UNIT);
    splice(reader.at, reader.at, pay([OP.i32Const, (entryCost & 0x7f) | 0x80, entryCost >> 7]));

    const frames: Frame[] = [{ op: OP.block, unpaidAtEntry: 0, unpaidAtEnd: 0 }];
    let unpaid = 0;
    const branchTo = (depth: number): void => {
      const frame = frames[frames.length - 1 - depth] as Frame;
      if (frame.op !== OP.loop) frame.unpaidAtEnd = Math.max(frame.unpaidAtEnd, unpaid);
    };

    while (!reader.done) {
      const start = reader.at;
      if (++unpaid > INSTRUCTIONS_PER_UNIT) {
        splice(start, start, payOne);
        unpaid = 1;
      }
      const op = reader.byte();
      switch (op) {
        case OP.block:
        case OP.if:
        case OP.loop:
          skipType(reader);
          frames.push({ op, unpaidAtEntry: unpaid, unpaidAtEnd: 0 });
          if (op === OP.loop) {
            splice(reader.at, reader.at, payOne);
            unpaid = 0;
          }
          break;
        case OP.else: {
          const frame = frames.at(-1) as Frame;
          branchTo(0);
          frame.op = OP.else;
          unpaid = frame.unpaidAtEntry;
          break;
        }
        case OP.end: {
          const frame = frames.pop() as Frame;
          unpaid = Math.max(unpaid, frame.unpaidAtEnd, frame.op === OP.if ? frame.unpaidAtEntry : 0);
          break;
        }
        case OP.brIf:
          branchTo(reader.u32());
          break;
        case OP.br:
        case OP.brTable:
          for (let left = op === OP.br ? 1 : reader.u32() + 1; left > 0; left--) branchTo(reader.u32());
          unpaid = 0;
          break;
        case OP.return:
        case OP.unreachable:
          unpaid = 0;
          break;
        case OP.call:
        case OP.returnCall:
        case OP.refFunc: {
          const index = encodeU32(shift(reader.u32()));
          splice(start + 1, reader.at, index);
          break;
        }
        case OP.memorySize:
        case OP.memoryGrow:
          reader.u32();
          splice(start, reader.at, callHost(op === OP.memorySize ? "memorySize" : "memoryGrow"));
          break;
        case OP.tableSet:
          reader.u32();
          splice(start, start, callHost("taint"));
          break;
        case OP.bulk: {
          const bulkOp = reader.u32();
          skipBulkImmediates(bulkOp, reader);
          splice(start, start, beforeBulk[bulkOp] ?? []);
          break;
        }
        default:
          skipImmediates(op, reader);
      }
    }
    return writer.put(body.subarray(copied)).finish();
  };
}

export function countLocals(reader: Reader): number {
  let count = 0;
  reader.vector(() => {
    count += reader.u32();
    readValueType(reader);
  });
  return count;
}
