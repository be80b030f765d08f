import { layerOf, Reader, readSections, type Section, Writer } from "../../sandbox/meter/binary.js";

const CUSTOM = 0;

/** The data of each top-level custom section with this name. Throws a `RefusedBinary`. */
export function customSections(binary: Uint8Array, name: string): Uint8Array[] {
  layerOf(binary);
  return readSections(binary).flatMap((section) => dataOf(section, name) ?? []);
}

/** The binary without those sections. Every other byte stays as it is, padded lengths included. */
export function withoutSections(binary: Uint8Array, ...names: string[]): Buffer {
  layerOf(binary);
  let start = 8;
  const kept = [binary.subarray(0, start)];
  for (const section of readSections(binary)) {
    const end = section.content.byteOffset - binary.byteOffset + section.content.length;
    if (!names.some((name) => dataOf(section, name))) kept.push(binary.subarray(start, end));
    start = end;
  }
  return Buffer.concat(kept);
}

export function appendSection(binary: Uint8Array, name: string, data: Uint8Array): Buffer {
  const content = new Writer().name(name).put(data).finish();
  return Buffer.concat([binary, new Writer().put([CUSTOM]).sized(content).finish()]);
}

function dataOf({ id, content }: Section, name: string): Uint8Array | undefined {
  if (id !== CUSTOM) return undefined;
  const reader = new Reader(content);
  return reader.name() === name ? content.subarray(reader.at) : undefined;
}
