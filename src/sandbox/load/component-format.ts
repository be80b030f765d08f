import { type Reader, RefusedBinary, unsupported } from "../meter/binary.js";

export const COMPONENT_SECTION = {
  custom: 0,
  coreModule: 1,
  coreInstance: 2,
  component: 4,
  instance: 5,
  alias: 6,
  type: 7,
  canon: 8,
  start: 9,
  import: 10,
  export: 11,
} as const;

export const SORT = { core: 0, function: 1, value: 2, type: 3, component: 4, instance: 5 } as const;

/** What an import or an export is. A type without an index is a new resource. */
export interface Extern {
  name: string;
  sort: number;
  typeIndex?: number;
}

// Names go into JavaScript that runs with the host's rights, so none may hold a quote, a brace or a line break.
// Where a module imports one function twice, as Go's do, wasm-tools adds ` [v2]` to the name.
const PLAIN_NAME = /^[\w.:/@#$|[\]+-]{0,1000}( \[v\d{1,4}\])?$/;

export function plainName(name: string): string {
  if (PLAIN_NAME.test(name) && name !== "__proto__") return name;
  throw new RefusedBinary(`has the name ${JSON.stringify(name.slice(0, 60))}, which is not plain. Rename it.`);
}

/** An import, or an export that an instance's type declares. */
export function readExtern(reader: Reader): Extern {
  return { name: readExternName(reader), ...readExternType(reader) };
}

/** An item of a component, by its place among those of its sort. */
export interface ItemRef {
  sort: number;
  index: number;
}

export function readItemRef(reader: Reader): ItemRef {
  const sort = reader.byte();
  if (sort === SORT.core) reader.byte();
  return { sort, index: reader.u32() };
}

export function readExport(reader: Reader): ItemRef & { name: string } {
  const exported = { name: readExternName(reader), ...readItemRef(reader) };
  if (reader.byte() === 1) readExternType(reader);
  return exported;
}

const CANON = { lift: 0, lower: 1, resourceDrop: 3 } as const;
/** Options before this one are string encodings. Those from it to the last name a memory or a function. */
const FIRST_INDEXED_OPTION = 3;
const LAST_OPTION = 5;

/**
 * Gives the index of the function's type, if the definition lifts one. A guest's own resources and tasks are refused:
 * they would live in the bindings, outside its memory cap and its snapshot.
 */
export function readCanonical(reader: Reader): number | undefined {
  const kind = reader.byte();
  if (kind === CANON.resourceDrop) return void reader.u32();
  if (kind !== CANON.lift && kind !== CANON.lower) throw unsupported("resources of its own, or async functions");
  reader.byte();
  reader.u32();
  reader.vector(() => {
    const option = reader.byte();
    if (option > LAST_OPTION) throw unsupported("async functions");
    if (option >= FIRST_INDEXED_OPTION) reader.u32();
  });
  return kind === CANON.lift ? reader.u32() : undefined;
}

export function readExternName(reader: Reader): string {
  if (reader.byte() > 1) throw unsupported("names with options");
  return plainName(reader.name());
}

function readExternType(reader: Reader): Omit<Extern, "name"> {
  const sort = reader.byte();
  if (sort === SORT.value) throw unsupported("component values");
  if (sort === SORT.core) reader.byte();
  if (sort === SORT.type && reader.byte() === 1) return { sort };
  return { sort, typeIndex: reader.u32() };
}

/** `wasi:io/poll@0.2.3` is the interface `wasi:io/poll`, version `0.2.3`. */
export function splitVersion(name: string): { path: string; version: string } {
  const [path = "", version = ""] = name.split("@");
  return { path, version };
}
