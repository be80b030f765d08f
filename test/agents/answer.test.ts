import { describe, expect, test } from "vitest";
import { answer, readReply, toolResultOf } from "../../src/agents/index.js";
import { payload } from "../support/world.js";
import { afterShell, beforeShell, decided, KINDRED, PROMPT, read, STOP, specific, toolEvent } from "./events.js";

const outcomeOf = (fields) => ({
  decision: "pass",
  runs: [],
  ...fields,
  context: fields.context ?? [],
  messages: fields.messages ?? [],
});

function answered(event, fields) {
  const { exitCode, stdout, stderr } = answer(read(event), outcomeOf(fields));
  return { exitCode, output: stdout ? JSON.parse(stdout) : undefined, stderr };
}

/** What the caller makes of the answer by its own rules, with no leniency. */
function understood(agent, event, fields) {
  const { status, verdict, warnings } = readReply(agent, answer(read(event), outcomeOf(fields)), read(event));
  expect([status, warnings]).toEqual(["ok", undefined]);
  return verdict;
}

const deny = { decision: "deny", reason: "No." };

describe.each(KINDRED)("%s", (agent) => {
  test("hears nothing when there is no opinion", () => {
    for (const event of [beforeShell(agent), afterShell(agent), payload(STOP[agent])]) {
      expect(answered(event, {})).toEqual({ exitCode: 0, output: undefined, stderr: "" });
    }
  });

  test.each([
    ["a tool", beforeShell(agent)],
    ["a prompt", payload(PROMPT[agent])],
    ["a stop", payload(STOP[agent])],
  ])("understands the deny of %s, with or without a message", (_, event) => {
    expect(answered(event, deny)).toMatchObject({ exitCode: 2, stderr: "No.\n" });
    expect(understood(agent, event, deny)).toMatchObject(deny);
    expect(understood(agent, event, { ...deny, messages: ["hi"] })).toMatchObject(deny);
    expect(answered(event, { ...deny, messages: ["a", "b"] }).output.systemMessage).toBe("a\nb");
    expect(answered(event, { decision: "deny", reason: " " }).stderr).toBe("Blocked by a hook.\n");
  });

  test("understands a rewrite", () => {
    const updatedInput = { command: "pwd" };
    expect(understood(agent, beforeShell(agent), { updatedInput })).toEqual({ decision: "pass", updatedInput });
  });

  test("gets feedback beside a tool's result, not in its place", () => {
    const verdict = understood(agent, afterShell(agent), { ...deny, context: ["more"] });
    const replaces = agent === "codex" || agent === "gemini";
    expect(verdict).toEqual(replaces ? { decision: "pass", context: ["No.\nmore"] } : { ...deny, context: ["more"] });
  });

  test("is never kept at work by context alone", () => {
    expect(answered(payload(STOP[agent]), { context: ["fyi"] })).toMatchObject({
      exitCode: 0,
      output: { systemMessage: "fyi" },
    });
  });

  test("refuses a prompt that a hook would ask about", () => {
    expect(understood(agent, payload(PROMPT[agent]), { decision: "ask", reason: "No." })).toMatchObject(deny);
  });

  test("gets exit 2 for nothing but a deny", () => {
    const failure = { messages: ["Barbless: the hook x failed."], context: ["c"] };
    for (const event of [beforeShell(agent), afterShell(agent), payload(STOP[agent]), "not JSON"]) {
      for (const decision of ["pass", "allow"]) expect(answered(event, { ...failure, decision }).exitCode).toBe(0);
    }
  });
});

test("only Claude Code is told to skip its prompt", () => {
  const outputs = KINDRED.map((agent) => answered(beforeShell(agent), { decision: "allow", reason: "json" }).output);
  expect(outputs).toEqual([decided("allow"), undefined, undefined, undefined]);
});

test("Codex, which would run the tool on an ask, gets a deny", () => {
  const decisions = KINDRED.map((agent) => understood(agent, beforeShell(agent), { decision: "ask", reason: "Sure?" }));
  expect(decisions.map(({ decision }) => decision)).toEqual(["ask", "ask", "deny", "ask"]);
  expect(decisions[2].reason).toMatch(/^Sure\?\n.*Codex can't ask/);
});

test("Grok gets a deny in both of its forms", () => {
  const { output } = answered(beforeShell("grok"), { decision: "deny", reason: "json" });
  expect(output).toEqual({ decision: "deny", reason: "json", ...decided("deny") });
});

test("a halt before a tool is a deny where the agent can't halt", () => {
  const outputs = KINDRED.map((agent) => answered(beforeShell(agent), { halt: "Enough." }));
  const halted = { exitCode: 0, output: { continue: false, stopReason: "Enough." } };
  const denied = { exitCode: 2, stderr: "Enough.\n" };
  expect(outputs).toMatchObject([halted, denied, { ...denied, output: undefined }, halted]);
});

test("a permission request is answered in JSON, and Codex never approves an input that it can't rewrite", () => {
  const decision = (fields) => specific({ decision: fields }, "PermissionRequest");
  const rewrite = { decision: "allow", updatedInput: { command: "pwd" } };
  const [claude, codex] = ["claude-code", "codex"].map((folder) => payload(`${folder}/PermissionRequest-Bash`));
  for (const event of [claude, codex]) {
    expect(answered(event, deny)).toMatchObject({
      exitCode: 0,
      output: decision({ behavior: "deny", message: "No." }),
    });
    expect(answered(event, { decision: "allow" }).output).toEqual(decision({ behavior: "allow" }));
    expect(answered(event, { decision: "ask" }).output).toBeUndefined();
  }
  expect(answered(claude, rewrite).output).toEqual(decision({ behavior: "allow", updatedInput: { command: "pwd" } }));
  expect(answered(codex, rewrite).output).toEqual({ systemMessage: expect.stringContaining("original input") });
});

test("a deny of what can't be blocked becomes a message", () => {
  for (const fixture of [
    "claude-code/SessionStart",
    "grok/Notification",
    "codex/SessionEnd",
    "gemini-cli/PreCompress",
  ]) {
    expect(answered(payload(fixture), deny)).toEqual({ exitCode: 0, output: { systemMessage: "No." }, stderr: "" });
  }
});

test("an unreadable event is denied in the one form that all agents take", () => {
  expect(answered("", deny)).toEqual({ exitCode: 2, output: undefined, stderr: "No.\n" });
});

describe("fields that only one agent knows", () => {
  const through = (dialect, event, output) => {
    const stdout = typeof output === "string" ? output : JSON.stringify(output);
    const { verdict } = readReply(dialect, { exitCode: 0, stdout, stderr: "" }, read(event));
    return answer(read(event), outcomeOf(verdict)).stdout;
  };
  const shellOutput = { stdout: "x", stderr: "", interrupted: false, isImage: false };
  const permission = { decision: { behavior: "allow", updatedPermissions: [{ type: "setMode", mode: "plan" }] } };

  test.each([
    ["claude", afterShell("claude"), specific({ updatedToolOutput: shellOutput }, "PostToolUse")],
    ["claude", beforeShell("claude"), { terminalSequence: "\u0007", ...specific({ permissionDecision: "defer" }) }],
    ["claude", payload("claude-code/PermissionRequest-Bash"), specific(permission, "PermissionRequest")],
    ["claude", payload("claude-code/SessionStart"), specific({ watchPaths: ["/a"] }, "SessionStart")],
    [
      "grok",
      toolEvent("grok", "db__query", {}, afterShell("grok")),
      specific({ updatedMCPToolOutput: "x" }, "PostToolUse"),
    ],
    [
      "gemini",
      payload("gemini-cli/BeforeToolSelection"),
      specific({ toolConfig: { mode: "NONE" } }, "BeforeToolSelection"),
    ],
    ["gemini", afterShell("gemini"), { decision: "deny", reason: "Hidden." }],
  ])("reach %s as its hook wrote them", (agent, event, output) => {
    expect(JSON.parse(through(agent, event, output))).toEqual(output);
  });

  test.each(["grok", "codex", "gemini"])("don't reach %s, and the user hears so", (agent) => {
    const output = JSON.parse(through("claude", beforeShell(agent), specific({ permissionDecision: "defer" })));
    expect(output).toEqual({
      systemMessage: expect.stringMatching(/set permissionDecision, for which .* has no place/),
    });
  });

  test("include the path of a new worktree", () => {
    expect(through("claude", { hook_event_name: "WorktreeCreate", name: "a" }, "/trees/a\n")).toBe("/trees/a\n");
  });
});

describe("a part that the caller has no place for", () => {
  const replacing = (updatedToolOutput) => ({ native: { claude: { updatedToolOutput } } });
  const afterWrite = payload("grok/PostToolUse-write");

  test.each([
    ["a new result of an unknown shape", afterWrite, replacing("x"), "the model got the original"],
    ["a new result of a failed tool", payload("claude-code/PostToolUseFailure-Bash"), replacing("x"), "the original"],
    [
      "an MCP result for a shell",
      afterShell("claude"),
      { native: { claude: { updatedMCPToolOutput: "x" } } },
      "original",
    ],
    ["context", payload("claude-code/PreCompact"), { context: ["Mind this."] }, "no context on PreCompact.*Mind this"],
    ["a halt", payload("grok/SessionStart"), { halt: "Enough." }, "may go on all the same: Enough"],
    ["the reason of an ask", payload("codex/PermissionRequest-Bash"), { decision: "ask", reason: "Sure?" }, "Sure"],
  ])("is told: %s", (_, event, fields, words) => {
    expect(answered(event, fields).output.systemMessage).toMatch(new RegExp(words));
  });

  test.each(["codex", "gemini"])("under %s, a new result keeps another hook's feedback", (agent) => {
    const verdict = understood(agent, afterShell(agent), { ...deny, ...replacing({ stdout: "Clean." }) });
    // Gemini CLI drops the context of a deny.
    const said = agent === "codex" ? [verdict.reason, ...verdict.context].join("\n") : verdict.reason;
    expect([verdict.decision, said]).toEqual(["deny", expect.stringMatching(/ran.*\nClean.\nNo.$/)]);
    const same = replacing(toolResultOf(read(afterShell(agent))).text);
    expect(answered(afterShell(agent), same)).toEqual({ exitCode: 0, stderr: "" });
  });

  test.each(KINDRED)("under %s, the deny of Codex's hook still hides the result", (agent) => {
    const { output, stderr } = answered(afterShell(agent), { ...deny, native: { codex: { replaceResult: true } } });
    if (agent === "codex" || agent === "gemini") expect(stderr).toBe("No.\n");
    else expect(JSON.stringify(output.hookSpecificOutput.updatedToolOutput)).toContain("withheld");
  });

  test("of a Grok hook's new result, the text that it meant for the model counts", () => {
    const updatedToolOutput = { type: "Bash", output: [...Buffer.from("secret")], output_for_prompt: "Clean." };
    const { output } = answered(afterShell("claude"), { native: { grok: { updatedToolOutput } } });
    expect(output.hookSpecificOutput.updatedToolOutput.stdout).toBe("Clean.");
  });

  test("Grok gets a long result cut, a long rewrite as a deny, and a denied call's context in the reason", () => {
    const long = "€".repeat(70_000);
    const { output } = answered(afterShell("grok"), replacing(long));
    expect(output.hookSpecificOutput.updatedToolOutput.output_for_prompt).toMatch(/^€{10000,20000}… \[cut/);
    const rewritten = answered(beforeShell("grok"), { updatedInput: { command: long } });
    expect(rewritten).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("smaller calls") });
    expect(answered(beforeShell("grok"), { ...deny, context: ["Mind this."] }).output.reason).toBe("No.\nMind this.");
  });
});
