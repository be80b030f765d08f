// A snapshot holds the code's text many times over: the buffers that it was passed in, and each function's own text
// for `toString`, once for every function around it. This takes those copies out of a component that is too large.
import { tokenizer, tokTypes } from "acorn";
import { COMPONENT_SECTION } from "../artifact/component-format.js";
import { encodeU32, Reader, readSections, type Section, Writer, writeSections } from "../meter/binary.js";
import { SECTION } from "../meter/module-layout.js";

const PROBE_BYTES = 48;
const MAX_PROBES = 50_000;
/** Left as it is at each end of a copy, where a live neighbour might look like more of the code by chance. */
const MARGIN_BYTES = 16;
/** A gap of zeros that is no longer than a segment's header stays inside the segment. */
const HEADER_BYTES = 7;
/** Engines take 100,000. */
const MAX_SEGMENTS = 50_000;
const MAX_IMAGE_BYTES = 64 * 1024 * 1024;

const I32_CONST = 0x41;
const END = 0x0b;
const LITERALS = [tokTypes.string, tokTypes.template, tokTypes.regexp];

/** `sources` are the texts that the engine compiled. */
export function shrink(component: Uint8Array, sources: readonly string[]): Uint8Array {
  const sections = readSections(component).map(({ id, content }): Section => {
    if (id === COMPONENT_SECTION.component) return { id, content: shrink(content, sources) };
    return { id, content: id === COMPONENT_SECTION.coreModule ? shrinkModule(content, sources) : content };
  });
  return writeSections(component, sections);
}

function shrinkModule(module: Uint8Array, sources: readonly string[]): Uint8Array {
  const sections = readSections(module);
  const data = sections.find(({ id }) => id === SECTION.data);
  // The snapshot's module defines the memory, so all that no segment covers is zero.
  const image = data && sections.some(({ id }) => id === SECTION.memory) && imageOf(data.content);
  if (!image) return module;
  for (const source of sources) blankCopies(image, source);
  const segments = segmentsOf(image);
  if (segments.length > MAX_SEGMENTS) return module;

  const writer = new Writer(data.content.length).u32(segments.length);
  for (const [start, end] of segments)
    writer.put([0, I32_CONST, ...encodeS32(start), END]).sized(image.subarray(start, end));
  const contents: Record<number, Uint8Array> = {
    [SECTION.data]: writer.finish(),
    [SECTION.dataCount]: Uint8Array.from(encodeU32(segments.length)),
  };
  return writeSections(
    module,
    sections.map(({ id, content }) => ({ id, content: contents[id] ?? content })),
  );
}

/** The memory that a data section describes; `undefined` unless each segment is at a constant place in memory 0. */
function imageOf(section: Uint8Array): Buffer | undefined {
  const reader = new Reader(section);
  const segments: [number, Uint8Array][] = [];
  for (let count = reader.u32(); count > 0; count--) {
    if (reader.byte() !== 0 || reader.byte() !== I32_CONST) return undefined;
    const offset = reader.u32();
    if (reader.byte() !== END) return undefined;
    segments.push([offset, reader.take(reader.u32())]);
  }
  const size = segments.reduce((most, [offset, bytes]) => Math.max(most, offset + bytes.length), 0);
  if (size > MAX_IMAGE_BYTES) return undefined;
  const image = Buffer.alloc(size);
  for (const [offset, bytes] of segments) image.set(bytes, offset);
  return image;
}

/** A stretch of memory that equals a stretch of the code is a copy of it, unless it could be a literal's value. */
function blankCopies(image: Buffer, source: string): void {
  // One character for each byte, so that places in the text and in memory count alike.
  const code = Buffer.from(source).toString("latin1");
  const memory = image.toString("latin1");
  const inLiteral = literalsIn(source, code.length);
  const probes = new RegExp(`[ -~]{${PROBE_BYTES}}`, "g");
  for (let count = 0, probe = probes.exec(memory); probe && count < MAX_PROBES; count++, probe = probes.exec(memory)) {
    const found = code.indexOf(probe[0]);
    if (found < 0) continue;
    const shift = probe.index - found;
    let [start, end] = [found, found + PROBE_BYTES];
    while (start > 0 && code[start - 1] === memory[start - 1 + shift]) start--;
    while (end < code.length && code[end] === memory[end + shift]) end++;
    probes.lastIndex = end + shift;
    [start, end] = [start + MARGIN_BYTES, end - MARGIN_BYTES];
    if (inLiteral.subarray(start, end).includes(0)) image.fill(0, start + shift, end + shift);
  }
}

function literalsIn(source: string, byteLength: number): Uint8Array {
  const marks = new Uint8Array(byteLength);
  let [index, offset] = [0, 0];
  const offsetOf = (later: number): number => {
    offset += Buffer.byteLength(source.slice(index, later));
    index = later;
    return offset;
  };
  for (const { type, start, end } of tokenizer(source, { ecmaVersion: "latest" })) {
    if (LITERALS.includes(type)) marks.fill(1, offsetOf(start), offsetOf(end));
  }
  return marks;
}

function segmentsOf(image: Buffer): [start: number, end: number][] {
  const segments: [number, number][] = [];
  for (let index = 0; index < image.length; index++) {
    if (image[index] === 0) continue;
    const last = segments.at(-1);
    if (last && index - last[1] <= HEADER_BYTES) last[1] = index + 1;
    else segments.push([index, index + 1]);
  }
  return segments;
}

function encodeS32(nonNegative: number): number[] {
  return nonNegative < 0x40 ? [nonNegative] : [(nonNegative & 0x7f) | 0x80, ...encodeS32(nonNegative >>> 7)];
}
