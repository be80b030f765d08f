import { type JsonObject, type Received, toolOf } from "../../event/event.js";
import { omit, renameKeys, reversed } from "../values.js";
import { unwrap, wrap, wrapLike } from "./mcp.js";

/** Further keys that a config may use, most of them Cursor's. */
const OTHER_KEYS = new Map([
  ["SubagentEnd", "SubagentStop"],
  ["BeforeSubmitPrompt", "UserPromptSubmit"],
  ["BeforeShellExecution", "PreToolUse"],
  ["BeforeMCPExecution", "PreToolUse"],
  ["BeforeReadFile", "PreToolUse"],
  ["AfterShellExecution", "PostToolUse"],
  ["AfterMCPExecution", "PostToolUse"],
  ["AfterFileEdit", "PostToolUse"],
  ["AfterAgentResponse", "PostToolUse"],
  ["AfterAgentThought", "PostToolUse"],
]);

/** Grok takes an event's name in PascalCase, camelCase or snake_case. */
export function eventName(own: string): string {
  const name = own.replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return OTHER_KEYS.get(name) ?? name;
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}

/** Grok's keys, and the common ones. */
const KEYS = new Map([
  ...[
    "sessionId",
    "transcriptPath",
    "permissionMode",
    "promptId",
    "toolName",
    "toolInput",
    "toolUseId",
    "durationMs",
    "isInterrupt",
    "stopHookActive",
    "lastAssistantMessage",
    "backgroundTasks",
    "sessionCrons",
    "errorDetails",
    "notificationType",
  ].map((key): [string, string] => [key, snakeCase(key)]),
  ["toolResult", "tool_response"],
  ["subagentId", "agent_id"],
  ["subagentType", "agent_type"],
  ["modelId", "model"],
]);
const OWN_KEYS = reversed(KEYS);

/** Grok sends these under both of their names. */
const COPIED = [
  "session_id",
  "transcript_path",
  "permission_mode",
  "tool_name",
  "tool_input",
  "tool_response",
  "tool_use_id",
  "duration_ms",
  "is_interrupt",
];

const SOURCES = new Map([
  ["new", "startup"],
  ["load", "resume"],
]);
const OWN_SOURCES = reversed(SOURCES);

export function matchSubjects(value: string, name: string): string[] | undefined {
  const own = name === "SessionStart" && OWN_SOURCES.get(value);
  return own ? [value, own] : value ? [value] : undefined;
}

export function readFields(payload: JsonObject, name: string): JsonObject {
  const fields: JsonObject = {};
  for (const key in payload) {
    const common = KEYS.get(key);
    if (common) fields[common] = payload[key];
    else if (key !== "hookEventName" && key !== "__proto__") fields[key] ??= payload[key];
  }
  if (fields.tool_input) fields.tool_input = unwrap(fields.tool_name, fields.tool_input);
  if (name === "SessionStart") fields.source = SOURCES.get(fields.source as string) ?? fields.source;
  if (isCompaction(name)) fields.trigger ??= fields.source;
  return fields;
}

export function writeFields(common: JsonObject, { name, event }: Received): JsonObject {
  const isMcp = toolOf(event)?.kind === "mcp";
  const fields = isMcp ? { ...common, tool_input: wrap(common.tool_name, common.tool_input) } : common;
  const payload: JsonObject = {
    hookEventName: snakeCase(name),
    sessionId: event.session.id,
    workspaceRoot: event.session.cwd,
    timestamp: new Date().toISOString(),
    ...renameKeys(omit(fields, ["hook_event_name"]), (key) => OWN_KEYS.get(key)),
    hook_event_name: name,
  };
  for (const key of COPIED) if (key in fields) payload[key] = fields[key];
  if ("tool_input" in fields) payload.toolInputTruncated = false;
  if ("tool_response" in fields) payload.toolResultTruncated = false;
  if (name === "SessionStart") payload.source = OWN_SOURCES.get(fields.source as string) ?? fields.source;
  if (name === "Stop") payload.reason = "end_turn";
  if (name === "SubagentStop") payload.phase = "gate";
  if (isCompaction(name)) payload.source = fields.trigger;
  return payload;
}

function isCompaction(name: string): boolean {
  return name === "PreCompact" || name === "PostCompact";
}

export function withToolInput(payload: JsonObject, input: JsonObject): JsonObject {
  const own = wrapLike(payload, input);
  if (!("toolInput" in payload)) return { ...payload, tool_input: own };
  return { ...payload, toolInput: own, ...("tool_input" in payload && { tool_input: own }) };
}
