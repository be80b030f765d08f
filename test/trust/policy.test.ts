import { expect, test } from "vitest";
import { NO_GRANTS } from "../../src/event/grants.js";
import { withPolicy } from "../../src/trust/policy.js";

const ASKED = { ...NO_GRANTS, exec: ["make"], allow: true };
const READ_ONLY = { ...NO_GRANTS, read: ["**"], git: true };
const policyOf = (standing, type, grants = ASKED) => withPolicy({ handler: { type, grants } }, standing).policy;

test.each([
  ["user", "command", "any", NO_GRANTS, "free"],
  ["user", "wasm", "granted", ASKED, "free"],
  ["trusted", "command", "any", NO_GRANTS, "free"],
  ["trusted", "wasm", "granted", ASKED, "free"],
  ["jailed", "command", "granted", ASKED, "jailed"],
  ["jailed", "wasm", "granted", ASKED, "jailed"],
  ["jailed", "http", "granted", NO_GRANTS, "jailed"],
  ["untrusted", "command", "objections", NO_GRANTS, "jailed"],
  ["untrusted", "wasm", "objections", READ_ONLY, "jailed"],
])("a %s %s hook has the answers %s", (standing, type, answers, grants, programs) => {
  const policy = policyOf(standing, type);
  expect([policy.answers, policy.grants, policy.jail ? "jailed" : "free"]).toEqual([answers, grants, programs]);
});

test("only the user's own hook leaves the project, and only an untrusted one is rationed", () => {
  const policies = ["untrusted", "jailed", "trusted", "user"].map((standing) => policyOf(standing, "wasm"));
  expect(policies.map(({ tiedToProject }) => tiedToProject)).toEqual([true, true, true, false]);
  expect(policies.map(({ rationed }) => rationed)).toEqual([true, false, false, false]);
  expect(policies.map(({ precedence }) => precedence)).toEqual([0, 1, 2, 3]);
});

test.each([
  ["user", { read: ["**"], transcript: true }, "quick"],
  ["user", { exec: ["make"] }, "waiting"],
  ["trusted", { net: ["example.com"] }, "waiting"],
  ["jailed", { git: true }, "waiting"],
  ["untrusted", {}, "untrusted"],
  ["untrusted", { git: true }, "untrusted"],
])("a %s hook that asks for %j runs in the lane %s", (standing, grants, lane) => {
  expect(policyOf(standing, "wasm", { ...NO_GRANTS, ...grants }).lane).toBe(lane);
});
