/** A binary that Barbless won't run. The message completes the sentence "The file …". */
export class RefusedBinary extends Error {}

const DAMAGED = "is cut short or damaged. Build or fetch it again.";

/** The magic number, the version and the layer. */
const HEADER_BYTES = 8;

export interface Section {
  id: number;
  content: Uint8Array;
}

/** A moving position in WebAssembly's binary format. */
export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  peek(): number {
    const byte = this.bytes[this.at];
    if (byte === undefined) throw new RefusedBinary(DAMAGED);
    return byte;
  }

  byte(): number {
    const byte = this.peek();
    this.at++;
    return byte;
  }

  u32(): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 28; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new RefusedBinary(DAMAGED);
  }

  /** Passes over an integer of any width or sign. */
  skipInteger(): void {
    while (this.byte() >= 0x80);
  }

  take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw new RefusedBinary(DAMAGED);
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** The bytes read since the reader stood at `start`. */
  since(start: number): Uint8Array {
    return this.bytes.subarray(start, this.at);
  }

  name(): string {
    return Buffer.from(this.take(this.u32())).toString();
  }

  vector<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let left = this.u32(); left > 0; left--) items.push(readItem());
    return items;
  }
}

export class Writer {
  #bytes: Uint8Array;
  #length = 0;

  constructor(capacity: number = 64) {
    this.#bytes = new Uint8Array(capacity);
  }

  put(bytes: ArrayLike<number>): this {
    if (this.#length + bytes.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.#length + bytes.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
    return this;
  }

  u32(value: number): this {
    return this.put(encodeU32(value));
  }

  /** Bytes with their length before them. */
  sized(bytes: Uint8Array): this {
    return this.u32(bytes.length).put(bytes);
  }

  name(name: string): this {
    return this.sized(Buffer.from(name));
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.#bytes.slice(0, this.#length);
  }
}

export function encodeU32(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encodeU32(value >>> 7)];
}

/** Tells a core module from a component by its header. */
export function layerOf(binary: Uint8Array): "module" | "component" {
  const header = Buffer.from(binary.subarray(0, HEADER_BYTES)).toString("hex");
  if (header === "0061736d01000000") return "module";
  if (header === "0061736d0d000100") return "component";
  throw new RefusedBinary(
    header.length < 2 * HEADER_BYTES && "0061736d".startsWith(header.slice(0, 8))
      ? DAMAGED
      : "is not WebAssembly. Build a hook with `barbless build`.",
  );
}

const MAX_SECTIONS = 20_000;

/** The sections of a core module or of a component. */
export function readSections(binary: Uint8Array): Section[] {
  const reader = new Reader(binary);
  reader.take(HEADER_BYTES);
  const sections: Section[] = [];
  while (!reader.done) {
    if (sections.length === MAX_SECTIONS) throw new RefusedBinary(`has more than ${MAX_SECTIONS} sections.`);
    sections.push({ id: reader.byte(), content: reader.take(reader.u32()) });
  }
  return sections;
}

/** A binary with the header of `like`, and these sections. */
export function writeSections(like: Uint8Array, sections: readonly Section[]): Uint8Array<ArrayBuffer> {
  const writer = new Writer(sections.reduce((size, { content }) => size + content.length + 6, HEADER_BYTES));
  writer.put(like.subarray(0, HEADER_BYTES));
  for (const { id, content } of sections) writer.put([id]).sized(content);
  return writer.finish();
}

export function unsupported(feature: string): RefusedBinary {
  return new RefusedBinary(`uses ${feature}, which Barbless can't put limits on. Build it without that.`);
}
