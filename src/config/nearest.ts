import { diffChars } from "diff";

/** A word without its case and its marks, so that `pre_tool_use` and `PreToolUse` are the same. */
export function bare(word: string): string {
  return word
    .slice(0, 60)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, "");
}

/** The known word that `word` is most likely a slip for: in another case, or a letter or two away. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const written = bare(word);
  const candidates = known.filter((each) => Math.abs(each.replaceAll("_", "").length - written.length) <= 2);
  const letters = (text: string): string => [...text].sort().join("");
  const isClose = (each: string, maxEditLength: number): boolean => {
    if (maxEditLength === 0 || written.length < 3) return written === each;
    // In a short word, another letter makes another word. Two that have changed places don't.
    if (maxEditLength === 2 && written.length < 5 && letters(written) !== letters(each)) return false;
    return diffChars(written, each, { maxEditLength }) !== undefined;
  };
  for (const edits of [0, 1, 2]) {
    const found = candidates.find((each) => isClose(bare(each), edits));
    if (found) return found;
  }
  return undefined;
}
