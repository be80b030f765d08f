import fc from "fast-check";
import { expect, test } from "vitest";
import { literalsOf } from "../../guest-sdk/runtime/regex-literals.js";
import { seeded } from "../support/fuzz.js";
import { isValid, regexCases } from "./regex-cases.js";

/** Signs in any order, for what a grammar wouldn't think of, and a text of some of them. */
const jumbles = fc
  .array(fc.tuple(fc.constantFrom(..."aaabbck01,()[]{}|?*+\\^$.<>=!:-", "(?", "(?:", "{1"), fc.nat(3)), {
    maxLength: 9,
  })
  .map((signs) => ({
    source: signs.map(([sign]) => sign).join(""),
    flags: "",
    text: signs.map(([sign, kept]) => (kept > (/\w/.test(sign) ? 0 : 1) ? sign : "")).join(""),
  }))
  .filter(({ source }) => isValid(source, ""));

test.for([
  ["the grammar", regexCases({ unbounded: true }).filter(({ flags }) => !flags.includes("v"))],
  ["jumbled signs", jumbles],
] as const)("every match holds a needle, at its start where that is promised: %s", ([, cases]) => {
  const checked = { atStart: 0, later: 0 };
  const property = fc.property(cases, ({ source, flags, text }) => {
    const pattern = new RegExp(source, `${flags.replace("y", "")}y`);
    const literals = literalsOf(pattern.source);
    if (!literals) return;
    const fold = (each: string) => (pattern.ignoreCase ? each.replaceAll("\u017f", "s").toLowerCase() : each);
    for (let at = 0; at <= text.length; at++) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) continue;
      checked[literals.atStart ? "atStart" : "later"]++;
      const holds = (needle: string) => fold(match[0])[literals.atStart ? "startsWith" : "includes"](fold(needle));
      expect(literals.needles.some(holds), JSON.stringify({ match, literals })).toBe(true);
    }
  });
  fc.assert(property, seeded(20_000));
  expect(Math.min(checked.atStart, checked.later)).toBeGreaterThan(100);
});

test.for([
  [/\bdebugger\b/, ["debugger"], true],
  [/(?:TODO|FIXME):/, ["TODO", "FIXME"], true],
  [/(?<!\/\/ )console\.log\(/, ["console.log("], true],
  [/\w+_secret\s*=/, ["_secret"], false],
  [/colou?r/, ["colo"], true],
  [/a|\sb/, ["a", "b"], false],
] as const)("%s needs %j", ([pattern, needles, atStart]) => {
  expect(literalsOf(pattern.source)).toEqual({ needles, atStart });
});

test("it gives up on a source that is long, deep or has many alternatives", () => {
  const nested = (depth: number) => `${"(".repeat(depth)}a${")".repeat(depth)}`;
  for (const source of [nested(500), nested(1e6), "a".repeat(1e7), `${"a|".repeat(500)}a`]) {
    expect(literalsOf(source)).toBeUndefined();
  }
  expect(literalsOf(nested(16))).toEqual({ needles: ["a"], atStart: true });
});
