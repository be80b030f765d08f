import type { ToolArguments, ToolSpelling } from "../protocol.js";

export const TOOLS: readonly ToolSpelling[] = [
  { name: "Bash", common: "Bash" },
  { name: "apply_patch", common: "apply_patch" },
  { name: "spawn_agent", common: "Agent", keys: { message: "prompt", agent_type: "subagent_type" } },
  // Hooks hear of these as `Bash`, with the folder as the event's `cwd`.
  { name: "exec_command", common: "Bash", folder: "workdir" },
  { name: "shell", common: "Bash", folder: "workdir" },
  { name: "view_image", common: "Read", keys: { path: "file_path" }, isNarrow: true },
];

export const HARMLESS_TOOLS: readonly string[] = [
  // These have no event. Each call that a script of `exec` makes has its own, and for `write_stdin` see `typesUnseen`.
  ...["exec", "wait", "write_stdin", "web_search", "tool_search"],
  ...["request_user_input", "request_user_input_async", "send_message_to_user_async", "sleep", "curr_time"],
  ...["close_agent", "resume_agent", "wait_agent", "interrupt_agent", "followup_task", "send_message"],
  ...["list_agent_models", "list_mcp_resources", "list_mcp_resource_templates", "update_plan"],
  ...["create_goal", "get_goal", "update_goal", "new_context", "get_context_remaining", "wait_for_environment"],
  ...["create_channel", "get_channels", "list_threads", "read_post", "read_thread"],
];

export const TOOL_ARGUMENTS: ToolArguments = {
  spawn_agent: { path: "read", image_url: "address" },
  send_input: { path: "read", image_url: "address" },
  multi_env_copy_file: { source_path: "read", target_path: "write" },
  read_mcp_resource: { uri: "address" },
  // What its own sandbox is to let commands reach
  exec_command: { read: "harmless", write: "harmless" },
  request_permissions: { read: "harmless", write: "harmless" },
  // Agents have paths too.
  list_agents: { path_prefix: "harmless" },
  post: { agents_to_notify: "harmless" },
  search_posts: { author: "harmless" },
  subscribe: { target_agent: "harmless" },
  unsubscribe: { target_agent: "harmless" },
};
