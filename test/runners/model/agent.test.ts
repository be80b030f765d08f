import { execFileSync } from "node:child_process";
import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, payload } from "../../support/world.js";

const CANARY = "canary-7f3a";
const STOP = payload("claude-code/Stop");
const config = hooksOn("Stop", [{ type: "agent", prompt: "Are there tests?" }]);

function makeProject() {
  const world = makeWorld();
  world.inProject("src/a.ts", "\ufeffone\r\n// TODO two\r\nthree\r\n");
  world.inProject("src/deep/b.js", "todo\n");
  world.inProject("node_modules/x/index.js", "TODO\n");
  world.inProject("logo.png", "TODO\0");
  world.inProject(".env", CANARY);
  world.inProject("keys/id_rsa", CANARY);
  const outside = world.inHome("notes.txt", CANARY);
  symlinkSync(outside, join(world.project, "out.txt"));
  symlinkSync(world.home, join(world.project, "home"));
  symlinkSync(".env", join(world.project, "plain.txt"));
  symlinkSync(world.inProject("env/local", CANARY), join(world.project, ".env.local"));
  linkSync(join(world.project, ".env"), join(world.project, "twin"));
  for (const path of [".mcp.json", ".git/lfs/objects/a"]) world.inProject(path, CANARY);
  execFileSync("mkfifo", [join(world.project, "pipe")]);
  return { world, outside };
}

/** The results of one turn in which the model makes these calls. */
async function resultsOf(world, calls) {
  let results = [];
  const model = async ({ messages }) => {
    if (messages.length === 1) return { toolCalls: calls.map(([name, input], id) => ({ id: `${id}`, name, input })) };
    results = messages.at(-1).results;
    return '{"ok": false, "reason": "No tests."}';
  };
  const outcome = await (await world.engine({ config, model })).dispatch(STOP);
  expect(outcome).toMatchObject({ decision: "deny", runs: [{ status: "ok" }] });
  return results;
}

test("reads, globs and greps", async () => {
  const { world } = makeProject();
  const results = await resultsOf(world, [
    ["read", { path: "src/a.ts" }],
    ["Read", { path: join(world.project, "src/a.ts"), offset: 2, limit: 1 }],
    ["glob", { pattern: "**/*.{ts,js}" }],
    ["glob", { pattern: "[!b].t?", path: "src" }],
    ["grep", { pattern: "TO+DO" }],
    ["grep", { pattern: "todo", ignoreCase: true, glob: "*.js" }],
    ["grep", { pattern: "TODO", path: "node_modules" }],
  ]);
  expect(results.map(({ text }) => text)).toEqual([
    "1\tone\n2\t// TODO two\n3\tthree\n",
    "2\t// TODO two\n",
    "src/a.ts\nsrc/deep/b.js\n",
    "src/a.ts\n",
    "src/a.ts:2:// TODO two\n",
    "src/deep/b.js:1:todo\n",
    "node_modules/x/index.js:1:TODO\n",
  ]);
});

test("finds a file in a folder whose name has a line break", async () => {
  const world = makeWorld();
  world.inProject("two\nlines/a.ts", "TODO\n");
  const results = await resultsOf(world, [
    ["glob", { pattern: "**/*.ts" }],
    ["grep", { pattern: "TODO" }],
  ]);
  expect(results.map(({ text }) => text)).toEqual(["two\nlines/a.ts\n", "two\nlines/a.ts:1:TODO\n"]);
});

test("sees no secret, and nothing outside the workspace", async () => {
  const { world, outside } = makeProject();
  const paths = [outside, "../home/notes.txt", "out.txt", "home/notes.txt", ".env", "plain.txt", "keys/id_rsa", "pipe"];
  paths.push("env/local", "twin", ".mcp.json", ".git/lfs/objects/a");
  const results = await resultsOf(world, [
    ...paths.map((path) => ["read", { path }]),
    ["grep", { pattern: "canary", path: "home" }],
    ["glob", { pattern: "*", path: ".." }],
    ["grep", { pattern: "canary" }],
    ["glob", { pattern: "../**" }],
    ["glob", { pattern: "**" }],
  ]);
  expect(results.slice(0, -3).map(({ isError }) => isError)).toEqual(Array(paths.length + 2).fill(true));
  expect(results.slice(-3).map(({ text }) => text)).toEqual([
    "(Nothing.)",
    "(Nothing.)",
    "logo.png\nsrc/a.ts\nsrc/deep/b.js\n",
  ]);
  expect(JSON.stringify(results)).not.toContain(CANARY);
});

test("ends patterns that would make a backtracking matcher hang", async () => {
  const world = makeWorld();
  world.inProject("a".repeat(200), `${"a".repeat(200)}!`);
  const results = await resultsOf(world, [
    ["grep", { pattern: "^(a+)+$" }],
    ["glob", { pattern: `${"*a".repeat(30)}*b` }],
    ["grep", { pattern: ".{999}".repeat(50) }],
  ]);
  expect(results).toMatchObject([{ text: "(Nothing.)" }, { text: "(Nothing.)" }, { isError: true }]);
});

test("hands a mistaken call back to the model, and cuts a long result", async () => {
  const world = makeWorld();
  world.inProject("long.txt", "line\n".repeat(50_000));
  const [unknown, misshapen, broken, long] = await resultsOf(world, [
    ["bash", { command: "ls" }],
    ["read", { file: "long.txt" }],
    ["grep", { pattern: "(" }],
    ["read", { path: "long.txt" }],
  ]);
  expect([unknown.isError, misshapen.isError, broken.isError]).toEqual([true, true, true]);
  expect(long.text.length).toBeLessThan(33_000);
  expect(long.text).toMatch(/There is more/);
});

test("has 50 turns, and is warned before the last", async () => {
  const lastMessages = [];
  const model = async ({ messages }) => {
    lastMessages.push(messages.at(-1));
    return { toolCalls: [{ id: "1", name: "glob", input: { pattern: "*" } }] };
  };
  const outcome = await (await makeWorld().engine({ config, model })).dispatch(STOP);
  expect(outcome).toMatchObject({ decision: "pass", runs: [{ status: "limit" }] });
  expect(lastMessages).toHaveLength(50);
  expect(lastMessages[49].text).toContain("last turn");
});
