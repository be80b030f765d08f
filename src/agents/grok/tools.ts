import type { JsonObject, ToolCall, ToolResult } from "../../event/event.js";
import { asObject, asString, isObject } from "../../system/json.js";
import type { ToolArguments, ToolSpelling } from "../protocol.js";
import { textOf } from "../values.js";

export const TOOLS: readonly ToolSpelling[] = [
  {
    name: "run_terminal_command",
    common: "Bash",
    keys: { background: "run_in_background" },
    required: { description: "" },
  },
  { name: "search_replace", common: "Edit" },
  { name: "write", common: "Write" },
  { name: "read_file", common: "Read", keys: { target_file: "file_path" } },
  { name: "grep", common: "Grep" },
  { name: "list_dir", common: "Glob", keys: { target_directory: "path" }, required: { target_directory: "." } },
  { name: "web_fetch", common: "WebFetch" },
  { name: "web_search", common: "WebSearch" },
  { name: "spawn_subagent", common: "Agent", keys: { background: "run_in_background" }, required: { description: "" } },
  { name: "monitor", common: "Monitor" },
  { name: "hashline_edit", common: "Edit" },
  { name: "hashline_read", common: "Read", keys: { target_file: "file_path" } },
  { name: "hashline_grep", common: "Grep" },
  { name: "todo_write", common: "TodoWrite" },
  { name: "ask_user_question", common: "AskUserQuestion" },
  { name: "lsp", common: "LSP" },
  { name: "skill", common: "Skill" },
  { name: "search_tool", common: "ToolSearch" },
  { name: "enter_plan_mode", common: "EnterPlanMode" },
  { name: "exit_plan_mode", common: "ExitPlanMode" },
  { name: "scheduler_create", common: "CronCreate" },
  { name: "scheduler_delete", common: "CronDelete" },
  { name: "scheduler_list", common: "CronList" },
  // Those of its other toolsets
  { name: "run_terminal_cmd", common: "Bash", keys: { is_background: "run_in_background" } },
  { name: "bash", common: "Bash", folder: "workdir" },
  { name: "read", common: "Read", keys: { filePath: "file_path" } },
  {
    name: "edit",
    common: "Edit",
    keys: { filePath: "file_path", oldString: "old_string", newString: "new_string", replaceAll: "replace_all" },
  },
  { name: "glob", common: "Glob" },
  { name: "todowrite", common: "TodoWrite" },
  { name: "apply_patch", common: "apply_patch", keys: { patch: "command" } },
  { name: "grep_files", common: "Grep", keys: { include: "glob" } },
];

export const HARMLESS_TOOLS: readonly string[] = [
  ...["get_command_or_subagent_output", "kill_command_or_subagent", "wait_commands_or_subagents"],
  ...["send_subagent_message", "update_goal", "send_feedback", "memory_search", "image_gen"],
];

export const TOOL_ARGUMENTS: ToolArguments = {
  lsp: { file_path: "read" },
  memory_get: { path: "read" },
  workflow: { script_path: "read", script: "harmless" },
  use_tool: { file: "read", tool_input_file: "read" },
  image_edit: { image: "read" },
  image_to_video: { image: "read" },
  reference_to_video: { image: "read", images: "read", first_frame: "read", last_frame: "read" },
  grep: { type: "harmless" },
  hashline_grep: { type: "harmless" },
  // Each call of the sub-agent has an event of its own.
  spawn_subagent: { cwd: "harmless" },
};

const EDIT_NAMES = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

export const ALIASES: ReadonlyMap<string, readonly string[]> = new Map([
  ...TOOLS.map(({ name, common }): [string, string[]] => [name, [common]]),
  ["search_replace", EDIT_NAMES],
  ["hashline_edit", EDIT_NAMES],
  ["spawn_subagent", ["Agent", "Task"]],
]);

/** A result is tagged with `type`, and holds its text itself or in one variant, such as `FileContent`. */
export function readResult(response: unknown, tool: ToolCall): ToolResult {
  const result = asObject(response);
  const variant = Object.entries(result).find(([key]) => /^[A-Z]/.test(key))?.[1];
  const holder = isObject(variant) ? variant : result;
  const text =
    decoded(asObject(holder.output).OkayOutput ?? holder.output ?? holder.stdout) ??
    asString(holder.raw_output ?? holder.tool_output_for_prompt ?? holder.output_for_prompt ?? holder.content) ??
    asString(variant) ??
    textOf(response);
  return tool.kind === "shell" && Number.isInteger(result.exit_code)
    ? { text, exitCode: result.exit_code as number }
    : { text };
}

/** A program's output comes as a list of bytes. */
function decoded(output: unknown): string | undefined {
  return Array.isArray(output) && typeof (output[0] ?? 0) === "number"
    ? Buffer.from(output).toString()
    : asString(output);
}

export function writeResult({ text, exitCode = 0 }: ToolResult, tool: ToolCall): JsonObject | string {
  switch (tool.kind) {
    case "shell": {
      const output_for_prompt = `exit: ${exitCode}\n${text}`;
      return {
        type: "Bash",
        output: [...Buffer.from(text)],
        output_for_prompt,
        exit_code: exitCode,
        command: tool.command,
      };
    }
    case "read":
      return { type: "ReadFile", FileContent: { content: text, raw_output: text, absolute_path: tool.path } };
    case "edit":
      return {
        type: "SearchReplace",
        EditsApplied: { tool_output_for_prompt: text, absolute_path: tool.changes[0]?.path },
      };
    case "mcp":
      return { type: "MCP", tool_name: tool.tool, server_name: tool.server, output: { OkayOutput: text } };
    default:
      return text;
  }
}
