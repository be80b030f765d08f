import { receive } from "../../src/agents/index.js";
import { payload } from "../support/world.js";

/** The agents whose hooks speak a dialect of Claude Code's, with its exit codes. The contract suites cover all. */
export const KINDRED = ["claude", "grok", "codex", "gemini"] as const;

export const CWD = "/home/dev/project";
export const read = (event: unknown, agent?) => receive(event, { cwd: "/fallback", agent });

const BEFORE = {
  claude: "claude-code/PreToolUse-Bash",
  grok: "grok/PreToolUse-run_terminal_command",
  codex: "codex/PreToolUse-Bash",
  gemini: "gemini-cli/BeforeTool-run_shell_command",
};
const AFTER = {
  claude: "claude-code/PostToolUse-Bash",
  grok: "grok/PostToolUse-run_terminal_command",
  codex: "codex/PostToolUse-Bash",
  gemini: "gemini-cli/AfterTool-run_shell_command",
};
export const STOP = {
  claude: "claude-code/Stop",
  grok: "grok/Stop",
  codex: "codex/Stop",
  gemini: "gemini-cli/AfterAgent",
};
export const PROMPT = {
  claude: "claude-code/UserPromptSubmit",
  grok: "grok/UserPromptSubmit",
  codex: "codex/UserPromptSubmit",
  gemini: "gemini-cli/BeforeAgent",
};

export const beforeShell = (agent) => payload(BEFORE[agent]);
export const afterShell = (agent) => payload(AFTER[agent]);

/** A real event of `agent`, with another tool call in it. */
export function toolEvent(agent, name: string, input: unknown, base = beforeShell(agent)) {
  return { ...base, tool_name: name, tool_input: input, ...(agent === "grok" && { toolName: name, toolInput: input }) };
}

export function shellCall(agent, command: string) {
  const { tool_name, tool_input } = beforeShell(agent);
  return toolEvent(agent, tool_name, { ...tool_input, command });
}

export const patchOf = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
export const patchCall = (...lines: string[]) => toolEvent("codex", "apply_patch", { command: patchOf(...lines) });

/** Each agent's own way to replace a text in a file. */
export function editCall(agent, file_path: string, old_string: string, new_string: string, base = beforeShell(agent)) {
  if (agent === "codex") {
    const command = patchOf(`*** Update File: ${file_path}`, "@@", `-${old_string}`, `+${new_string}`);
    return toolEvent(agent, "apply_patch", { command }, base);
  }
  const name = { claude: "Edit", grok: "search_replace", gemini: "replace" }[agent];
  return toolEvent(agent, name, { file_path, old_string, new_string }, base);
}

export const specific = (fields: object, hookEventName = "PreToolUse") => ({
  hookSpecificOutput: { hookEventName, ...fields },
});
export const decided = (permissionDecision: string, more = {}) =>
  specific({ permissionDecision, permissionDecisionReason: "json", ...more });
