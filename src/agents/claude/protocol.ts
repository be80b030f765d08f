import type { JsonObject, ToolCall, ToolResult } from "../../event/event.js";
import { asObject, asString } from "../../system/json.js";
import type { McpTool, Protocol } from "../protocol.js";
import { denyShape } from "../reply.js";
import { textOf } from "../values.js";
import { answer } from "./answer.js";
import { readReply } from "./read-reply.js";

const MATCHED: Record<string, string[]> = {
  tool_name: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"],
  agent_type: ["SubagentStart", "SubagentStop"],
  source: ["SessionStart", "ConfigChange", "DirectoryAdded"],
  reason: ["SessionEnd"],
  trigger: ["Setup", "PreCompact", "PostCompact"],
  notification_type: ["Notification"],
  command_name: ["UserPromptExpansion"],
  error: ["StopFailure"],
  to_model: ["PreModelSwitch", "PostModelSwitch"],
  mcp_server_name: ["Elicitation", "ElicitationResult"],
  load_reason: ["InstructionsLoaded"],
  file_path: ["FileChanged"],
};

const ONLY_OBSERVED = new Set([
  "PermissionDenied",
  "SubagentStart",
  "StopFailure",
  "Interrupt",
  "SessionStart",
  "SessionEnd",
  "Setup",
  "Notification",
  "PostCompact",
  "PostModelSwitch",
  "InstructionsLoaded",
  "CwdChanged",
  "FileChanged",
  "DirectoryAdded",
  "MessageDisplay",
]);

export const protocol: Protocol = {
  title: "Claude Code",
  // Its payloads are the common ones, and have no sign of their own.
  recognize: () => undefined,
  events: [
    ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
    ...["SubagentStart", "SubagentStop", "PermissionRequest", "PermissionDenied", "PostToolUseFailure"],
    ...["PostToolBatch", "PreSkillShellCommand", "UserPromptExpansion", "StopFailure", "Interrupt", "Setup"],
    ...["Notification", "PostCompact", "PreModelSwitch", "PostModelSwitch", "TaskCreated", "TaskCompleted"],
    ...["TeammateIdle", "Elicitation", "ElicitationResult", "ConfigChange", "InstructionsLoaded", "CwdChanged"],
    ...["FileChanged", "DirectoryAdded", "WorktreeCreate", "WorktreeRemove", "MessageDisplay"],
  ],
  eventIn: (payload) => asString(payload.hook_event_name),
  eventName: (own) => own,
  matchFields: new Map(Object.entries(MATCHED).flatMap(([field, events]) => events.map((name) => [name, field]))),
  matchSubjects: (value, name) => [name === "FileChanged" ? value.slice(value.lastIndexOf("/") + 1) : value],
  readFields: (payload) => payload,
  writeFields: (fields, { name }) => ({ session_id: "", transcript_path: "", ...fields, hook_event_name: name }),
  withToolInput: (payload, tool_input) => ({ ...payload, tool_input }),
  cutShort: () => undefined,

  tools: [],
  aliases: new Map([
    ["Agent", ["Task"]],
    ["Task", ["Agent"]],
  ]),
  editsByPatch: false,
  patchesInShell: false,
  matchesCommonMcpNames: true,
  readMcpName,
  writeMcpName: ({ server, tool }) => `mcp__${server}__${tool}`,
  readResult,
  writeResult,

  readReply,
  denyShape,
  continuesOnContext: true,
  canBlock: (name) => !ONLY_OBSERVED.has(name),
  contextEvents: new Set([
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "SubagentStart",
    "SessionStart",
    "Setup",
    "PostModelSwitch",
  ]),
  answer: (outcome, received) => answer(outcome, received, protocol.contextEvents.has(received.name)),
};

function readMcpName(name: string): McpTool | undefined {
  const end = name.startsWith("mcp__") ? name.indexOf("__", 6) : -1;
  return end < 0 ? undefined : { server: name.slice(5, end), tool: name.slice(end + 2) };
}

function readResult(response: unknown, tool: ToolCall): ToolResult {
  const { stdout, stderr, file, content, filenames, result } = asObject(response);
  if (tool.kind === "shell" && typeof stdout === "string") return { text: [stdout, stderr].filter(Boolean).join("\n") };
  if (tool.kind === "read") return { text: asString(asObject(file).content) ?? textOf(response) };
  if (tool.kind === "fetch" || tool.kind === "edit") return { text: asString(result) ?? textOf(response) };
  if (tool.kind !== "search" && tool.kind !== "listFiles") return { text: textOf(response) };
  return { text: asString(content) ?? (Array.isArray(filenames) ? filenames.join("\n") : textOf(response)) };
}

function writeResult({ text, exitCode }: ToolResult, tool: ToolCall): JsonObject | JsonObject[] {
  switch (tool.kind) {
    case "shell":
      return { stdout: text, stderr: "", interrupted: false, isImage: false, exit_code: exitCode };
    case "read":
      return { type: "text", file: { filePath: tool.path, content: text } };
    case "edit":
      return { filePath: tool.changes[0]?.path, result: text };
    case "fetch":
      return { url: tool.url, result: text };
    case "mcp":
      return [{ type: "text", text }];
    case "subagent":
      return { content: [{ type: "text", text }] };
    default:
      return { content: text };
  }
}
