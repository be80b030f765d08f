/// <reference lib="es2024.arraybuffer" />
// A message between threads is written into a block from malloc, which glibc keeps, and which then slows each spawn of
// the process. So a large text travels beside its message, in a resizable buffer: V8 maps and unmaps those itself.

import { StringDecoder } from "node:string_decoder";

/** Node makes a string of up to about a million characters on V8's heap, and a longer one with malloc. */
const PIECE_LENGTH = 256 * 1024;

/** A copy of plain data, in which each long text is a buffer of UTF-8, as guests get it. Those are added to `buffers`, to be transferred. */
export function packTexts<Data>(data: Data, buffers: ArrayBuffer[]): Data {
  return mapLeaves(data, (leaf) => {
    if (typeof leaf !== "string" || leaf.length < PIECE_LENGTH) return leaf;
    const size = Buffer.byteLength(leaf);
    const buffer = new ArrayBuffer(size, { maxByteLength: size });
    Buffer.from(buffer).write(leaf);
    buffers.push(buffer);
    return buffer;
  }) as Data;
}

export function unpackTexts<Data>(data: Data): Data {
  return mapLeaves(data, (leaf) => {
    if (!(leaf instanceof ArrayBuffer)) return leaf;
    const bytes = Buffer.from(leaf);
    const decoder = new StringDecoder();
    let text = "";
    for (let at = 0; at < bytes.length; at += PIECE_LENGTH)
      text += decoder.write(bytes.subarray(at, at + PIECE_LENGTH));
    leaf.resize(0);
    return text;
  }) as Data;
}

function mapLeaves(data: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(data)) return data.map((item) => mapLeaves(item, change));
  if (typeof data !== "object" || data === null || data instanceof ArrayBuffer || ArrayBuffer.isView(data)) {
    return change(data);
  }
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapLeaves(value, change)]));
}
