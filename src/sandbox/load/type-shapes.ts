import { Reader, unsupported } from "../meter/binary.js";
import { readExtern, SORT } from "./component-format.js";

export interface Shape {
  /** Equal for equal types. A resource is known by its interface and name. */
  text: string;
  /** A function, or a resource that this interface defines: what the host must have. */
  needsHost: boolean;
}

/** An instance's type is read once the import that uses it gives its resources their names. */
export type TypeEntry = string | { readAs(path: string): Map<string, Shape> };

const MAX_SHAPE_LENGTH = 20_000;
const INSTANCE_TYPE = 0x42;

export function readTopLevelType(reader: Reader, types: TypeEntry[]): TypeEntry {
  if (reader.peek() !== INSTANCE_TYPE) return readType(reader, types);
  const start = reader.at;
  readInstanceType(reader, types, "");
  const bytes = reader.since(start);
  return { readAs: (path) => readInstanceType(new Reader(bytes), types, path) };
}

function readInstanceType(reader: Reader, outer: readonly TypeEntry[], path: string): Map<string, Shape> {
  const types: TypeEntry[] = [];
  const items = new Map<string, Shape>();
  reader.byte();
  reader.vector(() => {
    const declaration = reader.byte();
    if (declaration === 1) return types.push(readType(reader, types));
    if (declaration === 2) {
      const isOuterType = reader.byte() === SORT.type && reader.byte() === 2 && reader.u32() === 1;
      if (!isOuterType) throw unsupported("nested instances among its imports");
      return types.push(shapeAt(outer, reader.u32()));
    }
    if (declaration !== 4) throw unsupported("core types among its imports");
    const { name, sort, typeIndex } = readExtern(reader);
    if (sort !== SORT.type && sort !== SORT.function) throw unsupported("nested instances among its imports");
    const text = typeIndex === undefined ? `resource ${path}#${name}` : shapeAt(types, typeIndex);
    if (sort === SORT.type) types.push(text);
    return items.set(name, { text, needsHost: sort === SORT.function || typeIndex === undefined });
  });
  return items;
}

function readType(reader: Reader, types: readonly TypeEntry[]): string {
  const isPrimitive = (code: number): boolean => code >= 0x73 && code <= 0x7f;
  const value = (): string => (isPrimitive(reader.peek()) ? `${reader.byte()}` : shapeAt(types, readIndex(reader)));
  const optional = (): string => (reader.byte() === 1 ? value() : "_");
  const label = (): string => JSON.stringify(reader.name());
  const field = (): string => `${label()}:${value()}`;
  const variantCase = (): string => `${label()}:${optional()}:${reader.byte()}`;
  const readers: Record<number, () => string> = {
    114: () => `record{${reader.vector(field)}}`,
    113: () => `variant{${reader.vector(variantCase)}}`,
    112: () => `list<${value()}>`,
    111: () => `tuple<${reader.vector(value)}>`,
    110: () => `flags{${reader.vector(label)}}`,
    109: () => `enum{${reader.vector(label)}}`,
    107: () => `option<${value()}>`,
    106: () => `result<${optional()},${optional()}>`,
    105: () => `own<${shapeAt(types, reader.u32())}>`,
    104: () => `borrow<${shapeAt(types, reader.u32())}>`,
    64: () => `func(${reader.vector(field)})${reader.byte() === 0 ? value() : reader.byte()}`,
  };
  const code = reader.byte();
  const text = isPrimitive(code) ? `${code}` : readers[code]?.();
  if (text === undefined) throw unsupported("types beyond those of WASI 0.2");
  if (text.length > MAX_SHAPE_LENGTH) throw unsupported("a very large type");
  return text;
}

/** A value type's index is signed, so one byte from 0x40 on is a type's code, not an index. */
function readIndex(reader: Reader): number {
  if (reader.peek() >= 0x40 && reader.peek() < 0x80) throw unsupported("types beyond those of WASI 0.2");
  return reader.u32();
}

function shapeAt(types: readonly TypeEntry[], index: number): string {
  const type = types[index];
  if (typeof type !== "string") throw unsupported("nested instances among its imports");
  return type;
}
