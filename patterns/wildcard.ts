// Patterns for texts that are not paths, such as commands and branches. `*` is any text.

type Find = (text: string, piece: string, from: number) => number;

export function wildcard(pattern: string): (text: string) => boolean {
  const pieces = pattern.split("*");
  return (text) => fitsPieces(pieces, text, findExactly);
}

/** Here `?` is special too, and is any one character. */
export function fitsWildcard(pattern: string, text: string): boolean {
  return fitsPieces(pattern.split("*"), text, pattern.includes("?") ? findLoosely : findExactly);
}

/** Taking each piece at its first place is always right, so nothing is tried twice. */
function fitsPieces(pieces: string[], text: string, find: Find): boolean {
  const first = pieces[0] as string;
  if (find(text.slice(0, first.length), first, 0) < 0) return false;
  if (pieces.length === 1) return text.length === first.length;
  let from = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const at = find(text, piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  const last = pieces.at(-1) as string;
  return text.length - last.length >= from && find(text, last, text.length - last.length) >= 0;
}

function findExactly(text: string, piece: string, from: number): number {
  return text.indexOf(piece, from);
}

function findLoosely(text: string, piece: string, from: number): number {
  for (let at = from; at + piece.length <= text.length; at++) {
    let same = 0;
    while (same < piece.length && (piece[same] === "?" || piece[same] === text[at + same])) same++;
    if (same === piece.length) return at;
  }
  return -1;
}
