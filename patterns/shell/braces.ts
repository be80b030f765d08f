import type { Effort } from "./effort.js";
import type { Piece } from "./syntax.js";
import type { ShellWord } from "./types.js";

/** The words that `a{b,c}` stands for. A range such as `{1..9}` stays as written, and counts as an expansion. */
export function expandBraces(pieces: Piece[], effort: Effort): ShellWord[] {
  effort.spend(1 + pieces.length / 2);
  const open: number[][] = [];
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index];
    if (piece === "{") open.push([index]);
    else if (piece === ",") open.at(-1)?.push(index);
    else if (piece === "}") {
      const starts = open.pop() ?? [];
      if (starts.length < 2) continue;
      const [before, after] = [pieces.slice(0, starts[0]), pieces.slice(index + 1)];
      return starts.flatMap((start, nth) => {
        const chosen = [...before, ...pieces.slice(start + 1, starts[nth + 1] ?? index), ...after];
        return chosen.length === 0 ? [] : effort.deeper(() => expandBraces(chosen, effort));
      });
    }
  }
  const word = joined(pieces);
  effort.spend(0, word.text.length);
  // Bash takes a `}` as text while it has met no comma, so `{a}b,c}` is two words.
  const mayExpand = word.text.includes("..") || pieces.includes(",");
  if (mayExpand && pieces.includes("{") && pieces.includes("}")) word.expands = true;
  return [word];
}

export function joined(pieces: Piece[]): ShellWord {
  return {
    text: pieces.map((piece) => (typeof piece === "string" ? piece : piece.text)).join(""),
    expands: pieces.some((piece) => typeof piece !== "string" && piece.expands),
  };
}
