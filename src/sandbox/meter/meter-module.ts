import { enableWasmFeatures } from "../../system/v8-flags.js";
import { type Footprint, METER, METER_EXPORTS, type MeterImports } from "./abi.js";
import { Reader, RefusedBinary, readSections, type Section, unsupported, Writer, writeSections } from "./binary.js";
import { OP, skipImmediates } from "./instructions.js";
import { functionMeter, type MeterIndices } from "./meter-function.js";
import { type CoreExport, KIND, type ModuleLayout, readLayout, SECTION } from "./module-layout.js";

export interface MeteredModule {
  bytes: Uint8Array<ArrayBuffer>;
  footprint: Footprint;
}

const I32 = 0x7f;

/** Each import's function type. */
const HOST_FUNCTIONS: Record<keyof MeterImports, number[]> = {
  refuel: [0x60, 0, 0],
  taint: [0x60, 0, 0],
  memorySize: [0x60, 0, 1, I32],
  memoryGrow: [0x60, 1, I32, 1, I32],
  tableGrow: [0x60, 1, I32, 1, I32],
};
const HOST_NAMES = Object.keys(HOST_FUNCTIONS) as (keyof MeterImports)[];

/** The order in which sections must stand. */
const ORDER: number[] = [1, 2, 3, 4, 5, 6, 7, 8, 9, SECTION.dataCount, SECTION.code, SECTION.data];

/** Rewrites a core module so that the host can bound its work and its memory, and can put its state back. */
export function meterModule(binary: Uint8Array): MeteredModule {
  const sections = readSections(binary);
  const layout = readLayout(sections);
  vet(binary, layout);

  const indices: MeterIndices = {
    tank: layout.globalCount,
    scratch: layout.globalCount + 1,
    host: Object.fromEntries(HOST_NAMES.map((name, i) => [name, layout.importedFunctions + i])) as MeterIndices["host"],
    shift: (index) => (index < layout.importedFunctions ? index : index + HOST_NAMES.length),
  };
  const meterFunction = functionMeter(indices);
  const contents = new Map(sections.map(({ id, content }) => [id, content]));
  const rewrite = (id: number, rewriteItem: (reader: Reader, writer: Writer) => void): void => {
    const content = contents.get(id);
    if (content) contents.set(id, rewriteItems(content, rewriteItem));
  };
  const append = (id: number, items: ArrayLike<number>[]): void => {
    contents.set(id, appendItems(contents.get(id), items));
  };

  rewrite(SECTION.global, (reader, writer) => copyExpression(reader, writer.put(reader.take(2)), indices));
  rewrite(SECTION.element, (reader, writer) => copyElementSegment(reader, writer, indices));
  rewrite(SECTION.code, (reader, writer) => writer.sized(meterFunction(reader.take(reader.u32()))));
  append(SECTION.type, Object.values(HOST_FUNCTIONS));
  append(
    SECTION.import,
    HOST_NAMES.map((name, i) => encodeImport(name, layout.typeCount + i)),
  );
  const counter = [I32, 1, OP.i32Const, 0, OP.end];
  append(SECTION.global, [counter, counter]);
  const exports = allExports(layout, indices, contents.get(SECTION.start));
  contents.set(SECTION.export, appendItems(undefined, exports.map(encodeExport)));
  contents.delete(SECTION.start);

  const ordered = ORDER.flatMap((id): Section[] => {
    const content = contents.get(id);
    return content ? [{ id, content }] : [];
  });
  return { bytes: writeSections(binary, ordered), footprint: layout.footprint };
}

/** The original must be valid by itself: an index past its own globals or functions would reach the metering's. */
function vet(binary: Uint8Array, { imports, exports, memoryCount }: ModuleLayout): void {
  if (memoryCount > 1) throw unsupported("several memories in one module");
  if (imports.some(({ module }) => module === METER) || exports.some(({ name }) => name.startsWith(METER))) {
    throw new RefusedBinary(`uses the name ${METER}, which is Barbless's own. Rename it.`);
  }
  enableWasmFeatures();
  if (!WebAssembly.validate(binary as Uint8Array<ArrayBuffer>)) {
    throw new RefusedBinary("is not valid WebAssembly, or needs a feature that this Node lacks. Build it again.");
  }
}

function allExports(layout: ModuleLayout, { tank, shift }: MeterIndices, start?: Uint8Array): CoreExport[] {
  const exports: CoreExport[] = [
    ...layout.exports,
    { name: METER_EXPORTS.tank, kind: KIND.global, index: tank },
    ...layout.mutableGlobals.map((index) => ({ name: `${METER_EXPORTS.global}${index}`, kind: KIND.global, index })),
  ];
  if (layout.memoryCount > 0) exports.push({ name: METER_EXPORTS.memory, kind: KIND.memory, index: 0 });
  if (start) exports.push({ name: METER_EXPORTS.start, kind: KIND.function, index: new Reader(start).u32() });
  return exports.map((entry) => (entry.kind === KIND.function ? { ...entry, index: shift(entry.index) } : entry));
}

function encodeImport(name: string, type: number): Uint8Array {
  return new Writer().name(METER).name(name).put([KIND.function]).u32(type).finish();
}

function encodeExport({ name, kind, index }: CoreExport): Uint8Array {
  return new Writer().name(name).put([kind]).u32(index).finish();
}

function rewriteItems(content: Uint8Array, rewriteItem: (reader: Reader, writer: Writer) => void): Uint8Array {
  const reader = new Reader(content);
  const count = reader.u32();
  const writer = new Writer(content.length).u32(count);
  for (let i = 0; i < count; i++) rewriteItem(reader, writer);
  return writer.finish();
}

function appendItems(content: Uint8Array = Uint8Array.of(0), items: ArrayLike<number>[]): Uint8Array {
  const reader = new Reader(content);
  const writer = new Writer().u32(reader.u32() + items.length).put(content.subarray(reader.at));
  for (const item of items) writer.put(item);
  return writer.finish();
}

function copyExpression(reader: Reader, writer: Writer, { shift }: MeterIndices): void {
  for (let op = -1; op !== OP.end; ) {
    const start = reader.at;
    op = reader.byte();
    if (op === OP.refFunc) {
      writer.put([op]).u32(shift(reader.u32()));
    } else {
      skipImmediates(op, reader);
      writer.put(reader.since(start));
    }
  }
}

/** The flags say: bit 0, not active; bit 1, names its table (or is declarative); bit 2, holds expressions. */
function copyElementSegment(reader: Reader, writer: Writer, indices: MeterIndices): void {
  const flags = reader.u32();
  writer.u32(flags);
  if ((flags & 3) === 2) writer.u32(reader.u32());
  if ((flags & 1) === 0) copyExpression(reader, writer, indices);
  if ((flags & 3) !== 0) {
    if (reader.peek() === 0x63 || reader.peek() === 0x64) throw unsupported("garbage-collected types");
    writer.put([reader.byte()]);
  }
  const count = reader.u32();
  writer.u32(count);
  for (let i = 0; i < count; i++) {
    if (flags & 4) copyExpression(reader, writer, indices);
    else writer.u32(indices.shift(reader.u32()));
  }
}
