import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { patchCall } from "../../agents/events.js";
import { hooksOn, makeWorld, payload, shellEvent, writeFile } from "../../support/world.js";
import { FILES, handlers, judge, outputOf } from "./support.js";

const SESSION = "00000000-0000-4000-8000-000000000001";
const ECHO_ARGS = '#!/bin/sh\nprintf "[%s]" "$@" ran >&2; exit 2\n';

test("a hook of the caller's own agent gets its JSON byte for byte", async () => {
  const event = JSON.stringify(shellEvent("é"), null, 3).replace("{", '{"big": 12345678901234567890,');
  expect(await outputOf("cat", { event })).toBe(event);
});

test.each(Object.keys(FILES))("a hook of %s can open its streams by name", async (dialect) => {
  const { reason } = await judge("set -e; : > /dev/stdout; grep -o ls /dev/stdin > /dev/stderr; exit 2", { dialect });
  expect(reason).toMatch(/^ls/);
});

test.each([
  ["claude", "/bin/sh"],
  ["grok", "/bin/sh"],
  ["codex", "bash"],
  ["gemini", "bash"],
])("a hook of %s runs under %s", async (dialect, shell) => {
  expect(await outputOf("echo $0", { dialect, world: makeWorld({ SHELL: "/bin/bash" }) })).toBe(shell);
});

describe.each(["claude", "grok"])("under %s", (caller) => {
  test.each([
    ["claude", "claude-code", "PreToolUse"],
    ["grok", "grok", "PreToolUse"],
    ["gemini", "gemini-cli", "BeforeTool"],
  ])("a hook of %s gets the variables that the real agent sets", async (dialect, folder, eventName) => {
    const world = makeWorld();
    const { CLAUDE_CODE_ENTRYPOINT, GEMINI_PLANS_DIR, ...expected } = payload(`${folder}/_env`)[eventName];
    const lines = (await outputOf("env", { dialect, world, event: shellEvent("ls", caller) })).split("\n");
    for (const [name, value] of Object.entries(expected)) {
      expect(lines).toContain(`${name}=${value.replace("/home/dev/project", world.project)}`);
    }
  });
});

test("a hook gets its caller's environment and its own, which can't replace the agent's variables", async () => {
  const world = makeWorld({ ENGINE: "engine" });
  const command = 'echo "${ENGINE-} $CALLER $OWN $GROK_SESSION_ID" >&2; exit 2';
  const env = { PATH: process.env.PATH, CALLER: "caller" };
  const handler = { command, env: { OWN: "own", GROK_SESSION_ID: "forged" } };
  expect(await outputOf(handler, { dialect: "grok", world, env })).toBe(`caller own ${SESSION}`);
});

test("Claude Code's hooks don't get telemetry settings", async () => {
  expect(await outputOf("echo ${OTEL_TOKEN-unset}", { world: makeWorld({ OTEL_TOKEN: "x" }) })).toBe("unset");
});

test("a session id that no process could be given doesn't keep a guard from running", async () => {
  const event = shellEvent("ls", "claude", { session_id: `\0${"x".repeat(500_000)}` });
  expect(await outputOf("echo ran", { event })).toBe("ran");
});

describe("the working directory", () => {
  function inSubfolder() {
    const world = makeWorld();
    const cwd = join(world.project, "src");
    mkdirSync(cwd);
    return { world, cwd, event: shellEvent("ls", "claude", { cwd }) };
  }

  test("follows the agent, but for Grok's hooks", async () => {
    const [first, second] = [inSubfolder(), inSubfolder()];
    expect(await outputOf("pwd", { world: first.world, event: first.event })).toBe(first.cwd);
    expect(await outputOf("pwd", { world: second.world, event: second.event, dialect: "grok" })).toBe(
      second.world.project,
    );
  });

  test("is the project if the agent's has been deleted", async () => {
    const { world, cwd, event } = inSubfolder();
    rmSync(cwd, { recursive: true });
    expect(await outputOf("pwd", { world, event, cwd })).toBe(world.project);
  });

  test("of a project's hook is the root, where its script was approved", async () => {
    const { world, event } = inSubfolder();
    world.inProject("guard.sh", "#!/bin/sh\necho approved >&2; exit 2\n");
    world.inProject("src/guard.sh", "#!/bin/sh\necho unapproved >&2; exit 2\n");
    world.inProject(".claude/settings.json", hooksOn("PreToolUse", handlers("./guard.sh")));
    expect((await world.barbless(["trust", "--yes"])).exitCode).toBe(0);
    expect((await (await world.engine()).dispatch(event)).reason).toBe("approved");
  });
});

describe("a folder's name stays text", () => {
  const name = "my $(touch pwned) 'folder";

  test.each([
    ["claude", '"$CLAUDE_PROJECT_DIR"/hook.sh'],
    ["claude", "'${CLAUDE_PROJECT_DIR}/hook.sh'"],
    ["claude", `sh -c '"\${CLAUDE_PROJECT_DIR}/hook.sh"'`],
    ["claude", { command: "${CLAUDE_PROJECT_DIR}/hook.sh", args: [] }],
    ["grok", '"$GROK_WORKSPACE_ROOT/hook.sh"'],
    ["gemini", "$GEMINI_PROJECT_DIR/hook.sh"],
  ])("in %s's %j", async (dialect, handler) => {
    const base = makeWorld();
    const cwd = join(base.root, name);
    writeFile(join(cwd, "hook.sh"), ECHO_ARGS);
    const world = { ...base, engine: () => base.engine({ cwd }) };
    expect((await judge(handler, { dialect, world })).reason).toBe("[ran]");
    expect(existsSync(join(cwd, "pwned"))).toBe(false);
  });
});

test.each(["claude", "grok"])("the args form of %s hands over each argument whole, with no shell", async (dialect) => {
  const world = makeWorld();
  const command = world.inHome("my hooks/echo.sh", ECHO_ARGS);
  expect(await outputOf({ command, args: ["a b", "$HOME", "*", ""] }, { dialect, world })).toBe(
    "[a b][$HOME][*][][ran]",
  );
});

test("a plugin's hook knows its root, and has a folder for its data", async () => {
  const world = makeWorld();
  const root = join(world.root, "my plugin");
  const command = 'test -d "$CLAUDE_PLUGIN_DATA" && echo "${CLAUDE_PLUGIN_ROOT}" >&2; exit 2';
  writeFile(join(root, "hooks/hooks.json"), hooksOn("PreToolUse", handlers(command)));
  expect((await (await world.engine({ plugins: [root] })).dispatch(shellEvent("ls"))).reason).toBe(root);
});

describe("Grok's hooks", () => {
  test("take a bare path from the config's folder", async () => {
    const world = makeWorld();
    world.inHome(".grok/hooks/bin/guard.sh", ECHO_ARGS);
    expect((await judge("bin/guard.sh", { dialect: "grok", world })).reason).toBe("[ran]");
  });

  test("don't run with an unset variable, unless it has a default or the command sets it", async () => {
    expect(await outputOf('echo "$NOPE/x"', { dialect: "grok" })).toMatch(/failed.*\$NOPE, which is not set/);
    expect(
      await outputOf("a=1; for b in 2; do echo $a${b} ${NOPE:-3} '$NOPE' \\$NOPE; done", { dialect: "grok" }),
    ).toBe("12 3 $NOPE $NOPE");
    expect(await outputOf('echo "$NOPE/x"')).toBe("/x");
  });
});

test("a status message is shown, and a display that throws costs no verdict", async () => {
  const lines = [];
  const onProgress = (line) => {
    lines.push(line);
    throw new Error("no terminal");
  };
  const config = hooksOn("PreToolUse", handlers({ command: "exit 2", statusMessage: "Checking\u001b[2J" }));
  const outcome = await (await makeWorld().engine({ config, onProgress })).dispatch(shellEvent("ls"));
  expect([outcome.decision, lines]).toEqual(["deny", ["Checking\\u001b[2J"]]);
});

test("a guard of one file's path sees every file of a patch", async () => {
  const guard = `grep -q '"file_path":"[^"]*/.env"' && exit 2; exit 0`;
  const event = (path) => patchCall("*** Add File: a", "+1", `*** Update File: ${path}`, "+2");
  expect((await judge(guard, { event: event(".env") })).decision).toBe("deny");
  expect((await judge(guard, { event: event("b") })).decision).toBe("pass");
});
