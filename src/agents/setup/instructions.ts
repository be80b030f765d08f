import type { KeptFile } from "../project-sources.js";

/** Linux takes 128 KiB for one argument, and quoting may lengthen a text. */
const MAX_BYTES = 48 * 1024;

/** The project's instructions as one text, for an agent that takes them only as an argument. */
export function instructionsIn(kept: readonly KeptFile[]): { text: string; notes: string[] } {
  const files = kept.filter(({ source, text }) => source.kind === "instructions" && text.trim() !== "");
  // One is often a link to another.
  const whole = [...new Map(files.map((file) => [file.text, file])).values()]
    .toSorted((a, b) => a.folder.length - b.folder.length)
    .map(({ path, text }) => `The project's own instructions, from ${path}:\n\n${text.trim()}`)
    .join("\n\n")
    .replace(/[^\P{Cc}\t\n]/gu, "");
  const text = Buffer.from(whole).toString("utf8", 0, MAX_BYTES);
  const isCut = Buffer.byteLength(whole) > MAX_BYTES;
  return {
    text,
    notes: isCut ? [`The model gets only the first ${MAX_BYTES / 1024} KiB of this project's instructions.`] : [],
  };
}
