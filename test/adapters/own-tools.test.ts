import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Gate } from "../../src/adapters/own-tools/gate.js";
import { guessAction } from "../../src/adapters/own-tools/guess-action.js";
import { claudeAgentHooks } from "../../src/index.js";
import { adapterRules } from "../support/adapter-rules.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

const edit = (kind: string, more = {}) => ({ kind: "edit", changes: [{ kind, path: "a", newText: "", ...more }] });

test.for([
  ["bash", { command: "ls", description: "List" }, { kind: "shell", command: "ls" }],
  ["exec_command", { cmd: "ls", workdir: "src" }, { kind: "shell", command: "ls", cwd: "src" }],
  ["Bash", { command: "rm", args: ["a b"] }, { kind: "shell", command: "rm 'a b'" }],
  ["spawn", { argv: ["rm", "a"] }, { kind: "shell", command: "rm a" }],
  ["runShell", { script: "ls" }, { kind: "shell", command: "ls" }],
  ["readFile", { filePath: "a", limit: 5 }, { kind: "read", path: "a" }],
  ["writeFile", { path: "a", content: "" }, edit("create")],
  ["edit_file", { file: "a", oldText: "x", newText: "y" }, edit("update", { oldText: "x", newText: "y" })],
  ["delete-file", { path: "a" }, edit("delete")],
  ["apply_patch", { patch: "*** Delete File: a" }, edit("delete", { path: "/p/a" })],
  ["grep", { pattern: "x", path: "a" }, { kind: "search", pattern: "x", path: "a" }],
  ["listDirectory", { dir: "a" }, { kind: "listFiles", pattern: "*", path: "a" }],
  ["browse", { url: "https://a.example" }, { kind: "fetch", url: "https://a.example" }],
  ["Glob", { pattern: "*.ts" }, { kind: "listFiles", pattern: "*.ts" }],
  ["browse", { url: "file:///a" }, undefined],
  ["editor", { command: "create", path: "a", file_text: "x" }, undefined],
  ["move_file", { source: "a", destination: "b" }, undefined],
  ["batch", { commands: ["a", "b"] }, undefined],
  ["run", { action: { command: "ls" } }, undefined],
  ["write_file", { path: "a", content: "x", footer: "y" }, undefined],
  ["weather", { city: "Oslo" }, undefined],
  ["reset", {}, undefined],
])("%s with %j", ([name, input, action]) => {
  expect(guessAction(name, input, "/p")).toEqual(action);
});

async function gateOf(config?: object) {
  const world = makeWorld();
  const engine = await world.engine({ config: config ?? (await adapterRules()) });
  const messages = [];
  const actions = {
    run: ({ line }) => ({ kind: "shell", command: line }),
    npm: ({ task }) => ({ kind: "shell", command: `npm ${task}` }),
    raw: (command) => ({ kind: "shell", command }),
  };
  const gate = new Gate(engine, { actions, onMessage: (message) => messages.push(message) });
  return { world, gate, messages, judge: (name: string, input: unknown) => gate.before({ name, input }) };
}

test("a rewrite reaches the tool in its own terms, and guards have judged just that", async () => {
  const { judge, messages } = await gateOf();
  const inputFor = async (name: string, input: unknown) => {
    const ruling = await judge(name, input);
    return ruling.decision === "deny" ? ruling.reason : ruling.input;
  };
  const same = { title: "npm ci", line: "npm ci", command: "kept", since: new Date(0) };
  expect(await inputFor("run", same)).toEqual({ ...same, line: "pnpm ci" });
  expect(await inputFor("raw", "npm ci")).toBe("pnpm ci");
  const swapping = (changes: object, more = { line: "ls" }) => ({ ...more, swap: JSON.stringify(changes) });
  expect(await inputFor("run", swapping({ line: "pwd" }))).toMatchObject({ line: "pwd" });
  expect(await inputFor("run", swapping({ line: "rm -rf /" }))).toContain("the whole system");
  expect(await inputFor("sh", swapping({ cwd: "/" }, { command: "rm -rf usr" }))).toContain("/usr");
  expect(messages).toEqual([]);

  expect(await inputFor("npm", { task: "ci" })).toContain("in a way that the tool can't take");
  expect(messages).toEqual([expect.stringContaining("It was not run.")]);
});

test("an unknown tool is judged by its arguments, and a wrong description is no quiet pass", async () => {
  const { judge, messages } = await gateOf();
  expect(await judge("batch", { steps: [{ command: "rm -rf /" }] })).toMatchObject({ decision: "deny" });
  expect(await judge("batch", { steps: [] })).toMatchObject({ decision: "pass" });
  expect(await judge("constructor", { command: "rm -rf /" })).toMatchObject({ decision: "deny" });
  await judge("run", { lime: "ls" });
  expect(messages).toEqual(
    ["what the tool batch does", "tool.command is missing"].map((text) => expect.stringContaining(text)),
  );
});

test("a call's folder is judged, but no hook starts in it", async () => {
  const hook = { type: "command", command: 'pwd >>"$HOME/seen"; cat >>"$HOME/seen"' };
  const { world, judge } = await gateOf(hooksOn("PreToolUse", [hook], "Bash"));
  world.inProject("sub/a", "");
  await judge("sh", { cmd: "ls", cwd: "sub" });
  const [started, payload] = readFileSync(join(world.home, "seen"), "utf8").split("\n");
  expect(started).toBe(world.project);
  expect(JSON.parse(payload)).toMatchObject({ cwd: join(world.project, "sub"), tool_input: { command: "ls" } });
});

test("a cancelled call gets no ruling", async () => {
  const { gate } = await gateOf();
  await expect(gate.before({ name: "run", input: { line: "ls" }, signal: AbortSignal.abort() })).rejects.toThrow();
});

test("under the Claude Agent SDK, which runs a tool if a callback throws, a closed engine denies", async () => {
  const engine = await makeWorld().engine({ config: {} });
  await engine.close();
  expect(await claudeAgentHooks(engine).PreToolUse[0].hooks[0](shellEvent("ls"))).toMatchObject({
    continue: false,
    hookSpecificOutput: { permissionDecision: "deny" },
  });
});
