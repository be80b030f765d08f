import { resolve } from "node:path";
import type { JsonObject, ToolCall, ToolResult } from "../../event/event.js";
import { asObject, asString } from "../../system/json.js";
import { type McpTool, matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { withHome } from "../tools/paths.js";
import { textOf } from "../values.js";
import { answer, withText } from "./answer.js";
import { readReply } from "./read-reply.js";
import { HARMLESS_TOOLS, TOOL_ARGUMENTS } from "./tools.js";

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

const EVENTS = [
  ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
  ...["SubagentStart", "SubagentStop", "PermissionRequest", "PermissionDenied", "PostToolUseFailure"],
  ...["PostToolBatch", "PreSkillShellCommand", "UserPromptExpansion", "StopFailure", "Interrupt", "Setup"],
  ...["Notification", "PostCompact", "PreModelSwitch", "PostModelSwitch", "TaskCreated", "TaskCompleted"],
  ...["TeammateIdle", "Elicitation", "ElicitationResult", "ConfigChange", "InstructionsLoaded", "CwdChanged"],
  ...["FileChanged", "DirectoryAdded", "WorktreeCreate", "WorktreeRemove", "MessageDisplay"],
];

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Claude Code",
  // Its payloads are the common ones, and have no sign of their own.
  recognize: () => undefined,
  events: EVENTS,
  matchFields: matchFieldsOf(EVENTS),
  matchSubjects: (value, name) => [name === "FileChanged" ? value.slice(value.lastIndexOf("/") + 1) : value],
  writeFields: (fields, { name }) => ({ session_id: "", transcript_path: "", ...fields, hook_event_name: name }),

  otherToolGates: ["PreSkillShellCommand"],

  tools: [],
  toolArguments: TOOL_ARGUMENTS,
  harmlessTools: HARMLESS_TOOLS,
  pathsMeant: (written, at) => [resolve(at.cwd, withHome(written.trim(), at))],
  aliases: new Map([
    ["Agent", ["Task"]],
    ["Task", ["Agent"]],
  ]),
  readMcpName,
  writeMcpName: ({ server, tool }) => `mcp__${server}__${tool}`,
  readResult,
  writeResult,
  replacing: { maxBytes: Number.POSITIVE_INFINITY, textOf: (value, tool) => readResult(value, tool).text, withText },

  readReply,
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
  answer,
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
