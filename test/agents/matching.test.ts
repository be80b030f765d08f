import { expect, test } from "vitest";
import { canonicalEventName, hasMatchField, matchSubjects } from "../../src/agents/index.js";
import { payload } from "../support/world.js";
import { patchCall, read, toolEvent } from "./events.js";

test.each([
  ["claude", "PreToolUse", "PreToolUse"],
  ["claude", "preToolUse", "preToolUse"],
  ["grok", "pre_tool_use", "PreToolUse"],
  ["grok", "sessionStart", "SessionStart"],
  ["grok", "beforeMCPExecution", "PreToolUse"],
  ["grok", "SubagentEnd", "SubagentStop"],
  ["gemini", "AfterAgent", "Stop"],
  ["gemini", "BeforeModel", "BeforeModel"],
])("%s's key %s is the event %s", (dialect, key, name) => {
  expect(canonicalEventName(dialect, key)).toBe(name);
});

test.each([
  ["claude", "Stop", false],
  ["claude", "Notification", true],
  ["grok", "user_prompt_submit", false],
  ["grok", "StopCancelled", true],
  ["gemini", "BeforeTool", true],
  ["codex", "UserPromptSubmit", false],
])("a matcher of %s on %s counts: %s", (dialect, name, counts) => {
  expect(hasMatchField(dialect, name)).toBe(counts);
});

test.each([
  ["claude", "claude-code/PreToolUse-NotebookEdit", ["NotebookEdit"]],
  ["claude", "claude-code/PreToolUse-Agent", ["Agent", "Task"]],
  ["claude", "grok/PreToolUse-search_replace", ["search_replace", "Edit"]],
  ["claude", "codex/PreToolUse-apply_patch", ["apply_patch", "Write"]],
  ["claude", "gemini-cli/BeforeTool-run_shell_command", ["run_shell_command", "Bash"]],
  ["claude", "grok/SessionStart", ["startup"]],
  ["claude", "grok/SubagentStart", ["general-purpose"]],
  ["claude", "grok/Stop", undefined],
  ["grok", "grok/PreToolUse-write", ["write", "Write"]],
  ["grok", "grok/PreToolUse-search_replace", ["search_replace", "Edit", "Write", "MultiEdit", "NotebookEdit"]],
  ["grok", "claude-code/PreToolUse-Bash", ["Bash", "run_terminal_command"]],
  ["grok", "claude-code/PreToolUse-mcp__demo__echo", ["mcp__demo__echo", "demo__echo"]],
  ["grok", "claude-code/SessionStart", ["startup", "new"]],
  ["grok", "grok/Notification", ["permission_prompt"]],
  ["codex", "codex/PreToolUse-apply_patch", ["apply_patch", "Edit", "Write"]],
  ["codex", "grok/PreToolUse-write", ["write", "apply_patch", "Edit", "Write"]],
  ["gemini", "gemini-cli/BeforeTool-run_shell_command", ["run_shell_command"]],
  ["gemini", "claude-code/PreToolUse-Edit", ["Edit", "replace"]],
])("a matcher of %s sees %s as %j", (dialect, fixture, subjects) => {
  expect(matchSubjects(dialect, read(payload(fixture)))).toEqual(subjects);
});

test("Grok's MCP tool has both spellings", () => {
  const received = read(toolEvent("grok", "db__query", {}));
  for (const dialect of ["claude", "grok"])
    expect(matchSubjects(dialect, received)).toEqual(["db__query", "mcp__db__query"]);
});

test("a patch that adds and updates is both a Write and an Edit", () => {
  const received = read(patchCall("*** Add File: a", "+1", "*** Update File: b", "+2"));
  expect(matchSubjects("claude", received)).toEqual(["apply_patch", "Write", "Edit"]);
});
