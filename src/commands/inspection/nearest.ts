import { diffChars } from "diff";

/** The known word that `word` is most likely a slip for: in another case, or a letter or two away. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const bare = (text: string): string => text.slice(0, 60).toLowerCase().replace(/[_ -]/g, "");
  for (const maxEditLength of word.length > 4 ? [0, 1, 2] : [0]) {
    const close = (each: string): boolean =>
      maxEditLength === 0
        ? bare(word) === bare(each)
        : diffChars(bare(word), bare(each), { maxEditLength }) !== undefined;
    const found = known.find(close);
    if (found) return found;
  }
  return undefined;
}
