// Copilot CLI and Cursor list handlers without groups, and give a hook the payload that its event's key asks for.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { matchSubjects, readingsOf } from "../../src/agents/index.js";
import { install, uninstall } from "../../src/commands/setup/install.js";
import { Engines } from "../../src/server/engines.js";
import { load } from "../config/support.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";
import { read } from "./events.js";

const SHELL = payload("cursor-from-docs/preToolUse-Shell");

test.for([
  ["copilot", "preToolUse", { toolName: "bash", toolArgs: { command: "ls" }, timestamp: expect.any(Number) }],
  ["copilot", "PreToolUse", { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } }],
  ["cursor", "preToolUse", { hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command: "ls" } }],
  ["cursor", "beforeShellExecution", { hook_event_name: "beforeShellExecution", command: "ls" }],
])("a hook of %s under %s gets that form from another caller, and its deny holds", async ([agent, key, expected]) => {
  const world = makeWorld();
  const denying = agent === "copilot" ? { permissionDecision: "deny" } : { permission: "deny" };
  const folder = join(world.home, `.${agent}`);
  world.inHome(`.${agent}/guard.sh`, `cat > seen.json; echo '${JSON.stringify(denying)}'`);
  const entry =
    agent === "copilot"
      ? { bash: "sh guard.sh", cwd: folder, matcher: "ba.h" }
      : { command: "sh ./guard.sh", matcher: key === "preToolUse" ? "Shell" : undefined };
  world.inHome(agent === "copilot" ? ".copilot/hooks/a.json" : ".cursor/hooks.json", {
    version: 1,
    hooks: { [key]: [entry] },
  });
  expect(await load(world)).toMatchObject({ problems: [], mends: [] });

  const engine = await world.engine();
  expect(await engine.dispatch(shellEvent("ls"))).toMatchObject({ decision: "deny", messages: [] });
  expect(JSON.parse(readFileSync(join(folder, "seen.json"), "utf8"))).toMatchObject(expected);
  expect((await engine.dispatch(payload("claude-code/PreToolUse-Read"))).runs).toEqual([]);
});

test("a switch in one of Copilot CLI's hook files is for that file alone", async () => {
  const world = makeWorld();
  world.inHome(".copilot/hooks/a.json", { disableAllHooks: true, hooks: { agentStop: [{ bash: "off" }] } });
  world.inHome(".copilot/hooks/b.json", { hooks: { agentStop: [{ exec: "on", timeoutSec: 5 }] } });
  expect((await load(world)).hooks).toMatchObject([{ name: "on", event: "Stop", timeoutMs: 5000 }]);
});

test("a matcher for an MCP server fits Copilot CLI's call wherever the hyphens are", () => {
  const call = read(payload("copilot-cli/PreToolUse-Bash", { tool_name: "my-db-run-query", tool_input: {} }));
  expect(matchSubjects("claude", call)).toContain("mcp__my-db__run-query");
});

test("each path of Copilot CLI's search, and the file that Cursor deletes, is judged", () => {
  const pathsIn = (event) =>
    readingsOf(read(event)).further.map(({ event: { tool } }) => tool.path ?? tool.changes[0].path);
  const tool_input = { pattern: "x", paths: ["/a", "/b"] };
  expect(pathsIn(payload("copilot-cli/PreToolUse-Bash", { tool_name: "Grep", tool_input }))).toEqual(["/a", "/b"]);
  expect(pathsIn({ ...SHELL, tool_name: "Delete", tool_input: { file_path: "/a" } })).toEqual(["/a"]);
});

test("Cursor is answered once, in its own form, through whichever entry it calls", async () => {
  const world = makeWorld();
  world.inHome(
    ".config/barbless/hooks.json",
    hooksOn("PreToolUse", [{ type: "command", command: "echo No. >&2; exit 2" }], "Bash"),
  );
  const env = { ...world.env, CURSOR_PROJECT_DIR: world.project };
  const engines = new Engines();
  const through = async (agent) =>
    (await engines.respond({ agent, event: Buffer.from(JSON.stringify(SHELL)), cwd: world.home, env, sources: [] }))
      .stdout;
  const denial = expect.stringContaining('"permission":"deny"');

  expect(await through("claude")).toEqual(denial);
  await install("cursor", { env });
  expect([await through("claude"), await through("cursor")]).toEqual(["", denial]);
  await engines.close();
});

test("Cursor's entries stand beside the user's, without groups", async () => {
  const world = makeWorld();
  const before = JSON.stringify({ version: 1, hooks: { stop: [{ command: "./mine.sh" }] } }, null, 2);
  const file = world.inHome(".cursor/hooks.json", before);
  await install("cursor", { env: world.env });
  const commands = JSON.parse(readFileSync(file, "utf8")).hooks.stop.map(({ command }) => command);
  expect(commands).toEqual(["./mine.sh", expect.stringContaining("--agent cursor")]);
  uninstall("cursor", { env: world.env });
  expect(readFileSync(file, "utf8")).toBe(before);
});
