import { expect, test } from "vitest";
import { describeReview, reviewTrust } from "../../src/index.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

const named = (name: string, fields = {}) => ({ type: "wasm", module: `barbless:${name}`, ...fields });

test("an embedder's object names a ready-made hook, with its settings", async () => {
  const config = hooksOn("PreToolUse", [named("shell-guard", { config: { deny: ["npm publish"] } })]);
  const engine = await makeWorld().engine({ config });
  const outcomes = await Promise.all(
    ["rm -rf /", "npm publish", "ls"].map((line) => engine.dispatch(shellEvent(line))),
  );
  expect(outcomes.map(({ decision }) => decision)).toEqual(["deny", "deny", "pass"]);
  expect(outcomes[2].runs).toMatchObject([{ hook: "shell-guard", status: "ok" }]);
});

test("a project's may only object until it is approved, and no file of the project poses as it", async () => {
  const world = makeWorld();
  const handlers = [named("shell-guard"), named("git-policy", { grants: { git: true, allow: true } })];
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", handlers));
  world.inProject(".barbless/barbless:shell-guard", "process.exit(0)");
  const decisions = async () => {
    const engine = await world.engine();
    const decide = async (line) => (await engine.dispatch(shellEvent(line, "claude", { cwd: world.project }))).decision;
    return [await decide("rm -rf /"), await decide("git status")];
  };
  expect(await decisions()).toEqual(["deny", "pass"]);

  const review = await reviewTrust({ cwd: world.project, env: world.env });
  expect(describeReview(review)).toContain("barbless:git-policy, which comes with Barbless");
  await review.approve();
  expect(await decisions()).toEqual(["deny", "allow"]);
});

test.for(["shel-guard", "shared", "../hooks/shell-guard", "shell-guard/"])("barbless:%s is reported", async (name) => {
  const world = makeWorld();
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [named(name, { onFailure: "block" })]));
  const { decision, runs } = await (await world.engine()).dispatch(shellEvent("ls"));
  expect([decision, runs[0].detail]).toEqual(["deny", expect.stringMatching(/No ready-made hook .* shell-guard/)]);
});

test("`check` knows the names", async () => {
  const world = makeWorld();
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [named("shell-guard"), named("nonesuch")]));
  const { stdout } = await world.barbless(["check"]);
  expect(stdout).toContain("No ready-made hook is called nonesuch");
  expect(stdout).not.toContain("hooks[0]");
});
