import fc from "fast-check";
import { expect, test } from "vitest";
import { findAll } from "../../../src/sandbox/host/barbless/find-all.js";
import { seeded } from "../../support/fuzz.js";

const find = (text: string, needles: string[], ignoreCase = false, charge = (_fuel: number) => {}) => {
  const places = findAll({ charge } as never, text, needles, ignoreCase);
  return places && [...places];
};
/** Keeps a text mostly ASCII. */
const padded = (text: string) => text + " ".repeat(text.length * 8);

test("it finds each place once and in order, where needles overlap too", () => {
  const textOf = (units: string, minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...units), minLength, maxLength });
  const needles = fc.array(textOf("aAiks.\0", 1, 3), { maxLength: 4 });
  const property = fc.property(
    textOf("aAiIkKsS.\0\u212a\u017f\u0130\u0131ßΣ😀\ufeff", 0, 40),
    needles,
    fc.boolean(),
    (text, all, ignoreCase) => {
      const source = `(?=${all.map((needle) => needle.replaceAll(".", "\\.")).join("|") || "[]"})`;
      const expected = [...text.matchAll(new RegExp(source, ignoreCase ? "giu" : "g"))].map(({ index }) => index);
      expect(find(padded(text), all, ignoreCase)).toEqual(expected);
    },
  );
  fc.assert(property, seeded(2_000));
});

test("it folds all of Unicode as a regular expression does, and no character shifts a place", () => {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  for (let first = 0x80; first < 0x110000; first += 2048) {
    const points = Array.from({ length: 2048 }, (_, index) => Math.min(first + index, 0x10ffff));
    const text = padded(`${String.fromCodePoint(...points)}Z`);
    expect(find(text, letters, true)).toEqual([...text.matchAll(/[a-z]/giu)].map(({ index }) => index));
  }
});

test.for([
  ["places", (over) => find("a".repeat(128 + over), ["a"])],
  ["text", (over) => find("a".repeat(65_536 + over), ["b"])],
  ["text that isn't ASCII", (over) => find("é".repeat(25 + over).padEnd(100), ["b"])],
  ["needles", (over) => find("a", Array(32 + over).fill("b"))],
  ["a long needle", (over) => find("a", ["b".repeat(16 + over)])],
  ["a short needle", (over) => find("a", ["b".repeat(1 - over)])],
  ["a needle's characters", (over) => find("a", [String.fromCharCode(127 + over)])],
] as [string, (over: number) => unknown][])("its limit on %s is as the WIT says", ([, search]) => {
  expect(search(0)).toBeDefined();
  expect(search(1)).toBeUndefined();
});

test("the fuel grows with the text, the needles and folding", () => {
  const fuel = (length: number, count: number, ignoreCase = false) => {
    let sum = 0;
    find("a".repeat(length), Array(count).fill("ab"), ignoreCase, (more) => (sum += more));
    return sum;
  };
  expect(fuel(0, 1)).toBeGreaterThan(0);
  expect(fuel(60_000, 1)).toBeGreaterThan(9 * fuel(4_000, 1));
  expect(fuel(60_000, 32)).toBe(32 * fuel(60_000, 1));
  expect(fuel(60_000, 0, true)).toBeGreaterThan(fuel(60_000, 1));
});
