import fc from "fast-check";
import { expect, test } from "vitest";
import { exactGrant, matchGrant } from "../../src/event/exec-grant.js";
import { seeded } from "../support/fuzz.js";

test.each([
  ["npm test", ["npm", "test"], []],
  ["npm test", ["npm", "test", "x"], undefined],
  ["npm test", ["npm"], undefined],
  ["npm", ["npm", "test"], undefined],
  ["npm test", ["./npm", "test"], undefined],
  ["prettier --write *", ["prettier", "--write"], []],
  ["prettier --write *", ["prettier", "--write", "a", "b c"], ["a", "b c"]],
  ["prettier --write *", ["prettier", "--check", "a"], undefined],
  ["cp * out", ["cp", "a", "out"], ["a"]],
  ["cp * out", ["cp", "a", "b", "out"], undefined],
  ["black *.py", ["black", "src/a.py"], ["src/a.py"]],
  ["black *.py", ["black", "a.js"], undefined],
  ["x src/*", ["x", "src/../../a"], ["src/../../a"]],
  ["x --file=src/*", ["x", "--file=src/a"], ["src/a"]],
  ["x -o*", ["x", "-o/a"], ["/a"]],
  ["x of=*", ["x", "of=/a"], ["/a"]],
  ["x a*a", ["x", "a"], undefined],
  ["x a*b*", ["x", "ab"], undefined],
  [`x 'a b' "*" ''`, ["x", "a b", "*", ""], []],
  ["x '*'", ["x", "a"], undefined],
  ["* *", ["x", "a"], undefined],
  ["", [""], undefined],
])("%j on %j leaves %j to check", (grant, [program, ...args], operands) => {
  expect(matchGrant(grant, program, args)).toEqual(operands);
});

test("the grant that a refusal names matches just that invocation", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a-*'\" \n\\$") });
  fc.assert(
    fc.property(word, fc.array(word), (program, args) => {
      expect(matchGrant(exactGrant(program, args), program, args)).toEqual([]);
      expect(matchGrant(exactGrant(program, args), program, [...args, "a"])).toBeUndefined();
    }),
    seeded(300),
  );
});
