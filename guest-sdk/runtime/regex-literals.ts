// This file runs no regular expression of its own: that would change the hook's `RegExp.$1`.

/** Every match holds one of these ASCII texts: at its very start, if `atStart`. */
export interface Literals {
  needles: string[];
  atStart: boolean;
}

const MAX_SOURCE_LENGTH = 1024;
const MAX_DEPTH = 16;
/** Each costs fuel, and one that is found past the start leaves the whole search still to do. */
const MAX_NEEDLES = { atStart: 24, later: 4 };

const DIGITS = new Set("0123456789");
const SIGNS = new Set(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~");
const ONE_CHARACTER_ESCAPES = new Set("dDsSwWfnrtv");
const LOOKAROUNDS = ["?=", "?!", "?<=", "?<!"];

/** A literal character, a group's literals, what takes no text, or anything else. */
type Atom = string | Literals | typeof ASSERTION | undefined;
const ASSERTION = null;

/**
 * What a valid regular expression without the flag `v` can't match without. It gives up on a very long or deep one, and
 * on what it doesn't know, such as `\x41` or `(?i:a)`.
 */
export function literalsOf(source: string): Literals | undefined {
  if (source.length > MAX_SOURCE_LENGTH) return undefined;
  let at = 0;
  let isKnown = true;

  const skip = (text: string): boolean => {
    const isThere = source.startsWith(text, at);
    if (isThere) at += text.length;
    return isThere;
  };

  const skipPast = (end: string): void => {
    while (at < source.length && source[at] !== end) at += source[at] === "\\" ? 2 : 1;
    at++;
  };

  /** Reads up to and with the bracket that closes the group. */
  function alternatives(depth: number): Literals | undefined {
    let all = sequence(depth);
    while (source[at++] === "|" && isKnown) {
      const next = sequence(depth);
      all = all && next && { needles: all.needles.concat(next.needles), atStart: all.atStart && next.atStart };
      if (worthOf(all) === 0) all = undefined;
    }
    return all;
  }

  function sequence(depth: number): Literals | undefined {
    let best: Literals | undefined;
    let atStart = true;
    let run = "";
    let runIsAtStart = true;
    const consider = (literals: Literals): void => {
      if (worthOf(literals) > worthOf(best)) best = literals;
    };
    const endRun = (): void => {
      if (run) consider({ needles: [run], atStart: runIsAtStart });
      run = "";
    };
    while (isKnown && at < source.length && source[at] !== "|" && source[at] !== ")") {
      const read = atom(depth);
      const times = quantifier();
      const needed = times === "maybe" ? undefined : read;
      if (typeof needed === "string") {
        if (!run) runIsAtStart = atStart;
        run += needed;
      }
      if (typeof needed !== "string" || times !== "once") endRun();
      if (needed && typeof needed === "object") consider({ ...needed, atStart: atStart && needed.atStart });
      atStart &&= read === ASSERTION;
    }
    endRun();
    return best;
  }

  function atom(depth: number): Atom {
    const character = source[at++] as string;
    switch (character) {
      case "(":
        return group(depth + 1);
      case "\\":
        return escaped(source[at++] as string);
      case "^":
      case "$":
        return ASSERTION;
      case "[":
        skipPast("]");
        return undefined;
      case ".":
        return undefined;
      default:
        return character < "\x80" ? character : undefined;
    }
  }

  function group(depth: number): Atom {
    const isLookaround = LOOKAROUNDS.some(skip);
    if (!isLookaround && !skip("?:") && skip("?<")) skipPast(">");
    if (source[at] === "?" || depth > MAX_DEPTH) isKnown = false;
    const inner = alternatives(depth);
    return isLookaround ? ASSERTION : inner;
  }

  function escaped(character: string): Atom {
    if (SIGNS.has(character)) return character;
    if (character === "b" || character === "B") return ASSERTION;
    // Others may go on past their letter.
    if (!ONE_CHARACTER_ESCAPES.has(character)) isKnown = false;
    return undefined;
  }

  function quantifier(): "once" | "maybe" | "atLeastOnce" {
    const sign = source[at];
    if (sign !== "*" && sign !== "?" && sign !== "+" && sign !== "{") return "once";
    at++;
    const least = sign === "{" ? count() : Number(sign === "+");
    skip("?");
    return least > 0 ? "atLeastOnce" : "maybe";
  }

  /** The first number in braces. Braces that hold no count are plain characters, which is left to the engine. */
  function count(): number {
    const least = digits();
    if (skip(",")) digits();
    if (!least || !skip("}")) isKnown = false;
    return Number(least);
  }

  function digits(): string {
    const start = at;
    while (DIGITS.has(source[at] as string)) at++;
    return source.slice(start, at);
  }

  const literals = alternatives(0);
  return isKnown ? literals : undefined;
}

/** A long needle is found seldom, and one at the start also tells where to look. */
function worthOf(literals: Literals | undefined): number {
  if (!literals || literals.needles.length > (literals.atStart ? MAX_NEEDLES.atStart : MAX_NEEDLES.later)) return 0;
  return Math.min(...literals.needles.map(({ length }) => length)) * (literals.atStart ? 3 : 1);
}
