import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answer, matchSubjects, payloadFor, toolResultOf, withToolInput } from "../../src/agents/index.js";
import { MAX_EVENT_BYTES } from "../../src/event/limits.js";
import { seeded } from "../support/fuzz.js";
import { payload, repoFile } from "../support/world.js";
import { afterShell, beforeShell, CWD, KINDRED, read, shellCall, toolEvent } from "./events.js";

const FOLDERS = { "claude-code": "claude", grok: "grok", codex: "codex", "gemini-cli": "gemini" };
const FIXTURES = Object.entries(FOLDERS).flatMap(([folder, agent]) =>
  readdirSync(repoFile(`test/fixtures/payloads/${folder}`))
    .filter((file) => !file.startsWith("_"))
    .map((file) => [`${folder}/${file.replace(".json", "")}`, agent]),
);
const RENAMED = {
  BeforeTool: "PreToolUse",
  AfterTool: "PostToolUse",
  BeforeAgent: "UserPromptSubmit",
  AfterAgent: "Stop",
  PreCompress: "PreCompact",
};
const NOTES = `${CWD}/notes.txt`;
const shell = { kind: "shell", command: expect.stringMatching(/^(echo|ls|touch) /) };
const created = { kind: "edit", changes: [{ kind: "create", path: NOTES, newText: "one\n" }] };
const updated = { kind: "edit", changes: [{ kind: "update", path: NOTES, oldText: "one", newText: "two" }] };
const ACTIONS: [RegExp, object][] = [
  [/-(Bash|run_terminal_command|run_shell_command)/, shell],
  [/-(Write|write|write_file|apply_patch)$/, created],
  [/-(Edit|search_replace|replace|apply_patch-update)$/, updated],
  [/-NotebookEdit/, { kind: "edit", changes: [{ kind: "update", path: `${CWD}/demo.ipynb`, newText: "x = 2" }] }],
  [/-read_file-failed/, { kind: "read", path: `${CWD}/missing.txt` }],
  [/-(Read|read_file)$/, { kind: "read", path: NOTES }],
  [/-grep/i, { kind: "search", pattern: "two" }],
  [/-Glob/, { kind: "listFiles", pattern: "*.txt" }],
  [/-list_dir/, { kind: "listFiles", pattern: "*", path: CWD }],
  [/-(Agent|spawn_subagent)/, { kind: "subagent", prompt: "SUBAGENT-TASK: say done" }],
  [/-mcp__/, { kind: "mcp", server: "demo", tool: "echo" }],
  [/-Task/, { kind: "other" }],
];

describe.each(FIXTURES)("%s", (fixture, agent) => {
  const sent = payload(fixture);
  const text = JSON.stringify(sent, null, 1);
  const received = read(text);

  test("is read whole, from text, bytes or an object", () => {
    const ownName = fixture.split(/[/]/)[1].split("-")[0];
    expect(received.name).toBe(RENAMED[ownName] ?? ownName);
    expect(received.incomplete).toBeUndefined();
    expect(received.event.session).toMatchObject({ agent, id: sent.session_id, cwd: sent.cwd });
    const action = ACTIONS.find(([pattern]) => pattern.test(fixture))?.[1];
    expect(received.event.tool).toEqual(action && expect.objectContaining(action));
    expect(read(sent).event).toEqual(received.event);
    expect(read(Buffer.from(`\uFEFF${text}\r\n`)).event).toEqual(received.event);
    expect(payloadFor(agent, received)).toBe(text);
  });

  test.each(KINDRED.filter((other) => other !== agent))("means the same in the words of %s", (other) => {
    const translated = read(payloadFor(other, received), other);
    const meaning = ({ event: { session, tool, ...occurrence } }) => ({
      occurrence,
      session: [session.id, session.cwd, session.subagent?.agentType],
      action: tool && { ...tool, name: undefined, input: undefined },
    });
    expect(translated.incomplete).toBeUndefined();
    const expected = structuredClone(meaning(received));
    // Where the other agent's form requires a field, it gets a neutral value.
    if (/Glob/.test(fixture) && other === "grok") expected.action.path = CWD;
    if (/Stop-shutdown/.test(fixture) && other === "gemini") expected.occurrence.lastMessage = "";
    if (/Notebook/.test(fixture) && other !== "codex") expected.action.changes[0].kind = "create";
    expect(meaning(translated)).toEqual(expected);
  });
});

test.each([
  ["grok/SessionStart", { kind: "sessionStart", source: "startup" }],
  ["grok/Notification", { notificationType: "permission_prompt", message: "Tool permission requested" }],
  ["grok/SubagentStop", { subagent: { agentType: "general-purpose" }, alreadyContinued: false, lastMessage: "done" }],
  ["grok/UserPromptSubmit-subagent", { session: { subagent: { agentType: "general-purpose" } } }],
  ["gemini-cli/AfterAgent", { kind: "stop", lastMessage: "done" }],
  ["gemini-cli/BeforeAgent", { kind: "userPromptSubmit", prompt: "Do the task." }],
  ["gemini-cli/PreCompress", { kind: "preCompact", trigger: "auto" }],
  ["claude-code/PostToolUseFailure-Bash", { error: expect.stringContaining("missing-file"), interrupted: false }],
  ["claude-code/PostCompact", { kind: "other", name: "PostCompact" }],
])("%s has its fields", (fixture, event) => {
  expect(read(payload(fixture)).event).toMatchObject(event);
});

test("Grok's flag for a continued turn is read, and reaches a Claude Code hook", () => {
  const received = read(payload("grok/Stop", { stopHookActive: true }));
  expect(received.event.alreadyContinued).toBe(true);
  expect(JSON.parse(payloadFor("claude", received)).stop_hook_active).toBe(true);
});

test.each([
  ["claude-code/PostToolUse-Bash", { text: "hello" }],
  ["claude-code/PostToolUse-Read", { text: "one\n" }],
  ["claude-code/PostToolUse-Glob", { text: "src/a.txt\nnotes.txt" }],
  ["claude-code/PostToolUse-Agent", { text: "done" }],
  ["claude-code/PostToolUse-mcp__demo__echo", { text: "hello" }],
  ["claude-code/PostToolUseFailure-Bash", { text: expect.stringContaining("ls: cannot"), exitCode: 2 }],
  ["grok/PostToolUse-run_terminal_command", { text: "hello\n", exitCode: 0 }],
  ["grok/PostToolUse-run_terminal_command-failed", { text: expect.stringMatching(/^ls: cannot/), exitCode: 2 }],
  ["grok/PostToolUse-read_file", { text: "one\n" }],
  ["grok/PostToolUse-read_file-failed", { text: expect.stringContaining("does not exist") }],
  ["grok/PostToolUse-grep", { text: expect.stringContaining("1:two") }],
  ["grok/PostToolUse-spawn_subagent", { text: "done" }],
  ["codex/PostToolUse-Bash", { text: "hello\n" }],
  ["codex/PostToolUse-apply_patch", { text: expect.stringContaining("Success"), exitCode: 0 }],
  ["gemini-cli/AfterTool-run_shell_command", { text: "hello" }],
  ["gemini-cli/AfterTool-read_file", { text: "one\n" }],
  ["claude-code/PreToolUse-Bash", undefined],
])("the result of %s", (fixture, result) => {
  expect(toolResultOf(read(payload(fixture)))).toEqual(result);
});

test.each(KINDRED)("receiving from %s leaves the tool's response untouched", (agent) => {
  const response = new Proxy({}, new Proxy({}, { get: () => expect.fail("the response was looked into") }));
  const received = read({
    ...afterShell(agent),
    tool_response: response,
    ...(agent === "grok" && { toolResult: response }),
  });
  expect([received.name, received.incomplete]).toEqual(["PostToolUse", undefined]);
});

describe("the caller", () => {
  test("is Grok although the command says claude, since Grok runs Claude Code's settings", () => {
    expect(read(beforeShell("grok"), "claude").event.session.agent).toBe("grok");
  });

  test("is the named one where the event doesn't show it", () => {
    const event = { hook_event_name: "SessionStart", source: "startup" };
    expect(read(event).event.session).toEqual({ agent: "claude", id: "", cwd: "/fallback" });
    expect(read(event, "codex").event.session.agent).toBe("codex");
  });

  test("is Grok for the short event of the published guide", () => {
    const received = read({ hookEventName: "PreToolUse", toolName: "Bash", toolInput: { command: "ls" } });
    expect(received.event).toMatchObject({ session: { agent: "grok" }, tool: { kind: "shell", command: "ls" } });
    expect(matchSubjects("grok", received)).toEqual(["Bash", "run_terminal_command"]);
  });
});

describe("an event that can't be judged", () => {
  test.each([
    ["", /is empty/],
    [" \r\n", /is empty/],
    ['{"token": "secret', /^The event is not valid JSON[^"]*$/],
    ["[]", /not a JSON object/],
    [null, /not a JSON object/],
    [{}, /no hook_event_name/],
    [{ kind: "preToolUse", tool: { kind: "shell" } }, /tool\.command/],
    [{ kind: "nonsense" }, /kind/],
  ])("%j has no name, and says why", (event, why) => {
    expect(read(event)).toMatchObject({ name: "", incomplete: expect.stringMatching(why) });
  });

  test("the limit counts bytes, and holds for an object too", () => {
    const text = (command) => JSON.stringify(shellCall("claude", command));
    const room = MAX_EVENT_BYTES - text("").length;
    expect(read(text("x".repeat(room))).incomplete).toBeUndefined();
    expect(read(Buffer.from(text("x".repeat(room + 1))))).toMatchObject({ name: "", incomplete: /16 MiB/ });
    expect(read(text("€".repeat(room / 2))).incomplete).toMatch(/16 MiB/);
    expect(read(shellCall("claude", "x".repeat(MAX_EVENT_BYTES + 1))).incomplete).toMatch(/16 MiB/);
  });

  test("one that Grok cut short keeps the names that matchers need", () => {
    const cut = { ...toolEvent("grok", "write", '{"file_path":"a","cont [truncated]'), toolInputTruncated: true };
    expect(read(cut).incomplete).toMatch(/input short at 128 KiB/);
    expect(matchSubjects("claude", read(cut))).toContain("Write");
    expect(read({ ...afterShell("grok"), toolResultTruncated: true }).incomplete).toMatch(/result short/);
  });

  test.each([
    ["Bash", { script: "rm -rf /" }],
    ["Bash", { command: { line: "rm -rf /" } }],
    ["Bash", "rm -rf /"],
    ["Bash", ["rm", "-rf", "/"]],
    ["Write", { name: ".env", content: "x" }],
    ["Read", { file_path: [".env"] }],
    ["WebFetch", { address: "https://example.com" }],
    ["apply_patch", { command: "diff --git a/x b/x" }],
    ["", { command: "ls" }],
  ])("%s with %j is not passed off as harmless", (name, input) => {
    expect(read(toolEvent("claude", name, input))).toMatchObject({
      name: "PreToolUse",
      incomplete: expect.any(String),
    });
  });

  test("no value in any field makes a dialect throw", () => {
    const keys = [...Object.keys({ ...afterShell("grok"), ...payload("grok/SubagentStop") }), "source", "mcp_context"];
    const damage = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
    const check = ([fixture], fields) => {
      const received = read(JSON.stringify(payload(fixture, fields)));
      expect(Boolean(received.name || received.incomplete)).toBe(true);
      expect(received.incomplete ?? "").not.toMatch(/could not be read/);
      for (const agent of KINDRED) {
        JSON.parse(payloadFor(agent, received));
        matchSubjects(agent, received);
      }
      expect(answer(received, { decision: "pass", context: [], messages: [], runs: [] }).exitCode).toBe(0);
    };
    fc.assert(fc.property(fc.constantFrom(...FIXTURES), damage, check), seeded(1500));
  });
});

const changed = (...changes) => ({ kind: "edit", changes });
const update = (oldText, newText) => ({ kind: "update", path: `${CWD}/a`, oldText, newText });

test.each([
  ["claude", "Bash", { command: ["rm", "-rf", "it's here"] }, { command: "rm -rf 'it'\\''s here'" }],
  ["claude", "Bash", '{"command":"ls"}', { kind: "shell", command: "ls" }],
  ["claude", "PowerShell", { command: "dir" }, { kind: "shell", command: "dir" }],
  ["claude", "Monitor", { command: "tail -f log" }, { kind: "shell", command: "tail -f log" }],
  ["grok", "monitor", { command: "tail -f log" }, { kind: "shell", command: "tail -f log" }],
  [
    "claude",
    "MultiEdit",
    { file_path: "a", edits: ["1", "2"].map((n) => ({ old_string: n, new_string: `${n}!` })) },
    changed(update("1", "1!"), update("2", "2!")),
  ],
  ["claude", "NotebookEdit", { notebook_path: "a", edit_mode: "delete" }, changed(update(undefined, ""))],
  [
    "claude",
    "Write",
    { file_path: "x/../a", text: "secret" },
    changed({ kind: "create", path: `${CWD}/a`, newText: "secret" }),
  ],
  [
    "grok",
    "search_replace",
    { file_path: "a", old_string: "", new_string: "n" },
    changed({ kind: "create", path: `${CWD}/a`, newText: "n" }),
  ],
  [
    "grok",
    "hashline_edit",
    { file_path: "a", edits: [{ anchor: "1:ab", content: "secret" }] },
    changed(update(undefined, "1:ab\nsecret")),
  ],
  ["grok", "read_file", { target_file: "~/.ssh/id" }, { path: `${homedir()}/.ssh/id` }],
  [
    "grok",
    "db__query",
    { tool_name: "db__query", tool_input: { sql: "x" } },
    { kind: "mcp", server: "db", tool: "query", input: { sql: "x" } },
  ],
  [
    "codex",
    "spawn_agent",
    { message: "Go", agent_type: "explorer" },
    { kind: "subagent", prompt: "Go", agentType: "explorer" },
  ],
  [
    "gemini",
    "web_fetch",
    { prompt: "Sum up https://example.com/a please" },
    { kind: "fetch", url: "https://example.com/a" },
  ],
  ["gemini", "grep_search", { pattern: "x", dir_path: "src" }, { kind: "search", pattern: "x", path: `${CWD}/src` }],
  ["gemini", "google_web_search", { query: "q" }, { kind: "webSearch", query: "q" }],
  ["claude", "constructor", { a: 1 }, { kind: "other" }],
])("%s's %s with %j", (agent, name, input, action) => {
  const { event, incomplete } = read(toolEvent(agent, name, input));
  expect(event.tool).toEqual(expect.objectContaining(action));
  expect(incomplete).toBeUndefined();
});

test("Gemini CLI's MCP context tells where a server's name ends", () => {
  const mcp_context = { server_name: "my_db", tool_name: "query" };
  const received = read({ ...toolEvent("gemini", "mcp_my_db_query", {}), mcp_context });
  expect(matchSubjects("claude", received)).toContain("mcp__my_db__query");
});

test.each(KINDRED)("another input under %s shows in the event and in the payload", (agent) => {
  const original = read(JSON.stringify(beforeShell(agent)));
  const received = withToolInput(original, { command: "pwd" });
  expect(received.event.tool.command).toBe("pwd");
  expect(payloadFor(agent, received)).not.toContain("echo hello");
  expect(original.event.tool.command).toBe("echo hello");
});

describe("a typed event", () => {
  test("needs no session, and gives classic hooks their own agent's JSON", () => {
    const received = read({ kind: "preToolUse", tool: { kind: "shell", command: "ls" } });
    expect(received.event).toEqual({
      kind: "preToolUse",
      tool: { kind: "shell", command: "ls", name: "Bash", input: { command: "ls" } },
      session: { agent: "claude", id: "", cwd: "/fallback" },
    });
    expect(JSON.parse(payloadFor("claude", received))).toMatchObject({
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
    });
    expect(JSON.parse(payloadFor("grok", received))).toMatchObject({ toolInput: { command: "ls" } });
  });

  test("may name a tool of the embedder's own, also through a rewrite", () => {
    const received = read({
      kind: "preToolUse",
      tool: { kind: "shell", command: "ls", name: "sh", input: { tty: true } },
    });
    expect(matchSubjects("claude", received)).toEqual(["sh", "Bash"]);
    expect(JSON.parse(payloadFor("claude", received)).tool_input).toEqual({ tty: true, command: "ls" });
    expect(withToolInput(received, { command: "pwd" }).event.tool).toMatchObject({
      kind: "shell",
      name: "sh",
      command: "pwd",
    });
  });

  test("gets absolute paths and carries a result, and the embedder's object stays as it was", () => {
    const changes = [{ kind: "create", path: "a", newText: "x" }];
    const session = { cwd: "/work", agent: "gemini" };
    const received = read({ kind: "postToolUse", tool: { kind: "edit", changes }, result: { text: "done" }, session });
    expect(received.event.tool).toMatchObject({ name: "write_file", input: { file_path: "/work/a", content: "x" } });
    expect(toolResultOf(received)).toEqual({ text: "done" });
    expect(changes[0].path).toBe("a");
  });

  test.each(FIXTURES)("made from %s reads as itself", (fixture) => {
    const { event, name } = read(payload(fixture));
    expect(read(event)).toMatchObject({ event, name });
  });
});
