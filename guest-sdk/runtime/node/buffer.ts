// The `buffer` package converts text byte by byte, which an interpreter does too slowly for every script's stdin.
import { concatBytes, decodeLatin1, decodeUtf8, encodeUtf8 } from "../utf8.js";
import { withGaps } from "./missing.js";

interface Codec {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

interface Coded {
  toHex(): string;
  toBase64(options?: object): string;
}

const Native = Uint8Array as unknown as Record<"fromHex" | "fromBase64", (text: string) => Uint8Array>;
const coded = (bytes: Uint8Array): Coded => bytes as unknown as Coded;

const utf8: Codec = { encode: encodeUtf8, decode: (bytes) => decodeUtf8(bytes) };
const latin1: Codec = {
  encode: (text) => Uint8Array.from(text.split(""), (c) => c.charCodeAt(0)),
  decode: decodeLatin1,
};
const utf16le: Codec = {
  encode: (text) => new Uint8Array(Uint16Array.from(text.split(""), (c) => c.charCodeAt(0)).buffer),
  decode: (bytes) =>
    decodeLatin1(bytes).replace(/..?/gs, (two) =>
      two[1] ? String.fromCharCode(two.charCodeAt(0) | (two.charCodeAt(1) << 8)) : "",
    ),
};

function fromBase64(text: string): Uint8Array {
  const digits = text
    .replace(/=.*|[^\w+/-]/gs, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  return Native.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

const CODECS: Record<string, Codec> = {
  ...{ utf8, latin1, binary: latin1, utf16le, ucs2: utf16le },
  ascii: { encode: latin1.encode, decode: (bytes) => decodeLatin1(bytes.map((byte) => byte & 0x7f)) },
  hex: { encode: (text) => Native.fromHex(/^(?:[\da-f]{2})*/i.exec(text)?.[0] ?? ""), decode: (b) => coded(b).toHex() },
  base64: { encode: fromBase64, decode: (bytes) => coded(bytes).toBase64() },
  base64url: {
    encode: fromBase64,
    decode: (bytes) => coded(bytes).toBase64({ alphabet: "base64url", omitPadding: true }),
  },
};

const codecNamed = (encoding: unknown): Codec | undefined => CODECS[String(encoding).toLowerCase().replace("-", "")];

export function codecOf(encoding?: string | null): Codec {
  const codec = !encoding || encoding === "utf8" ? utf8 : codecNamed(encoding);
  if (!codec) throw Object.assign(new TypeError(`Unknown encoding: ${encoding}`), { code: "ERR_UNKNOWN_ENCODING" });
  return codec;
}

/** The bytes of what Node's functions take as data. */
export function bytesOf(data: unknown, encoding?: string | null): Uint8Array {
  if (typeof data === "string") return codecOf(encoding).encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  throw invalidType("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}

export function invalidType(name: string, type: string, received: unknown): Error {
  const shown = received === undefined || received === null ? received : `type ${typeof received}`;
  const message = `The "${name}" argument must be of type ${type}. Received ${shown}`;
  return Object.assign(new TypeError(message), { code: "ERR_INVALID_ARG_TYPE" });
}

/** The same bytes, not a copy. */
function asBuffer(bytes: Uint8Array): Buffer {
  return new Buffer(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length);
}

/** Text if there is an encoding, as Node's functions return their data. */
export function decoded(bytes: Uint8Array, encoding?: string | null): string | Buffer {
  return encoding && encoding !== "buffer" ? codecOf(encoding).decode(bytes) : asBuffer(bytes);
}

const Bytes = Uint8Array as new (
  ...args: unknown[]
) => Omit<Uint8Array, "toString" | "slice" | "fill" | "indexOf" | "lastIndexOf" | "includes">;

class NodeBuffer extends Bytes {
  static from(value: unknown, encodingOrOffset?: string | number, length?: number): Buffer {
    if (typeof value === "string") return asBuffer(bytesOf(value, encodingOrOffset as string));
    if (value instanceof ArrayBuffer) return new Buffer(value, encodingOrOffset, length);
    if (Object(value) !== value) throw invalidType("first", "string, Buffer, ArrayBuffer or Array", value);
    return new Buffer((value as { data?: number[] }).data ?? value);
  }

  static alloc(size: number, fill?: string | number, encoding?: string): Buffer {
    return fill ? new Buffer(size).fill(fill, 0, size, encoding) : new Buffer(size);
  }

  static allocUnsafe = (size: number): Buffer => new Buffer(size);
  static allocUnsafeSlow = (size: number): Buffer => new Buffer(size);
  static isBuffer = (value: unknown): boolean => value instanceof NodeBuffer;
  static isEncoding = (encoding: unknown): boolean => codecNamed(encoding) !== undefined;
  static compare = (a: Uint8Array, b: Uint8Array): number => asBuffer(a).compare(b);

  static byteLength(value: unknown, encoding?: string): number {
    return value instanceof ArrayBuffer ? value.byteLength : bytesOf(value, encoding).length;
  }

  static concat(list: Uint8Array[], length?: number): Buffer {
    for (const item of list) if (!(item instanceof Uint8Array)) throw invalidType("list[0]", "Buffer", item);
    const whole = concatBytes(list);
    const result = new Buffer(length ?? whole.length);
    result.set(whole.subarray(0, result.length));
    return result;
  }

  override toString(encoding?: string, start?: number, end?: number): string {
    return codecOf(encoding).decode(start || end !== undefined ? this.subarray(start, end) : (this as Buffer));
  }

  toJSON(): object {
    return { type: "Buffer", data: Array.from(this) };
  }

  slice(start?: number, end?: number): Uint8Array {
    return this.subarray(start, end);
  }

  compare(other: Uint8Array): number {
    const [a, b] = [this.toString("latin1"), decodeLatin1(other)];
    return Number(a > b) - Number(a < b);
  }

  equals(other: Uint8Array): boolean {
    return this.compare(other) === 0;
  }

  copy(target: Uint8Array, at: number = 0, start?: number, end?: number): number {
    const part = this.subarray(start, end).subarray(0, target.length - at);
    target.set(part, at);
    return part.length;
  }

  write(text: string, ...rest: (number | string | undefined)[]): number {
    const [offset = 0, length] = rest.filter((value) => typeof value === "number");
    const encoding = rest.find((value) => typeof value === "string");
    return Buffer.from(text, encoding).copy(this as Buffer, offset, 0, length);
  }

  fill(value: string | number | Uint8Array, start = 0, end = this.length, encoding?: string): Buffer {
    const pattern = typeof value === "number" ? [value] : bytesOf(value, encoding);
    for (let index = start; index < end; index++) this[index] = pattern[(index - start) % pattern.length] ?? 0;
    return this as Buffer;
  }

  indexOf(value: string | number | Uint8Array, from: number = 0): number {
    if (typeof value === "number") return Uint8Array.prototype.indexOf.call(this, value, from);
    return this.toString("latin1").indexOf(decodeLatin1(bytesOf(value)), from < 0 ? this.length + from : from);
  }

  lastIndexOf(value: string | number | Uint8Array, from: number = this.length): number {
    if (typeof value === "number") return Uint8Array.prototype.lastIndexOf.call(this, value, from);
    return this.toString("latin1").lastIndexOf(decodeLatin1(bytesOf(value)), from < 0 ? this.length + from : from);
  }

  includes(value: string | number | Uint8Array, from?: number): boolean {
    return this.indexOf(value, from) >= 0;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `<Buffer ${this.toString("hex").replace(/..(?!$)/g, "$& ")}>`;
  }
}

// readUInt32BE and its kin.
for (const type of [
  "Int8",
  "Uint8",
  "Int16",
  "Uint16",
  "Int32",
  "Uint32",
  "BigInt64",
  "BigUint64",
  "Float32",
  "Float64",
]) {
  const name = type.replace("Uint", "UInt").replace("Float32", "Float").replace("Float64", "Double");
  const access = (verb: string, bytes: Uint8Array, ...args: unknown[]): unknown =>
    Reflect.apply(
      Reflect.get(DataView.prototype, verb + type),
      new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
      args,
    );
  for (const order of type.endsWith("8") ? [""] : ["LE", "BE"]) {
    const methods = {
      [`read${name}${order}`]: {
        value(this: Uint8Array, offset = 0) {
          return access("get", this, offset, order === "LE");
        },
      },
      [`write${name}${order}`]: {
        value(this: Uint8Array, value: unknown, offset = 0) {
          access("set", this, offset, value, order === "LE");
          return offset + Number(type.replace(/\D/g, "")) / 8;
        },
      },
    };
    for (const [method, descriptor] of Object.entries(methods)) {
      for (const spelling of [method, method.replace("UInt", "Uint")]) {
        Object.defineProperty(NodeBuffer.prototype, spelling, descriptor);
      }
    }
  }
}

withGaps(
  "Buffer",
  NodeBuffer.prototype,
  "readIntBE readIntLE readUIntBE readUIntLE writeIntBE writeIntLE writeUIntBE writeUIntLE swap16 swap32 swap64",
);

export type Buffer = NodeBuffer & Uint8Array;
export const Buffer = Object.defineProperty(NodeBuffer, "name", { value: "Buffer" }) as Omit<typeof NodeBuffer, never> &
  (new (
    ...args: unknown[]
  ) => Buffer);

export default { Buffer, atob, btoa, kMaxLength: 2 ** 31 - 1 };
