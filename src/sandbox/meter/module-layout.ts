import { type Footprint, MAX_PAGES } from "./abi.js";
import { Reader, type Section, unsupported } from "./binary.js";
import { OP, skipImmediates } from "./instructions.js";

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
} as const;

export const KIND = { function: 0, table: 1, memory: 2, global: 3 } as const;

const V128 = 0x7b;
const VALUE_TYPES = new Set([0x7f, 0x7e, 0x7d, 0x7c, V128, 0x70, 0x6f]);

/** V8 may make an object for each function, global, import and export of an instance, on the worker's heap. */
const ENTRIES_PER_OBJECT = 4;
const NO_ITEMS = Uint8Array.of(0);

export interface CoreImport {
  module: string;
  name: string;
  kind: number;
}

export interface CoreExport {
  name: string;
  kind: number;
  index: number;
}

/** What a core module declares. Reading it refuses the features that can't be metered. */
export interface ModuleLayout {
  typeCount: number;
  imports: CoreImport[];
  exports: CoreExport[];
  importedFunctions: number;
  /** Imported and defined together. */
  globalCount: number;
  memoryCount: number;
  mutableGlobals: number[];
  footprint: Footprint;
}

export function readLayout(sections: readonly Section[]): ModuleLayout {
  if (sections.some(({ id }) => id > SECTION.dataCount)) throw unsupported("exception handling");
  const each = <T>(id: number, readItem: (reader: Reader) => T): T[] => {
    const section = sections.find((candidate) => candidate.id === id);
    const reader = section && new Reader(section.content);
    return reader ? reader.vector(() => readItem(reader)) : [];
  };

  const imports = each(SECTION.import, readImport);
  const imported = (kind: number): number => imports.filter((entry) => entry.kind === kind).length;
  const importedGlobals = imported(KIND.global);
  const globals = each(SECTION.global, readGlobal);
  const memories = each(SECTION.memory, readLimits);
  const [memory] = memories;
  const exports = each(SECTION.export, (reader) => ({ name: reader.name(), kind: reader.byte(), index: reader.u32() }));
  const contentOf = (id: number): Uint8Array => sections.find((section) => section.id === id)?.content ?? NO_ITEMS;
  const count = (id: number): number => new Reader(contentOf(id)).u32();
  const objects = imports.length + exports.length + globals.length + count(SECTION.function) + count(SECTION.data);
  // An element takes at least a byte.
  const otherEntries = objects * ENTRIES_PER_OBJECT + contentOf(SECTION.element).length;
  return {
    typeCount: each(SECTION.type, readFunctionType).length,
    imports,
    exports,
    importedFunctions: imported(KIND.function),
    globalCount: importedGlobals + globals.length,
    memoryCount: imported(KIND.memory) + memories.length,
    mutableGlobals: globals.flatMap(({ mutable }, index) => (mutable ? [importedGlobals + index] : [])),
    footprint: {
      memory: memory && { pages: memory.min, maxPages: memory.max ?? MAX_PAGES },
      tableEntries: each(SECTION.table, readTable).reduce((sum, { min }) => sum + min, otherEntries),
      restorable: !globals.some(({ type, mutable }) => mutable && type === V128),
    },
  };
}

export function readValueType(reader: Reader): number {
  const type = reader.byte();
  if (!VALUE_TYPES.has(type)) throw unsupported("garbage-collected types");
  return type;
}

function readFunctionType(reader: Reader): void {
  if (reader.byte() !== 0x60) throw unsupported("garbage-collected types");
  reader.vector(() => readValueType(reader));
  reader.vector(() => readValueType(reader));
}

function readImport(reader: Reader): CoreImport {
  const entry = { module: reader.name(), name: reader.name(), kind: reader.byte() };
  if (entry.kind === KIND.function) reader.u32();
  else if (entry.kind === KIND.table) readTable(reader);
  else if (entry.kind === KIND.memory) readLimits(reader);
  else if (entry.kind === KIND.global) readGlobalType(reader);
  else throw unsupported("exception handling");
  return entry;
}

function readLimits(reader: Reader): { min: number; max?: number } {
  const flags = reader.byte();
  if (flags > 1) throw unsupported("shared or 64-bit memory");
  return { min: reader.u32(), max: flags === 1 ? reader.u32() : undefined };
}

function readTable(reader: Reader): { min: number } {
  readValueType(reader);
  return readLimits(reader);
}

function readGlobalType(reader: Reader): { type: number; mutable: boolean } {
  return { type: readValueType(reader), mutable: reader.byte() !== 0 };
}

function readGlobal(reader: Reader): { type: number; mutable: boolean } {
  const global = readGlobalType(reader);
  for (let op = reader.byte(); op !== OP.end; op = reader.byte()) skipImmediates(op, reader);
  return global;
}
