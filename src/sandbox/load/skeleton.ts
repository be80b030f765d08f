import { MAX_PAGES } from "../meter/abi.js";
import type { Section } from "../meter/binary.js";
import { layerOf, Reader, RefusedBinary, readSections, unsupported, Writer, writeSections } from "../meter/binary.js";
import { OP, skipImmediates } from "../meter/instructions.js";
import { readLayout, SECTION } from "../meter/module-layout.js";
import { COMPONENT_SECTION, plainName, readCanonical, readExport, readExtern } from "./component-format.js";

/**
 * A component with the code and data taken out of its core modules. Its bindings are the component's own, and hooks
 * of one toolchain and world share one skeleton, so that jco runs once for all of them.
 */
export interface Dissected {
  skeleton: Uint8Array;
  cores: Uint8Array[];
}

const MAX_CORE_MODULES = 64;
const MAX_NESTING = 4;
/** With the nesting, this bounds how far a component can multiply itself when it is instantiated. */
const MAX_COMPONENT_INSTANCES = 16;

/** Names the custom section that tells which core module a stub stands for. */
const STUB_MARK = "barbless-core";

/** Takes a component apart, and refuses what its bindings could not do safely. */
export function dissect(component: Uint8Array): Dissected {
  const cores: Uint8Array[] = [];
  let instances = 0;

  const strip = (binary: Uint8Array, depth: number): Uint8Array => {
    if (layerOf(binary) !== "component" || depth > MAX_NESTING) throw unsupported("deeply nested components");
    const sections = readSections(binary).filter(({ id }) => id !== COMPONENT_SECTION.custom);
    return writeSections(
      binary,
      sections.map(({ id, content }) => {
        if (id === COMPONENT_SECTION.coreModule) return { id, content: stub(content, cores.push(content) - 1) };
        if (id === COMPONENT_SECTION.component) return { id, content: strip(content, depth + 1) };
        if (id === COMPONENT_SECTION.instance) instances += new Reader(content).u32();
        vetSection(id, new Reader(content));
        return { id, content };
      }),
    );
  };

  const skeleton = strip(component, 0);
  if (instances > MAX_COMPONENT_INSTANCES) throw unsupported(`more than ${MAX_COMPONENT_INSTANCES} inner components`);
  return { skeleton, cores };
}

/** Which core module a module from jco stands for; `undefined` for one that jco made itself. */
export function stubIndex(module: Uint8Array): number | undefined {
  for (const { id, content } of readSections(module)) {
    const reader = new Reader(content);
    if (id === SECTION.custom && reader.name() === STUB_MARK) return reader.u32();
  }
  return undefined;
}

function vetSection(id: number, reader: Reader): void {
  if (id === COMPONENT_SECTION.import) reader.vector(() => readExtern(reader));
  else if (id === COMPONENT_SECTION.export) reader.vector(() => readExport(reader));
  else if (id === COMPONENT_SECTION.canon) reader.vector(() => readCanonical(reader));
  else if (id === COMPONENT_SECTION.coreInstance) reader.vector(() => vetCoreInstance(reader));
  else if (id === COMPONENT_SECTION.start || id > COMPONENT_SECTION.export) throw unsupported("component values");
}

function vetCoreInstance(reader: Reader): void {
  if (reader.byte() === 0) reader.u32();
  reader.vector(() => {
    plainName(reader.name());
    reader.byte();
    reader.u32();
  });
}

const KEPT_IN_STUB: number[] = [SECTION.type, SECTION.import, SECTION.function, SECTION.table];

/** A module that links like `module`, and is the same for modules that differ only in code, data and their sizes. */
function stub(module: Uint8Array, index: number): Uint8Array {
  if (index >= MAX_CORE_MODULES) throw new RefusedBinary(`has more than ${MAX_CORE_MODULES} core modules.`);
  const sections = readSections(module);
  const { imports, exports, footprint } = readLayout(sections);
  for (const entry of imports) plainName(entry.module);
  for (const entry of [...imports, ...exports]) plainName(entry.name);

  const stubbed = sections.flatMap(({ id, content }): Section[] => {
    if (KEPT_IN_STUB.includes(id) || id === SECTION.export || id === SECTION.start) return [{ id, content }];
    if (id === SECTION.global) return [{ id, content: zeroedGlobals(new Reader(content)) }];
    if (id === SECTION.code) return [{ id, content: emptyBodies(new Reader(content).u32(), content.length) }];
    if (id !== SECTION.memory || !footprint.memory) return [];
    const pages = Math.min(footprint.memory.maxPages, MAX_PAGES);
    return [{ id, content: new Writer().u32(1).put([1]).u32(pages).u32(pages).finish() }];
  });
  const mark = new Writer().name(STUB_MARK).u32(index).finish();
  return writeSections(module, [...stubbed, { id: SECTION.custom, content: mark }]);
}

/** A snapshot leaves addresses in globals, which differ from hook to hook. */
function zeroedGlobals(reader: Reader): Uint8Array {
  const count = reader.u32();
  const writer = new Writer().u32(count);
  for (let i = 0; i < count; i++) {
    writer.put(reader.take(2));
    for (let op = -1; op !== OP.end; ) {
      const start = reader.at;
      op = reader.byte();
      if (op !== OP.end) skipImmediates(op, reader);
      writer.put(op === OP.i32Const || op === OP.i64Const ? [op, 0] : reader.since(start));
    }
  }
  return writer.finish();
}

function emptyBodies(count: number, atMost: number): Uint8Array {
  const writer = new Writer().u32(count);
  for (let i = 0; i < Math.min(count, atMost); i++) writer.put([3, 0, OP.unreachable, OP.end]);
  return writer.finish();
}
