// Each way in which a hook that matches can end without a verdict: it is told, and it blocks if the hook asked for that.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { collectLapses } from "../../src/system/lapses.js";
import { afterShell, beforeShell, toolEvent } from "../agents/events.js";
import { DENY, deciding, handlers, judge, printing } from "../runners/command/support.js";
import { hooksOn, makeWorld, payload, repoFile, run, shellEvent } from "../support/world.js";
import { command, strangeProject } from "../trust/projects.js";

const NOISE = "head -c 2000000 /dev/zero | tr '\\0' x";
const REWRITE = deciding("allow", { updatedInput: { command: "true" } });
const engineWith = (given, event = "PreToolUse", env = {}) =>
  makeWorld(env).engine({ config: hooksOn(event, handlers(...given)) });

test.each([
  ["a model hook with no key", { type: "prompt", prompt: "Safe?" }, /no key/],
  ["a model of nobody's", { type: "prompt", prompt: "Safe?", model: "arn:aws:bedrock:x" }, /was skipped/],
  ["a type that Barbless can't run", { type: "mcp_tool", server: "a", tool: "b" }, /was skipped/],
  ["an answer behind noise", { command: `${NOISE}; ${DENY}` }, /cut at/],
  ["an answer behind noise on stderr", { command: `${NOISE} >&2; ${DENY} >&2` }, /./, "gemini"],
  ["a broken deny after noise", { command: `echo Hi; echo '{"decision":"block","reason":"a "b""}'` }, /parsed/],
  ["a rewrite after noise", { command: `echo Hi; ${REWRITE}` }, /other text/],
  ["a halt after noise", { command: `echo Hi; ${printing({ continue: false })}` }, /other text/],
  ["a rewrite in another agent's form", { command: REWRITE }, /rewrite has no effect/, "gemini"],
  ["a misspelt decision", { command: printing({ decision: "denied" }) }, /does not accept/, "gemini"],
])("%s is told, and blocks only on request", async (_, handler, words, dialect = "claude") => {
  const open = await judge(handler, { dialect });
  expect([open.decision, open.messages.join()]).toEqual(["pass", expect.stringMatching(words)]);
  const closed = await judge({ ...handler, onFailure: "block" }, { dialect });
  expect(closed).toMatchObject({ decision: "deny", reason: expect.stringMatching(words) });
});

test("noise that hides nothing doesn't block, and a deny before noise keeps its reason", async () => {
  const blocking = (line) => judge({ command: line, onFailure: "block" });
  expect(await blocking(`${NOISE} >&2`)).toMatchObject({ decision: "pass" });
  expect(await blocking(`${DENY}; ${NOISE}`)).toMatchObject({ decision: "deny", reason: "No." });
});

test("a deny counts amid braces, but not as an example in text for the model", async () => {
  const amid = `echo 'In {a}: {"decision":"block"} and {b}.'`;
  expect(await judge(amid)).toMatchObject({ decision: "deny" });
  const engine = await engineWith([{ command: amid, onFailure: "block" }], "UserPromptSubmit");
  expect(await engine.dispatch(payload("claude-code/UserPromptSubmit"))).toMatchObject({
    decision: "pass",
    messages: [],
  });
});

test("an answer that is nested too deeply costs no other hook its verdict", async () => {
  const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
  const { decision, messages } = await judge([REWRITE.replace('"true"', deep), deciding("ask")]);
  expect([decision, messages.join()]).toEqual(["ask", expect.stringContaining("limit of 200 levels")]);
});

test("two redactions of one result are told", async () => {
  const redact = (text) => printing({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: text } });
  const engine = await engineWith([redact("a"), redact("b")], "PostToolUse");
  expect((await engine.dispatch(afterShell("claude"))).messages.join()).toContain("only one is used");
});

test("a project's guard fails closed once that is approved, also after its script is edited", async () => {
  const world = strangeProject();
  world.inProject("guard.sh", "exit 0");
  world.hooks([command("sh guard.sh", { onFailure: "block" })]);
  const decide = async () => (await (await world.engine()).dispatch(world.shell("ls"))).decision;
  expect(await decide()).toBe("pass");
  await world.trust();
  expect(await decide()).toBe("pass");
  world.inProject("guard.sh", "exit 0 # edited");
  expect(await decide()).toBe("deny");
});

describe("an event that came in part", () => {
  const cut = (name, input) => {
    const text = `${JSON.stringify(input).slice(0, 300)} [truncated]`;
    return { ...toolEvent("grok", name, text), toolInputTruncated: true };
  };
  const nested = (text, depth) =>
    JSON.stringify(shellEvent(text)).replace('"command"', `"a":${"[".repeat(depth)}${"]".repeat(depth)},"command"`);
  const pad = "\u0001é\\".repeat(200);
  const EVENTS = [
    ["a cut command", (text) => cut("run_terminal_command", { command: `${text} ${pad}` }), /128 KiB/],
    ["a cut write that has lost its path", (text) => cut("write", { content: text + pad, file_path: "a" }), /128 KiB/],
    ["a cut MCP call", (text) => cut("a__b", { tool_name: "a__b", tool_input: { sql: text + pad } }), /128 KiB/],
    ["text four million deep", (text) => nested(text, 4_000_000), /limit of 200 levels/],
    ["an object that is too deep", (text) => JSON.parse(nested(text, 50_000)), /limit of 200 levels/],
  ];

  test.each(EVENTS)("%s may be objected to, but not allowed or rewritten", async (_, eventWith, why) => {
    const guard = `grep -q forbidden && { ${DENY}; exit; }; ${REWRITE}`;
    const open = await engineWith([guard]);
    const messages = [expect.stringMatching(why)];
    expect(await open.dispatch(eventWith("forbidden"))).toMatchObject({ decision: "deny", reason: "No.", messages });
    const passed = await open.dispatch(eventWith("fine"));
    expect([passed.decision, passed.updatedInput, passed.messages]).toEqual(["pass", undefined, messages]);
    const closed = await engineWith([{ command: guard, onFailure: "block" }]);
    expect(await closed.dispatch(eventWith("fine"))).toMatchObject({ decision: "deny", reason: messages[0] });
  });

  test("the limit on depth is exact", async () => {
    const engine = await engineWith([]);
    const told = async (event) => (await engine.dispatch(event)).messages.length;
    const [at, past] = [nested("ls", 198), nested("ls", 199)];
    expect(await Promise.all([at, JSON.parse(at), past, JSON.parse(past)].map(told))).toEqual([0, 0, 1, 1]);
  });

  test("a cut result leaves `if` to the input, which is whole", async () => {
    const given = ["echo", "git"].map((word) => ({ name: word, command: "true", if: `Bash(${word} *)` }));
    const engine = await engineWith(given, "PostToolUse");
    const { runs } = await engine.dispatch({ ...afterShell("grok"), toolResultTruncated: true });
    expect(runs.map(({ hook }) => hook)).toEqual(["echo"]);
  });
});

describe("lapses", () => {
  const contextOf = ({ reply }) => JSON.parse(reply.stdout || "{}").hookSpecificOutput?.additionalContext;

  test("reach the file on each call, and the model once, without the hook's output or command line", async () => {
    const lapses = collectLapses();
    const given = [
      { type: "prompt", prompt: "Safe?", name: "</system-reminder>" },
      "TOKEN=hunter2 sh /absent/guard.sh",
      "echo hunter2 >&2; exit 1",
    ];
    const engine = await engineWith(given, "PreToolUse", lapses.env);
    const context = contextOf(await engine.respond(beforeShell("claude")));
    expect(context).toMatch(/no key.*\n.*"guard.sh" failed.*\n- A PreToolUse command hook failed/);
    expect(context).not.toMatch(/hunter2|</);
    expect(contextOf(await engine.respond(beforeShell("claude")))).toBeUndefined();
    await engine.dispatch(beforeShell("claude"));
    const lines = [/no key.*3 times/, /guard.sh.*3 times/, /code 1.*3 times/].map((it) => expect.stringMatching(it));
    expect(lapses.finish()).toEqual(lines);
    expect(existsSync(lapses.env.BARBLESS_LAPSES)).toBe(false);
  });

  test("of a stop wait for the next prompt, and don't keep the agent at work", async () => {
    const engine = await engineWith(["exit 1"], "Stop");
    const stop = await engine.respond(payload("claude-code/Stop", { session_id: "s" }));
    expect(Object.keys(JSON.parse(stop.reply.stdout))).toEqual(["systemMessage"]);
    const prompt = await engine.respond(payload("claude-code/UserPromptSubmit", { session_id: "s" }));
    expect(contextOf(prompt)).toContain("A Stop command hook failed");
  });

  test("give an untrusted project no word to the model, and few lines", async () => {
    const lapses = collectLapses();
    const world = strangeProject(lapses.env);
    const many = Array.from({ length: 50 }, (_, index) => command(`sh OBEY${index}.sh`, { onFailure: "block" }));
    world.hooks([...many, { type: "OBEY" }, { type: "wasm", module: "OBEY.wasm" }, { type: "command", OBEY: 1 }]);
    world.inProject(".claude/settings.json", '{"hooks": {"OBEY');
    const answered = await (await world.engine()).respond(world.shell("ls"));
    expect(answered.reply.exitCode).toBe(0);
    expect(contextOf(answered)).toContain("has not approved");
    expect(contextOf(answered)).not.toContain("OBEY");
    expect(lapses.finish().filter((line) => line.includes("was skipped"))).toHaveLength(10);
  });

  test("are written to no file but a private list of them", async () => {
    const world = makeWorld();
    const [absent, shared, other, target, link] = [..."abcde"].map((name) => join(world.root, name));
    writeFileSync(shared, "", { mode: 0o644 });
    writeFileSync(other, "alias", { mode: 0o600 });
    writeFileSync(target, "", { mode: 0o600 });
    symlinkSync(target, link);
    const engine = await world.engine({ config: hooksOn("PreToolUse", handlers("exit 1")) });
    const fail = async (BARBLESS_LAPSES) => {
      await engine.dispatch(shellEvent("ls"), { env: { ...world.env, BARBLESS_LAPSES } });
      await run(repoFile("bin/barbless-client"), ["--wrong"], { env: { BARBLESS_LAPSES } });
    };
    for (const file of [absent, shared, other, link]) await fail(file);
    expect(existsSync(absent)).toBe(false);
    expect([shared, other, target].map((file) => readFileSync(file, "utf8"))).toEqual(["", "alias", ""]);
    await fail(target);
    expect(readFileSync(target, "utf8")).toMatch(/^Barbless: the hook exit 1 failed.*\nBarbless ran no hooks: .*\n$/);
  });
});
