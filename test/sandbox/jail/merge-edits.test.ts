import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeEdits } from "../../../src/sandbox/jail/merge-edits.js";

const merge = (...texts: string[]) => {
  const [base, first, second] = texts.map((text) => Buffer.from(text, "latin1"));
  return mergeEdits(base, first, second)?.toString("latin1");
};

test.for([
  ["a line after a changed one", "AAA\n", "AAA\nmine\n", "aaa\n", "aaa\nmine\n"],
  ["the same with no last line break", "AAA", "AAA\nmine", "aaa", "aaa\nmine"],
  ["two words of one line", "AAA BBB\n", "aaa BBB\n", "AAA bbb\n", "aaa bbb\n"],
  ["a word, and the indentation of all", "a\nb\nc\n", "a\nX\nc\n", "  a\n  b\n  c\n", "  a\n  X\n  c\n"],
  ["one change that both made", "a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"],
  ["two endings", "a\n", "a\nmine\n", "a\nfooter\n", "a\nmine\nfooter\n"],
  ["endings that start alike", "a\n", "a\nx\n", "a\nx\ny\n", "a\nx\ny\n"],
  ["CRLF and bytes that are not UTF-8", "A \xe9\r\n", "A \xe9\r\n\xff\r\n", "a \xe9\r\n", "a \xe9\r\n\xff\r\n"],
])("%s merge", ([, base, first, second, merged]) => {
  expect(merge(base, first, second)).toBe(merged);
});

test.for([
  ["two changes of one word", "10 x\n", "20 x\n", "11 x\n"],
  ["two bytes of one character", "\xc3\xa9\n", "\xc3\xa8\n", "\xc4\xa9\n"],
  ["a change of a removed line", "a\nb c\nd\n", "a\nb X\nd\n", "a\nd\n"],
  ["a change of a line that was split", "f(a, b)\n", "f(a, c)\n", "f(\n  a,\n  b\n)\n"],
  ["a change among sorted lines", "let b = 1\nlet a = 1\n", "let b = 2\nlet a = 1\n", "let a = 1;\nlet b = 1;\n"],
  ["two lines for one place", "a\nb\n", "a\nx\nb\n", "a\ny\nb\n"],
  ["a line in a part that was removed", "a\nb\nc\nd\n", "a\nb\nx\nc\nd\n", "a\nd\n"],
  ["binary files", "a\n\0\nb\n", "A\n\0\nb\n", "a\n\0\nB\n"],
])("%s don't", ([, base, first, second]) => {
  expect([merge(base, first, second), merge(base, second, first)]).toEqual([undefined, undefined]);
});

test("a merge of edits to different lines is what making both gives", () => {
  const step = fc.tuple(fc.constantFrom(0, 1), fc.constantFrom("keep", "keep", "change", "remove", "add"));
  const property = fc.property(fc.array(step, { minLength: 1, maxLength: 12 }), (steps) => {
    const after = (...sides: number[]) =>
      steps
        .map(([side, act], n) => {
          const texts = { keep: `l${n}\n`, change: `c${n}\n`, remove: "", add: `l${n}\na${n}\n` };
          return `${texts[sides.includes(side) ? act : "keep"]}fixed${n}\n`;
        })
        .join("");
    expect(merge(after(), after(0), after(1))).toBe(after(0, 1));
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});
