import { diffArrays } from "diff";
import { MAX_JAIL_MERGE_BYTES } from "../../event/limits.js";

/** `pieces` take the place of the base's from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  pieces: string[];
}

/** A comparison can take quadratic time, during which the process serves nobody. */
const MAX_MERGE_MS = 1_000;
/** Bytes above ASCII count as letters, so that no character is ever split. */
const WORD = /[\w\x80-\xff]+|[ \t]+|./gs;

/**
 * Joins two changes that were made to `base` apart. `undefined` if they touch the same word, if one changes a line that
 * the other has moved, split or removed, or if the file is binary or too large. Bytes that neither changed stay.
 */
export function mergeEdits(base: Buffer, first: Buffer, second: Buffer): Buffer | undefined {
  if ([base, first, second].some((bytes) => bytes.length > MAX_JAIL_MERGE_BYTES || bytes.includes(0))) return undefined;
  const deadline = Date.now() + MAX_MERGE_MS;
  const linesOf = (bytes: Buffer): string[] => bytes.toString("latin1").split("\n");
  const lines = linesOf(base);
  const edits: Edit[][] = [];
  for (const side of [first, second]) {
    const found = editsBetween(lines, linesOf(side), deadline);
    if (!found) return undefined;
    edits.push(found.flatMap((edit) => lineByLine(lines, edit)));
  }
  const merged = applyEdits(lines, edits.flat(), (one, other) => {
    if (one.start === one.end) return one.start >= lines.length - 1 ? bothEndings(one.pieces, other.pieces) : undefined;
    if (one.end - one.start > 1 || one.pieces.length !== 1 || other.pieces.length !== 1) return undefined;
    return mergeWords(lines[one.start] as string, [...one.pieces, ...other.pieces], deadline);
  });
  return merged && Buffer.from(merged.join("\n"), "latin1");
}

function mergeWords(line: string, versions: string[], deadline: number): string[] | undefined {
  const words = line.match(WORD) ?? [];
  const edits = versions.map((version) => editsBetween(words, version.match(WORD) ?? [], deadline));
  const merged = edits.every((each) => each !== undefined) ? applyEdits(words, edits.flat()) : undefined;
  return merged && [merged.join("")];
}

/** Lines that both added at the end of the file follow one another, and those that both began with stand once. */
function bothEndings(first: string[], second: string[]): string[] {
  const shared = second.findIndex((line, index) => line !== first[index]);
  return shared < 0 ? first : first.concat(second.slice(shared));
}

function editsBetween(base: string[], changed: string[], deadline: number): Edit[] | undefined {
  const parts = Date.now() < deadline && diffArrays(base, changed, { timeout: deadline - Date.now() });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (edits.at(-1)?.end !== at) edits.push({ start: at, end: at, pieces: [] });
      const edit = edits.at(-1) as Edit;
      if (added) edit.pieces = edit.pieces.concat(value);
      else edit.end += value.length;
    }
    if (!added) at += value.length;
  }
  return edits;
}

/** Splits an edit that keeps each line in its place. One that also sorts them would pair lines that are strangers. */
function lineByLine(base: string[], edit: Edit): Edit[] {
  const { start, end, pieces } = edit;
  if (pieces.length !== end - start) return [edit];
  const gist = (line: string): string => line.replace(/[^\w\x80-\xff]/g, "");
  const old = base.slice(start, end).map(gist);
  const known = new Set(old);
  if (pieces.some((line, index) => gist(line) !== old[index] && known.has(gist(line)))) return [edit];
  return pieces.map((line, index) => ({ start: start + index, end: start + index + 1, pieces: [line] }));
}

/** `reconcile` is asked about two different edits of the very same range. Any other overlap is a conflict. */
function applyEdits(
  base: string[],
  edits: Edit[],
  reconcile?: (one: Edit, other: Edit) => string[] | undefined,
): string[] | undefined {
  const result: string[][] = [];
  let last: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start === last?.start && edit.end === last.end) {
      const isSame = JSON.stringify(edit.pieces) === JSON.stringify(last.pieces);
      const pieces = isSame ? edit.pieces : reconcile?.(last, edit);
      if (!pieces) return undefined;
      result[result.length - 1] = pieces;
    } else if (last && edit.start < last.end) return undefined;
    else result.push(base.slice(last?.end, edit.start), edit.pieces);
    last = edit;
  }
  return [...result, base.slice(last?.end)].flat();
}
