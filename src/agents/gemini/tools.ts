import type { ToolArguments, ToolSpelling } from "../protocol.js";

export const TOOLS: readonly ToolSpelling[] = [
  { name: "run_shell_command", common: "Bash", keys: { is_background: "run_in_background" }, folder: "dir_path" },
  { name: "replace", common: "Edit", keys: { allow_multiple: "replace_all" }, required: { instruction: "" } },
  { name: "write_file", common: "Write" },
  { name: "read_file", common: "Read" },
  { name: "grep_search", common: "Grep", keys: { dir_path: "path", include_pattern: "glob" } },
  { name: "search_file_content", common: "Grep", keys: { dir_path: "path", include: "glob" } },
  { name: "glob", common: "Glob", keys: { dir_path: "path" } },
  { name: "list_directory", common: "Glob", keys: { dir_path: "path" } },
  { name: "web_fetch", common: "WebFetch" },
  { name: "google_web_search", common: "WebSearch" },
  { name: "invoke_agent", common: "Agent", keys: { agent_name: "subagent_type" } },
  { name: "write_todos", common: "TodoWrite" },
  { name: "ask_user", common: "AskUserQuestion" },
  { name: "activate_skill", common: "Skill", keys: { name: "skill" } },
  { name: "enter_plan_mode", common: "EnterPlanMode" },
  { name: "exit_plan_mode", common: "ExitPlanMode" },
];

export const HARMLESS_TOOLS: readonly string[] = [
  ...["update_topic", "complete_task", "list_background_processes", "read_background_output", "list_mcp_resources"],
  ...["tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks"],
  ...["tracker_add_dependency", "tracker_visualize"],
];

export const TOOL_ARGUMENTS: ToolArguments = {
  read_many_files: { include: "filter", paths: "filter", exclude: "harmless" },
  read_mcp_resource: { uri: "address" },
  // What its own sandbox is to let the command reach.
  run_shell_command: { read: "harmless", write: "harmless" },
  grep_search: { exclude_pattern: "harmless" },
  list_directory: { ignore: "harmless" },
  // These name a file in a folder of its own.
  exit_plan_mode: { plan_filename: "harmless" },
  get_internal_docs: { path: "harmless" },
};
