import { type Reader, unsupported } from "./binary.js";

export const OP = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  returnCall: 0x12,
  returnCallIndirect: 0x13,
  selectTyped: 0x1c,
  localGet: 0x20,
  globalGet: 0x23,
  globalSet: 0x24,
  tableSet: 0x26,
  firstLoad: 0x28,
  lastStore: 0x3e,
  memorySize: 0x3f,
  memoryGrow: 0x40,
  i32Const: 0x41,
  i64Const: 0x42,
  f32Const: 0x43,
  f64Const: 0x44,
  i32LtS: 0x48,
  i32Sub: 0x6b,
  i32ShrU: 0x76,
  lastNumeric: 0xc4,
  refNull: 0xd0,
  refIsNull: 0xd1,
  refFunc: 0xd2,
  bulk: 0xfc,
  simd: 0xfd,
  atomic: 0xfe,
} as const;

/** What follows the prefix `OP.bulk`. */
export const BULK = {
  memoryInit: 8,
  dataDrop: 9,
  memoryCopy: 10,
  memoryFill: 11,
  tableInit: 12,
  elemDrop: 13,
  tableCopy: 14,
  tableGrow: 15,
  tableSize: 16,
  tableFill: 17,
} as const;

const NO_IMMEDIATES = new Set([OP.unreachable, 0x01, OP.else, OP.end, OP.return, 0x1a, 0x1b, OP.refIsNull]);

/** Passes over what follows the opcode `op`. An instruction that is not listed here is refused. */
export function skipImmediates(op: number, reader: Reader): void {
  if ((op >= OP.localGet && op <= OP.tableSet) || op === OP.i32Const || op === OP.i64Const) reader.skipInteger();
  else if (op >= OP.firstLoad && op <= OP.lastStore) skipMemoryArgument(reader);
  else if ((op > OP.f64Const && op <= OP.lastNumeric) || NO_IMMEDIATES.has(op)) return;
  else skipRareImmediates(op, reader);
}

/** Passes over a block's type, a select's type or a null reference's: one integer, unless it is a typed reference. */
export function skipType(reader: Reader): void {
  if (reader.peek() >= 0x60 && reader.peek() < 0x6f) throw unsupported("garbage-collected types");
  reader.skipInteger();
}

export function skipBulkImmediates(op: number, reader: Reader): void {
  if (op > BULK.tableFill) throw unsupported(`the instruction 0xfc ${op}`);
  if (op >= BULK.memoryInit) reader.u32();
  if (op === BULK.memoryInit || op === BULK.memoryCopy || op === BULK.tableInit || op === BULK.tableCopy) reader.u32();
}

function skipRareImmediates(op: number, reader: Reader): void {
  switch (op) {
    case OP.callIndirect:
    case OP.returnCallIndirect:
      reader.u32();
      reader.u32();
      return;
    case OP.selectTyped:
      reader.vector(() => skipType(reader));
      return;
    case OP.f32Const:
    case OP.f64Const:
      reader.take(op === OP.f32Const ? 4 : 8);
      return;
    case OP.refNull:
      skipType(reader);
      return;
    case OP.refFunc:
      reader.u32();
      return;
    case OP.simd:
      skipSimdImmediates(reader.u32(), reader);
      return;
    default:
      throw unsupported(op === OP.atomic ? "atomic instructions" : `the instruction 0x${op.toString(16)}`);
  }
}

function skipSimdImmediates(op: number, reader: Reader): void {
  const loadsOrStoresLane = op >= 84 && op <= 91;
  if (op > 0xff) throw unsupported("relaxed SIMD");
  if (op <= 11 || loadsOrStoresLane || op === 92 || op === 93) skipMemoryArgument(reader);
  if (op === 12 || op === 13) reader.take(16);
  if ((op >= 21 && op <= 34) || loadsOrStoresLane) reader.byte();
}

function skipMemoryArgument(reader: Reader): void {
  if (reader.u32() >= 0x40) throw unsupported("several memories in one module");
  reader.skipInteger();
}
