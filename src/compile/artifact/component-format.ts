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

export function readExportName(reader: Reader): string {
  const name = readExternName(reader);
  if (reader.byte() === SORT.core) reader.byte();
  reader.u32();
  if (reader.byte() === 1) readExternType(reader);
  return name;
}

function readExternName(reader: Reader): string {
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
