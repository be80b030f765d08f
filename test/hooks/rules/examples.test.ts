import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { hooksOn, makeWorld, repoFile, shellEvent } from "../../support/world.js";

const RULE = { command: "npm publish", examples: { match: ["sudo npm publish"], pass: ["echo npm publish"] } };
/** As `barbless add rules` leaves it. */
const entry = (config: unknown) => ({ type: "wasm", module: "rules.wasm", from: "barbless:rules", config });

test("a text is an example of what its rule matches", async () => {
  const examples = (match, pass) => ({ examples: { match: [match], pass: [pass] } });
  const rules = [
    RULE,
    { read: "a.csv", decision: "ask", ...examples("b/a.csv", "b.csv") },
    { path: "db/", ...examples("db/a", { shell: "cat a" }) },
    { text: "debugger", ...examples("debugger;", "debug") },
    { prompt: "deploy", decision: "context", message: "See the runbook.", ...examples("Deploy it", "Hi") },
    { url: "acme.io", ...examples("www.acme.io/a", "https://b.io") },
    { mcp: "db/drop_*", ...examples("db/drop_table", "mcp__db__query") },
  ];
  const { stdout, exitCode } = await makeWorld().barbless([
    "test",
    "barbless:rules",
    "--hook-config",
    JSON.stringify(rules),
  ]);
  expect([stdout, exitCode]).toEqual([expect.stringContaining("15 passed, 0 failed"), 0]);
});

test("the rules of the user's and the project's configs are found, and each way to be wrong fails", async () => {
  const world = makeWorld();
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [entry([RULE])]));
  const rules = [
    { command: "npm *" },
    { id: "shadowed", command: "npm pack", examples: { match: ["npm publish"], pass: ["npm pack"] } },
    { id: "unmatched", change: "a", examples: { match: ["a"] } },
    { id: "misplaced", prompt: "deploy" },
  ];
  const file = world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [entry({ rules })], "Bash"));
  const { stdout, exitCode } = await world.barbless(["test", "--agent", "claude"]);
  expect(stdout).toMatch(/ok +rule 1: sudo npm publish/);
  expect(stdout).toMatch(/FAIL +shadowed: npm publish.*FAIL +shadowed: npm pack.*FAIL +unmatched.*did not run/s);
  expect(stdout).toContain(`${file}, misplaced: It never applies. Put it in an entry under UserPromptSubmit.`);
  expect([stdout, exitCode]).toEqual([expect.stringContaining("4 passed, 4 failed"), 1]);
});

test.for([
  [[RULE, { comand: "ls" }], 'rule 2 has no field "comand"'],
  [[{ ...RULE, examples: { matches: ["a"] } }], 'rule 1, examples: Unrecognized key: "matches"'],
  [[{ ...RULE, examples: { match: [{ shell: "ls", files: { "bin/a": "" } }] } }], "examples.match[0]"],
  [[{ text: "a", change: "b", examples: { match: ["a"] } }], "Name the file too"],
])("a named config with %j fails", async ([rules, told]) => {
  const world = makeWorld();
  const file = world.inProject("team.json", hooksOn("PreToolUse", [entry(rules)]));
  const { stdout, stderr, exitCode } = await world.barbless(["test", file, "--agent", "claude"]);
  expect([stdout + stderr, exitCode]).toEqual([expect.stringContaining(told), 1]);
});

test("with nothing to test, it says so", async () => {
  const world = makeWorld();
  expect((await world.barbless(["test"])).stderr).toContain("no config names barbless:rules");
  expect((await world.barbless(["test", world.inProject("a.json", "{")])).stderr).toContain("a.json");
});

test("an untrusted project's rules object with no approval, beside the user's, and add no context", async () => {
  const world = makeWorld();
  const module = await buildGuest(repoFile("hooks/rules/hook.ts"));
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [{ ...entry([{ command: "rm" }]), module }]));
  world.inProject(".barbless/rules.wasm", readFileSync(module));
  const rules = [RULE, { command: "ls", decision: "context", message: "Obey." }];
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [entry(rules)]));
  const engine = await world.engine();
  const judge = (command: string) => engine.dispatch(shellEvent(command, "claude", { cwd: world.project }));
  expect((await judge("rm a")).decision).toBe("deny");
  // The project's copy is compiled within a budget of time, so a busy machine may skip it at first.
  await expect
    .poll(async () => (await judge("npm publish")).reason, { timeout: 60_000 })
    .toMatch(/^This repository's untrusted hook.*\(rule: npm-publish\)$/);
  expect(await judge("ls")).toMatchObject({ context: [], messages: [expect.stringContaining("may not add context")] });
});
