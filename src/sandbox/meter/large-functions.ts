import { Reader, readSections, Writer, writeSections } from "./binary.js";
import { OP } from "./instructions.js";
import { countLocals } from "./meter-function.js";
import { SECTION } from "./module-layout.js";

/** A compiler's work on a function can grow with its length times its locals. */
const LARGE_BYTES = 8 * 1024;
const MANY_LOCALS = 256;

const EMPTY_BODY = Uint8Array.of(0, OP.unreachable, OP.end);

/** A valid module with every function emptied but for the long ones, and those with many locals. */
export function onlyLargeFunctions(module: Uint8Array): Uint8Array<ArrayBuffer> {
  const sections = readSections(module).map(({ id, content }) => {
    if (id !== SECTION.code) return { id, content };
    const reader = new Reader(content);
    const bodies = reader.vector(() => reader.take(reader.u32()));
    const writer = new Writer().u32(bodies.length);
    for (const body of bodies) {
      writer.sized(body.length >= LARGE_BYTES || countLocals(new Reader(body)) >= MANY_LOCALS ? body : EMPTY_BODY);
    }
    return { id, content: writer.finish() };
  });
  return writeSections(module, sections);
}
