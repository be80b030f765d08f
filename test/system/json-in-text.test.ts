import fc from "fast-check";
import { expect, test } from "vitest";
import { isDeeperThan, prunedText, prunedValue } from "../../src/system/json-depth.js";
import { objectsInText } from "../../src/system/json-in-text.js";
import { seeded } from "../support/fuzz.js";

test("an object is found whatever stands around it", () => {
  const noise = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "\n", " ", "x", ":", '{"'), maxLength: 12 });
  const check = (before, value, indent, after) => {
    const text = JSON.stringify({ key: value }, null, indent);
    expect(objectsInText(`${before}>${text}<${after}`, /"key"/)).toContainEqual(JSON.parse(text));
  };
  fc.assert(fc.property(noise, fc.jsonValue(), fc.nat(2), noise, check), seeded(3000));
});

test.each(['{"a":', '{"', '{"a"}', '"\\', '{"a":{"b":1}'])("a megabyte of %s is searched to its end", (piece) => {
  expect(objectsInText(`${piece.repeat(2 ** 20 / piece.length)}\n!{"key":1}`, /"key"/)).toEqual([{ key: 1 }]);
});

test("text is pruned as its value is", () => {
  const check = (value, max) => {
    const text = JSON.stringify(value);
    const pruned = prunedText(text, max);
    expect(pruned !== undefined).toBe(isDeeperThan(value, max));
    expect(pruned ?? text).toBe(JSON.stringify(prunedValue(value, max)));
  };
  fc.assert(fc.property(fc.jsonValue({ depthSize: "large" }), fc.nat(3), check), seeded(1000));
});
