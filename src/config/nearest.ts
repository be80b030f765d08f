import { diffChars } from "diff";

/** A word without its case and its marks, so that `pre_tool_use` and `PreToolUse` are the same. */
export function bare(word: string): string {
  const start = word.slice(0, 60);
  if (/^[A-Za-z\d]*$/.test(start)) return start.toLowerCase();
  return start
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, "");
}

/** The known word that `word` is most likely a slip for: in another case, or a letter or two away. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const written = bare(word);
  let best: { word?: string; edits: number } = { edits: written.length < 3 ? 1 : 3 };
  for (const each of known) {
    const edits = editsBetween(written, bare(each));
    if (edits < best.edits) best = { word: each, edits };
  }
  return best.word;
}

/** The letters to add and to remove, if they are at most two. */
function editsBetween(written: string, known: string): number {
  if (written === known) return 0;
  // A project may have thousands of words, and counting letters rules out nearly all.
  if (Math.abs(written.length - known.length) > 2) return Infinity;
  const strays = lettersMissing(written, known) + lettersMissing(known, written);
  // In a short word, another letter makes another word. Two that have changed places don't.
  if (strays > (written.length < 5 ? 1 : 2)) return Infinity;
  const changes = diffChars(written, known, { maxEditLength: 2 });
  const edits = changes?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
  return edits === undefined || (written.length < 5 && edits === 2 && strays > 0) ? Infinity : edits;
}

function lettersMissing(word: string, from: string): number {
  let missing = 0;
  for (const letter of word) if (!from.includes(letter)) missing++;
  return missing;
}
