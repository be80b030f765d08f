import { describe, expect, test } from "vitest";
import { answer, payloadFor, readReply } from "../../src/agents/index.js";
import { payload } from "../support/world.js";
import {
  afterShell,
  beforeShell,
  CWD,
  decided,
  editCall,
  KINDRED,
  PROMPT,
  read,
  STOP,
  specific,
  toolEvent,
} from "./events.js";

function reply(dialect, event, exitCode: number, stdout: unknown = "", stderr = "") {
  const text = typeof stdout === "string" ? stdout : JSON.stringify(stdout);
  return readReply(dialect, { exitCode, stdout: text, stderr }, read(event));
}

/** Such as "deny: why", with "!" if the user is warned. */
function summary({ status, verdict, warnings }) {
  if (status !== "ok") return status;
  const reason = verdict.reason && verdict.decision !== "allow" ? `: ${verdict.reason}` : "";
  return `${verdict.decision}${reason}${warnings?.length ? "!" : ""}`;
}

const own = (word) => (agent) => (agent === "gemini" ? { decision: word, reason: "json" } : decided(word));
const around =
  (head, tail, word = "deny", indent = 0) =>
  (agent) =>
    head + JSON.stringify(own(word)(agent), null, indent) + tail;
const all = (expected) => Array(4).fill(expected);

// The columns are Claude Code, Grok, Codex and Gemini CLI. A "!" is where the agent itself would run the tool.
describe.each([
  ["exit 0 and nothing", 0, "", "", all("pass")],
  ["exit 2 and stderr", 2, "", "err\n", all("deny: err")],
  ["exit 2 and nothing", 2, "", "", ["deny", "deny", "failed", "failed"]],
  ["exit 1 and stderr", 1, "", "err", all("failed")],
  ["exit 3 and stderr", 3, "", "err", ["failed", "failed", "failed", "deny: err"]],
  ["command not found", 127, "", "sh: 1: x: not found", all("failed")],
  ["a JSON deny", 0, own("deny"), "", all("deny: json")],
  ["Claude Code's deny", 0, decided("deny"), "", ["deny: json", "deny: json", "deny: json", "deny: json!"]],
  ["decision: block", 0, { decision: "block", reason: "json" }, "", all("deny: json")],
  [
    "decision: deny",
    0,
    { decision: "deny", reason: "json" },
    "",
    ["deny: json!", "deny: json", "deny: json!", "deny: json"],
  ],
  [
    "action: deny",
    0,
    { action: "deny", reason: "json" },
    "",
    ["deny: json!", "deny: json", "deny: json!", "deny: json!"],
  ],
  ["action: allow", 0, { action: "allow" }, "", all("pass")],
  ["decision: allow", 0, { decision: "allow" }, "", ["failed", "pass", "failed", "pass"]],
  ["decision: approve", 0, { decision: "approve" }, "", ["allow", "pass", "failed", "pass"]],
  ["an unknown decision", 0, decided("maybe"), "", ["failed", "failed", "failed", "pass"]],
  [
    "a deny without hookEventName",
    0,
    { hookSpecificOutput: { permissionDecision: "deny" } },
    "",
    ["deny!", "deny", "deny!", "deny!"],
  ],
  [
    "an allow without hookEventName",
    0,
    { hookSpecificOutput: { permissionDecision: "allow" } },
    "",
    ["failed", "pass", "failed", "pass"],
  ],
  ["a deny and an unknown key", 0, (agent) => ({ ...own("deny")(agent), extra: 1 }), "", all("deny: json")],
  ["a JSON ask", 0, own("ask"), "", ["ask: json", "ask: json", "ask: json!", "ask: json"]],
  ["a JSON allow", 0, own("allow"), "", ["allow", "pass", "pass", "pass"]],
  ["noise before a deny", 0, around("hi {x}\n", ""), "", all("deny: json!")],
  ["noise after a deny", 0, around("", "\nbye"), "", all("deny: json!")],
  ["noise on the line of a deny", 0, around("hi ", ""), "", all("deny: json!")],
  ["JSON logs around an indented deny", 0, around('{"log":1}\n', '\n{"log":2}', "deny", 2), "", all("deny: json!")],
  ["noise before an allow", 0, around("hi\n", "", "allow"), "", all("pass!")],
  ["broken JSON", 0, '{"decision": "block", "reason": "a "quote""}', "", all("failed")],
  ["exit 2, stderr and an allow", 2, own("allow"), "err", ["deny: err", "deny: err", "deny: err", "pass"]],
  ["exit 2, stderr and a deny", 2, own("deny"), "err", ["deny: json", "deny: json", "deny: err", "deny: json"]],
  ["exit 1 and a deny", 1, own("deny"), "", ["deny: json", "deny: json", "deny: json!", "deny: json"]],
  ["permissionDecision at the top level", 0, { permissionDecision: "deny" }, "", all("failed")],
  ["an allow at the top level", 0, { permissionDecision: "allow" }, "", all("pass!")],
])("%s", (_, exitCode, stdout, stderr, expected) => {
  test.each(KINDRED)("from a hook of %s means the same under every caller", (dialect) => {
    const output = typeof stdout === "function" ? stdout(dialect) : stdout;
    const results = KINDRED.map((caller) => summary(reply(dialect, beforeShell(caller), exitCode, output, stderr)));
    expect(results).toEqual(all(expected[KINDRED.indexOf(dialect)]));
  });
});

test("a misplaced decision is answered with the right shape", () => {
  const { detail } = reply("claude", beforeShell("claude"), 0, { permissionDecision: "deny" });
  expect(detail).toContain('{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"');
});

test("continue: false before a tool halts where the hook's agent would", () => {
  const halt = { continue: false, stopReason: "enough" };
  const verdict = (dialect, more = {}) => reply(dialect, beforeShell("claude"), 0, { ...halt, ...more }).verdict;
  expect(verdict("claude")).toEqual({ decision: "pass", halt: "enough" });
  expect(verdict("claude", decided("deny"))).toEqual({ decision: "deny", reason: "json", halt: "enough" });
  expect(verdict("grok")).toEqual({ decision: "pass" });
  expect(verdict("grok", decided("deny"))).toEqual({ decision: "deny", reason: "json" });
  expect(verdict("codex")).toBeUndefined();
  expect(verdict("gemini")).toEqual({ decision: "deny", reason: "enough", halt: "enough" });
});

describe.each(KINDRED)("a hook of %s", (dialect) => {
  test.each([
    ["a stop", payload(STOP[dialect])],
    ["a prompt", payload(PROMPT[dialect])],
    ["a tool's result", afterShell(dialect)],
  ])("blocks %s by exit code or by JSON", (_, event) => {
    expect(summary(reply(dialect, event, 2, "", "one\ntwo"))).toBe("deny: one\ntwo");
    expect(summary(reply(dialect, event, 0, { decision: "block", reason: "json" }))).toBe("deny: json");
  });

  test("adds context and a message", () => {
    const output = { systemMessage: "user", ...specific({ additionalContext: "model" }, "PostToolUse") };
    expect(reply(dialect, afterShell(dialect), 0, output).verdict).toEqual({
      decision: "pass",
      context: ["model"],
      messages: ["user"],
    });
  });

  test("adds plain stdout as context only where its agent does", () => {
    const context = (event) => reply(dialect, event, 0, "note\n").verdict.context;
    const expected = dialect === "claude" || dialect === "codex" ? ["note"] : undefined;
    expect(context(payload("grok/SessionStart"))).toEqual(expected);
    expect(context(payload(PROMPT.claude))).toEqual(expected);
    expect(context(beforeShell(dialect))).toBeUndefined();
  });

  test("can't block the start of a session, and the user hears it", () => {
    const { verdict } = reply(dialect, payload("claude-code/SessionStart"), 2, "", "no");
    expect(verdict).toEqual({ decision: "pass", messages: ["no"] });
  });
});

test("context on a stop keeps the agent at work, so it is a deny that the loop cap can count", () => {
  const output = specific({ additionalContext: "more" }, "Stop");
  for (const dialect of ["claude", "grok"])
    expect(summary(reply(dialect, payload(STOP.codex), 0, output))).toBe("deny: more");
});

test("on Grok's stop, JSON outranks the exit code; elsewhere a non-zero exit drops a rewrite", () => {
  expect(summary(reply("grok", payload(STOP.grok), 2, {}, "err"))).toBe("pass");
  expect(reply("grok", beforeShell("grok"), 1, specific({ updatedInput: { command: "x" } })).verdict).toBeUndefined();
});

test("a permission request is decided by JSON alone", () => {
  const event = payload("claude-code/PermissionRequest-Bash");
  const decision = (fields) => specific({ decision: fields }, "PermissionRequest");
  expect(summary(reply("claude", event, 0, decision({ behavior: "allow" })))).toBe("allow");
  expect(summary(reply("claude", event, 0, decision({ behavior: "deny", message: "no" })))).toBe("deny: no");
  expect(reply("claude", event, 2, "", "no")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("behavior"),
  });
  expect(summary(reply("codex", event, 0, decision({ behavior: "allow", updatedInput: {} })))).toBe("deny");
});

describe("a rewrite", () => {
  /** A hook of `dialect` changes the input that it was given. */
  function rewrite(dialect, event, change) {
    const input = change(JSON.parse(payloadFor(dialect, read(event))).tool_input);
    const output = dialect === "gemini" ? specific({ tool_input: input }) : decided("allow", { updatedInput: input });
    return reply(dialect, event, 0, output);
  }

  test.each(KINDRED.flatMap((dialect) => KINDRED.map((caller) => [dialect, caller])))(
    "of a command by a hook of %s reaches %s with the rest of its input",
    (dialect, caller) => {
      const { verdict } = rewrite(dialect, beforeShell(caller), (input) => ({ ...input, command: "pwd" }));
      expect(verdict.updatedInput).toEqual({ ...beforeShell(caller).tool_input, command: "pwd" });
    },
  );

  test("replaces the input, but keeps what only the caller requires", () => {
    expect(rewrite("claude", beforeShell("claude"), () => ({ timeout: 1 })).verdict.updatedInput).toEqual({
      timeout: 1,
    });
    const { verdict } = rewrite("claude", beforeShell("grok"), () => ({ command: "pwd" }));
    expect(verdict.updatedInput).toEqual({ command: "pwd", description: "Run a command" });
  });

  test("gets the caller's keys", () => {
    const { verdict } = rewrite("claude", payload("grok/PreToolUse-read_file"), () => ({ file_path: "/b", limit: 5 }));
    expect(verdict.updatedInput).toEqual({ target_file: "/b", limit: 5 });
  });

  test.each(["claude", "grok"])("of MCP arguments by a hook of %s goes back into Grok's envelope", (dialect) => {
    const event = toolEvent("grok", "db__query", { tool_name: "db__query", tool_input: { sql: "all" } });
    const { verdict } = rewrite(dialect, event, (input) => JSON.parse(JSON.stringify(input).replace("all", "some")));
    expect(verdict.updatedInput).toEqual({ sql: "some" });
    const { stdout } = answer(read(event), { ...verdict, context: [], messages: [], runs: [] });
    expect(JSON.parse(stdout).hookSpecificOutput.updatedInput).toEqual({
      tool_name: "db__query",
      tool_input: { sql: "some" },
    });
  });

  test("of a new file becomes a patch", () => {
    const { verdict } = rewrite("claude", payload("codex/PreToolUse-apply_patch"), (input) => ({
      ...input,
      content: "two\n",
    }));
    expect(verdict.updatedInput.command).toBe(`*** Begin Patch\n*** Add File: ${CWD}/notes.txt\n+two\n*** End Patch\n`);
  });

  test("that the caller's tool can't carry is a failure, and its allow is void", () => {
    const result = rewrite("claude", editCall("codex", "a", "1", "2"), (input) => ({ ...input, new_string: "3" }));
    expect(result).toMatchObject({ status: "failed", verdict: { decision: "pass" } });
    expect(result.verdict.updatedInput).toBeUndefined();
  });

  test("that is no object is a failure, and its allow is void", () => {
    expect(rewrite("claude", beforeShell("claude"), () => "pwd")).toEqual({
      status: "failed",
      detail: expect.any(String),
    });
  });
});
