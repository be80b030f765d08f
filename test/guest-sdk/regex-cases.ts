// Regular expressions from the whole grammar, each with a text that it is likely to match.
import fc from "fast-check";

type Piece = [source: string, sample: string];

// biome-ignore format: a table
const ODD_ATOMS: Piece[] = [
  ["]", "]"], ["}", "}"], ["{", "{"], ["{a}", "{a}"], ["{,1}", "{,1}"], ["{1,a}", "{1,a}"], ["-", "-"], ["/", "/"],
  ["\n", "\n"], ["\\\n", "\n"], ["\0", "\0"], ["\x7f", "\x7f"], ["é", "é"], ["😀", "😀"], ["\ud83d", "\ud83d"],
  ["k", "\u212a"], ["s", "\u017f"], ["\u212a", "k"], ["\u017f", "S"], ["a", "A"], ["B", "b"], [".", "b"], [".", "😀"],
  ["[]", ""], ["[^]", "a"], ["[]]", "]"], ["[^]]", "a]"], ["[ab]", "b"], ["[\\]a]", "]"], ["[[]", "["], ["[(|)]", "|"],
  ["[\\\\]", "\\"], ["[\\c]", "c"], ["[\\b]", "\b"], ["[/]", "/"], ["[a-c*]", "*"],
  ["\\.", "."], ["\\\\", "\\"], ["\\(", "("], ["\\)", ")"], ["\\[", "["], ["\\|", "|"], ["\\{", "{"], ["\\*", "*"],
  ["\\/", "/"], ["\\-", "-"], ["\\_", "_"], ["\\$", "$"], ["\\ ", " "], ["\\a", "a"], ["\\é", "é"],
  ["\\d", "1"], ["\\D", "a"], ["\\w", "b"], ["\\W", "-"], ["\\s", " "], ["\\S", "a"], ["\\n", "\n"], ["\\t", "\t"],
  ["\\x61", "a"], ["\\x6", "x6"], ["\\u0061", "a"], ["\\u{61}", "a"], ["\\u{2}", "uu"], ["\\141", "a"], ["\\0", "\0"],
  ["\\8", "8"], ["\\cJ", "\n"], ["\\c", "\\c"], ["\\p{L}", "a"], ["\\p{L}", "p{L}"], ["\\k", "k"], ["\\k<n>", ""],
  ["(a)\\1", "aa"], ["\\1", ""], ["(?<m>b)\\k<m>", "bb"], ["^", ""], ["$", ""], ["\\b", ""], ["\\B", ""],
];
const GROUPS = ["(", "(?:", "(?<n>", "(?<$é>", "(?<\\u0061>", "(?i:", "(?-i:"];
const LOOKAROUNDS = ["(?=", "(?!", "(?<=", "(?<!"];
// biome-ignore format: a table
const BOUNDED: [string, number][] = [
  ["?", 0], ["?", 1], ["{0}", 0], ["{00,1}", 0], ["{0,2}", 2], ["{1}", 1], ["{01}", 1], ["{2}", 2], ["{1,3}", 3], ["{10}", 10],
];
// biome-ignore format: a table
const UNBOUNDED: [string, number][] = [["*", 0], ["*", 2], ["+", 1], ["+", 2], ["{0,}", 0], ["{2,}", 3]];

/** Without `unbounded`, a search takes no more than linear time. */
export function regexCases({ unbounded }: { unbounded: boolean }) {
  const quantifier = fc.tuple(fc.constantFrom(...BOUNDED, ...(unbounded ? UNBOUNDED : [])), fc.constantFrom("", "?"));
  const sequenceOf = (atom: fc.Arbitrary<Piece>) => {
    const repeated = fc
      .tuple(atom, quantifier)
      .map(([[source, sample], [[sign, times], lazy]]): Piece => [source + sign + lazy, sample.repeat(times)]);
    return fc
      .array(fc.oneof(atom, atom, repeated), { maxLength: 4 })
      .map((pieces): Piece => [pieces.map(([source]) => source).join(""), pieces.map(([, text]) => text).join("")]);
  };
  const alternativesOf = (atom: fc.Arbitrary<Piece>) =>
    fc.oneof(
      sequenceOf(atom),
      fc
        .tuple(fc.array(sequenceOf(atom), { minLength: 2, maxLength: 3 }), fc.nat())
        .map(([all, pick]): Piece => [all.map(([source]) => source).join("|"), all[pick % all.length][1]]),
    );
  const word = fc.constantFrom("a", "b", "ab", "ks", "1").map((text): Piece => [text, text]);
  const simple = fc.oneof(word, fc.constantFrom(...ODD_ATOMS));
  const orGroup = (atom: fc.Arbitrary<Piece>) =>
    fc.oneof(
      simple,
      simple,
      fc
        .tuple(fc.constantFrom(...GROUPS, ...LOOKAROUNDS), alternativesOf(atom))
        .map(([open, [source, text]]): Piece => [`${open}${source})`, LOOKAROUNDS.includes(open) ? "" : text]),
    );
  const around = fc.constantFrom("", "", "a", "b", "ab", " ", "\n", "😀");
  return fc
    .tuple(alternativesOf(orGroup(orGroup(simple))), fc.subarray([..."dgimsuvy"], { maxLength: 3 }), around, around)
    .map(([[source, sample], flags, before, after]) => ({
      source,
      flags: flags.join(""),
      text: before + sample + after,
    }))
    .filter(({ source, flags, text }) => text.length <= 24 && isValid(source, flags));
}

export function isValid(source: string, flags: string) {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}
