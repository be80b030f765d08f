// Faults that users of the agents have reported, each with its right outcome.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, isAlive, pidIn } from "../../support/processes.js";
import { needProgram } from "../../support/programs.js";
import { hooksOn, makeWorld, repoFile, shellEvent } from "../../support/world.js";
import { DENY, deciding, handlers, judge, printing } from "./support.js";

const ran = (status, decision, message) => ({
  decision,
  runs: [{ status }],
  messages: [expect.stringMatching(message)],
});
const rewriting = (command) =>
  printing({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command } } });

test.each([`sleep 300; ${DENY}`, `${DENY}; sleep 300`])(
  "%s is a timeout, and the user hears of it",
  async (command) => {
    expect(await judge({ command, timeout: 1 })).toMatchObject(ran("timeout", "pass", /timed out.*within 1 s/));
    expect((await judge({ command, timeout: 1, onFailure: "block" })).decision).toBe("deny");
  },
);

test("a child that holds the output open delays nothing and lives on, also in a one-shot dispatch", async () => {
  const world = makeWorld();
  world.inHome(".claude/settings.json", hooksOn("PreToolUse", handlers(`sleep 300 & echo $! > pid; ${DENY}`)));
  expect((await world.barbless(["dispatch"], { stdin: shellEvent("ls") })).exitCode).toBe(2);
  expect(isAlive(await pidIn(join(world.project, "pid")))).toBe(true);
});

test("cancelling ends the hook's whole group", async () => {
  const world = makeWorld();
  const controller = new AbortController();
  const judging = judge("trap '' TERM; sleep 300 & echo $! > pid; wait", { world, signal: controller.signal });
  const pid = await pidIn(join(world.project, "pid"));
  controller.abort();
  expect((await judging).runs).toMatchObject([{ status: "skipped" }]);
  await eventually(() => expect(isAlive(pid)).toBe(false));
});

test("100 hooks at once each get the end of their input", async () => {
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", handlers("cat >/dev/null")) });
  const outcomes = await Promise.all(Array.from({ length: 100 }, () => engine.dispatch(shellEvent("ls"))));
  expect(outcomes.map(({ runs }) => runs[0].status)).toEqual(Array(100).fill("ok"));
});

test("exit 2 without reading a 2 MB event denies", async () => {
  expect(await judge("exit 2", { event: shellEvent("x".repeat(2_000_000)) })).toMatchObject({
    decision: "deny",
    messages: [],
  });
});

test("a hook that fires itself is ended by the depth limit", async () => {
  const world = makeWorld();
  // In a script, since a command line that names Barbless is not run at all.
  const agent = world.inHome("agent.sh", `#!/bin/sh\n"${process.execPath}" "${repoFile("dist/cli.cjs")}" dispatch\n`);
  const { messages } = await judge(`echo $BARBLESS_HOOK_DEPTH >> depths; ${agent}`, { world });
  expect(readFileSync(join(world.project, "depths"), "utf8")).toBe("1\n2\n3\n");
  expect(messages.join()).toMatch(/hit a limit.*3 deep/);
});

test("a deny after noise is honoured, with a warning", async () => {
  expect(await judge(`echo hi; ${DENY}`)).toMatchObject(ran("ok", "deny", /other text around its JSON/));
});

test("a flood is cut and flagged, and long output keeps its verdict", async () => {
  expect(await judge("yes")).toMatchObject(ran("limit", "pass", /cut at the limit of 1 MiB/));
  const long = await judge("head -c 3000000 /dev/zero; echo No. >&2; exit 2");
  expect(long).toMatchObject({ ...ran("ok", "deny", /cut at the limit/), reason: "No." });
});

test.each(["claude", "grok"])(
  "a crash of %s's hook warns, and blocks only if the hook asked for that",
  async (dialect) => {
    const command = "echo boom >&2; exit 1";
    expect(await judge(command, { dialect })).toMatchObject(ran("failed", "pass", /code 1 \(boom\)/));
    expect(await judge({ command, onFailure: "block" }, { dialect })).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("boom"),
    });
    expect(await judge("kill -SEGV $$")).toMatchObject(ran("failed", "pass", /SIGSEGV/));
  },
);

test("JSON stands on exit 1, unless failures block", async () => {
  const command = `${deciding("allow")}; exit 1`;
  expect((await judge(command)).decision).toBe("allow");
  expect((await judge({ command, onFailure: "block" })).decision).toBe("deny");
});

test.for([
  ["python3", "python3 absent.py"],
  ["python3", 'python3 "$CLAUDE_PROJECT_DIR/my hooks/absent.py"'],
  ["perl", "perl absent.pl"],
  ["sh", "sh ./absent.sh"],
  ["sh", "no-such-program"],
  ["sh", { command: "no-such-program", args: [] }],
])("a missing script or program is a broken hook, not an objection: %j", async ([program, handler], context) => {
  needProgram(context, program);
  expect(await judge(handler)).toMatchObject(ran("failed", "pass", /The hook is broken/));
});

test("a guard that quotes such a complaint still denies", async () => {
  const world = makeWorld();
  world.inProject("said", "python3: can't open file 'x.py': [Errno 2] No such file or directory\n");
  expect((await judge("cat said >&2; exit 2", { world })).decision).toBe("deny");
});

test.each([
  ["true", "pass"],
  [deciding("ask"), "ask"],
])("a rewrite survives beside %s", async (other, decision) => {
  expect(await judge([rewriting("pwd"), other])).toMatchObject({ decision, updatedInput: { command: "pwd" } });
});

test.each(["claude", "grok"])(
  "of %s's hooks, a deny beats an allow, and the last rewrite in the config wins",
  async (dialect) => {
    expect((await judge([deciding("allow"), DENY], { dialect })).decision).toBe("deny");
    const second = `grep -q first && exit 2; ${rewriting("second")}`;
    expect((await judge([`sleep 0.5; ${rewriting("first")}`, second], { dialect })).updatedInput).toEqual({
      command: "second",
    });
  },
);

test("Claude Code's hooks run side by side; Grok's in order, until one denies", async () => {
  const waiting = ["touch a; until [ -e b ]; do sleep 0.05; done", "touch b; until [ -e a ]; do sleep 0.05; done"];
  expect((await judge(waiting)).runs).toMatchObject([{ status: "ok" }, { status: "ok" }]);
  const { runs } = await judge(["sleep 0.3; touch a", "test -e a && exit 2", "exit 0"], { dialect: "grok" });
  expect(runs).toMatchObject([{ status: "ok" }, { decision: "deny" }, { status: "skipped" }]);
});
