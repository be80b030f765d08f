// An event has two forms. A hook under a key such as `PreToolUse` gets snake case, and one under `preToolUse` camel case.
import type { JsonObject, Received } from "../../event/event.js";
import { asObject, asString, isObject } from "../../system/json.js";
import { compact, omit, renameKeys } from "../values.js";
import { BORROWED_NAMES, TOOLS } from "./tools.js";

export const EVENTS: readonly string[] = [
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "UserPromptSubmit", "Stop"],
  ...["SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "PreCompact", "Notification"],
  ...["UserPromptTransformed", "ErrorOccurred"],
];

export function eventName(own: string): string {
  if (own === "userPromptSubmitted") return "UserPromptSubmit";
  if (own === "agentStop") return "Stop";
  const capitalised = own.charAt(0).toUpperCase() + own.slice(1);
  return EVENTS.includes(capitalised) ? capitalised : own;
}

/** The camel-case form doesn't name its event. The first of these fields that it has tells. */
const TELLING_FIELDS = Object.entries({
  toolResult: "PostToolUse",
  errorContext: "ErrorOccurred",
  error: "PostToolUseFailure",
  toolName: "PreToolUse",
  transformedPrompt: "UserPromptTransformed",
  prompt: "UserPromptSubmit",
  response: "SubagentStop",
  stopReason: "Stop",
  trigger: "PreCompact",
  agentName: "SubagentStart",
  source: "SessionStart",
  reason: "SessionEnd",
});

export function isCamelCase({ sessionId, timestamp, hookEventName }: JsonObject): boolean {
  return typeof sessionId === "string" && typeof timestamp === "number" && hookEventName === undefined;
}

export function eventIn(payload: JsonObject): string | undefined {
  const named = asString(payload.hook_event_name);
  if (named !== undefined || !isCamelCase(payload)) return named;
  return asString(payload.hookName) ?? TELLING_FIELDS.find(([field]) => field in payload)?.[1];
}

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const camelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());

export function readFields(payload: JsonObject, name: string): JsonObject {
  const { tool_args, tool_result, response, ...fields } = renameKeys(payload, snakeCase);
  const tool_input = tool_args ?? fields.tool_input;
  return compact({
    ...fields,
    tool_name: ownToolName(asString(fields.tool_name), tool_input),
    tool_input,
    tool_response: isObject(tool_result) ? renameKeys(tool_result, camelCase) : tool_result,
    last_assistant_message: response ?? fields.last_assistant_message,
    source: name === "SessionStart" && fields.source === "new" ? "startup" : fields.source,
  });
}

function ownToolName(name: string | undefined, input: unknown): string | undefined {
  const { command, input: text, patch } = asObject(input);
  const isPatch = [input, command, text, patch].some((each) => /^\s*\*\*\* Begin Patch/.test(asString(each) ?? ""));
  if (name === "Edit" && (isPatch || typeof input === "string")) return "apply_patch";
  return TOOLS.find(({ common }) => common === name)?.name ?? name;
}

export function writeFields(fields: JsonObject, { name }: Pick<Received, "name">): JsonObject {
  const { tool_name, tool_response, timestamp, ...rest } = fields;
  const time = new Date(typeof timestamp === "number" ? timestamp : Date.now());
  return compact({
    session_id: "",
    ...rest,
    hook_event_name: name,
    timestamp: asString(timestamp) ?? time.toJSON(),
    tool_name: BORROWED_NAMES.get(tool_name as string) ?? tool_name,
    tool_result: isObject(tool_response) ? renameKeys(tool_response, snakeCase) : tool_response,
  });
}

/** It sends these in camel case under either key. */
const ALWAYS_CAMEL = ["PermissionRequest", "SubagentStart", "Notification"];
const ALWAYS_SNAKE = ["stop_hook_active", "notification_type"];

export function respell(payload: JsonObject, key: string): JsonObject {
  const name = eventName(key);
  const wantsCamel = key !== name || ALWAYS_CAMEL.includes(name);
  if (wantsCamel === isCamelCase(payload)) return payload;
  const fields = readFields(payload, name);
  if (!wantsCamel) return writeFields(fields, { name });
  const { tool_input, tool_response, last_assistant_message, timestamp, ...rest } = omit(fields, ["hook_event_name"]);
  return compact({
    ...renameKeys(rest, (each) => (ALWAYS_SNAKE.includes(each) ? each : camelCase(each))),
    timestamp: Date.parse(String(timestamp)) || Date.now(),
    toolResult: tool_response,
    ...(name === "PermissionRequest"
      ? { hookName: "permissionRequest", toolInput: tool_input }
      : { toolArgs: tool_input }),
    ...(name.startsWith("Subagent") && { agentName: rest.agent_name ?? rest.agent_type }),
    ...(name.endsWith("Stop") && { stopReason: "end_turn" }),
    ...(name === "SubagentStop" && { response: last_assistant_message ?? "" }),
    ...(name === "Notification" && { hook_event_name: name }),
  });
}

export function withToolInput(payload: JsonObject, input: JsonObject): JsonObject {
  return { ...payload, [["toolArgs", "toolInput"].find((key) => key in payload) ?? "tool_input"]: input };
}
