import { type JsonObject, toolOf } from "../../event/event.js";
import { asString } from "../../system/json.js";
import { pluginProtocol } from "../in-process/rules.js";
import { askAsDeny } from "../output.js";
import type { McpTool, Protocol } from "../protocol.js";

const EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"];
const PATH = { filePath: "file_path" };
const shared = pluginProtocol("opencode", EVENTS);

export const protocol: Protocol = {
  ...shared,
  title: "OpenCode",
  writeFields(fields, received) {
    const tool = toolOf(received.event);
    return shared.writeFields(tool?.kind === "mcp" ? { ...fields, mcp_server: tool.server } : fields, received);
  },

  tools: [
    { name: "bash", common: "Bash", folder: "workdir" },
    { name: "read", common: "Read", keys: PATH },
    { name: "write", common: "Write", keys: PATH },
    {
      name: "edit",
      common: "Edit",
      keys: { ...PATH, oldString: "old_string", newString: "new_string", replaceAll: "replace_all" },
    },
    { name: "apply_patch", common: "apply_patch", keys: { patchText: "command" } },
    { name: "grep", common: "Grep", keys: { include: "glob" } },
    { name: "glob", common: "Glob" },
    { name: "webfetch", common: "WebFetch" },
    { name: "websearch", common: "WebSearch" },
    { name: "task", common: "Agent" },
    { name: "todowrite", common: "TodoWrite" },
    { name: "question", common: "AskUserQuestion" },
    { name: "skill", common: "Skill", keys: { name: "skill" } },
  ],
  toolArguments: {
    lsp: { filePath: "read" },
    read_mcp_resource: { uri: "address" },
    // The slash command that began the task
    task: { command: "harmless" },
  },
  harmlessTools: ["invalid", "plan_enter", "plan_exit", "list_mcp_resources", "list_mcp_resource_templates"],
  readMcpName,
  writeMcpName: ({ server, tool }) => `${server}_${tool}`,

  answer: (outcome, ...rest) => shared.answer(askAsDeny(outcome, "OpenCode"), ...rest),
};

/** In `my_db_query` only the plugin knows where the server's name ends. */
function readMcpName(name: string, fields: JsonObject): McpTool | undefined {
  const server = asString(fields.mcp_server);
  return server === undefined ? undefined : { server, tool: name.slice(server.length + 1) };
}
