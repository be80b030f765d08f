import type { McpTool, ToolArguments, ToolSpelling } from "../protocol.js";

const PATH = { path: "file_path" };
const PATHS = { paths: "path" };

export const TOOLS: readonly ToolSpelling[] = [
  { name: "bash", common: "Bash" },
  { name: "powershell", common: "Bash" },
  { name: "view", common: "Read", keys: PATH },
  { name: "create", common: "Write", keys: { ...PATH, file_text: "content" } },
  { name: "edit", common: "Edit", keys: { ...PATH, old_str: "old_string", new_str: "new_string" } },
  { name: "str_replace_editor", common: "Edit", keys: { ...PATH, old_str: "old_string", new_str: "new_string" } },
  { name: "apply_patch", common: "apply_patch" },
  { name: "grep", common: "Grep", keys: PATHS },
  { name: "rg", common: "Grep", keys: PATHS },
  { name: "glob", common: "Glob", keys: PATHS },
  { name: "web_fetch", common: "WebFetch" },
  { name: "web_search", common: "WebSearch" },
  { name: "task", common: "Agent", keys: { agent_type: "subagent_type" } },
  { name: "ask_user", common: "AskUserQuestion" },
  { name: "update_todo", common: "TodoWrite" },
];

/** What the snake-case form of an event calls a tool. It keeps the tool's own arguments. */
export const BORROWED_NAMES: ReadonlyMap<string, string> = new Map(
  TOOLS.map(({ name, common }) => [name, name === "apply_patch" ? "Edit" : common]),
);

export const HARMLESS_TOOLS: readonly string[] = [
  ...["read_bash", "stop_bash", "list_bash", "read_agent", "list_agents", "write_agent", "skill"],
  ...[
    "fetch_copilot_cli_documentation",
    "sql",
    "session_store_sql",
    "report_intent",
    "task_complete",
    "exit_plan_mode",
  ],
];

export const TOOL_ARGUMENTS: ToolArguments = {
  bash: { description: "harmless", shellId: "harmless" },
  create: { file_text: "harmless" },
  lsp: { file: "read" },
  grep: { type: "harmless" },
  rg: { type: "harmless" },
};

const MAX_MCP_NAME_LENGTH = 200;

/** A tool is `SERVER-TOOL`, and both parts may hold hyphens. The longest server's name comes first. */
export function mcpToolsMeant(name: string): McpTool[] {
  // A permission request has a slash between them.
  const marks = [...name.slice(0, MAX_MCP_NAME_LENGTH).matchAll(name.includes("/") ? /\//g : /-/g)];
  return marks.reverse().map(({ index }) => ({ server: name.slice(0, index), tool: name.slice(index + 1) }));
}
