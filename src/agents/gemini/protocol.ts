import { type JsonObject, type Received, type ToolCall, type ToolResult, toolOf } from "../../event/event.js";
import { asObject, asString } from "../../system/json.js";
import { type McpTool, matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { textOf } from "../values.js";
import { answer } from "./answer.js";
import { COMMON_NAMES, ownEventName } from "./event-names.js";
import { pathsMeant } from "./paths.js";
import { readReply } from "./read-reply.js";
import { HARMLESS_TOOLS, TOOL_ARGUMENTS, TOOLS } from "./tools.js";

/** No other agent has an event of these names. */
const OWN_EVENTS = [...COMMON_NAMES.keys(), "BeforeModel", "AfterModel", "BeforeToolSelection"];
const SHARED_EVENTS = ["SessionStart", "SessionEnd", "Notification"];

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "BeforeModel", "AfterModel"]);

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Gemini CLI",
  recognize({ hook_event_name: name, timestamp, transcript_path }) {
    if (OWN_EVENTS.includes(name as string)) return "sure";
    const hasOwnFields = typeof timestamp === "string" && transcript_path !== undefined;
    return hasOwnFields && SHARED_EVENTS.includes(name as string) ? "likely" : undefined;
  },
  events: [
    ...["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection"],
    ...["SessionStart", "SessionEnd", "PreCompress", "Notification"],
  ],
  eventName: (own) => COMMON_NAMES.get(own) ?? own,
  matchFields: matchFieldsOf(["PreToolUse", "PostToolUse", "SessionStart", "SessionEnd", "PreCompact"]),
  readFields,
  writeFields,

  tools: TOOLS,
  toolArguments: TOOL_ARGUMENTS,
  harmlessTools: HARMLESS_TOOLS,
  pathsMeant,
  aliases: new Map(),
  matchesCommonMcpNames: false,
  readMcpName,
  writeMcpName: ({ server, tool }) => `mcp_${server}_${tool}`,
  readResult,
  writeResult: ({ text }) => ({ llmContent: text, returnDisplay: text }),

  readReply,
  denyShape: () => ({ decision: "deny", reason: "…" }),
  continuesOnContext: false,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PostToolUse", "UserPromptSubmit", "SessionStart"]),
  answer,
};

function readFields(payload: JsonObject, name: string): JsonObject {
  if (name === "Stop") return { last_assistant_message: payload.prompt_response, ...payload };
  const isPrompt = name === "Notification" && payload.notification_type === "ToolPermission";
  return isPrompt ? { ...payload, notification_type: "permission_prompt" } : payload;
}

function writeFields(fields: JsonObject, { name, event }: Received): JsonObject {
  const payload: JsonObject = { session_id: "", transcript_path: "", ...fields };
  payload.hook_event_name = ownEventName(name);
  payload.timestamp = new Date().toISOString();
  if (name === "Stop") Object.assign(payload, { prompt: "", prompt_response: fields.last_assistant_message ?? "" });
  if (fields.notification_type === "permission_prompt") payload.notification_type = "ToolPermission";
  const tool = toolOf(event);
  if (tool?.kind === "mcp") payload.mcp_context = { server_name: tool.server, tool_name: tool.tool };
  if (tool?.kind === "fetch") {
    const input = asObject(fields.tool_input);
    payload.tool_input = { ...input, prompt: `${tool.url} ${asString(input.prompt) ?? ""}`.trim() };
  }
  return payload;
}

/** In `mcp_my_db_query` only `mcp_context` tells where the server's name ends. */
function readMcpName(name: string, fields: JsonObject): McpTool | undefined {
  const { server_name, tool_name } = asObject(fields.mcp_context);
  if (typeof server_name === "string" && typeof tool_name === "string") return { server: server_name, tool: tool_name };
  const end = name.startsWith("mcp_") ? name.indexOf("_", 5) : -1;
  return end < 0 ? undefined : { server: name.slice(4, end), tool: name.slice(end + 1) };
}

function readResult(response: unknown, tool: ToolCall): ToolResult {
  const { llmContent = response, returnDisplay } = asObject(response);
  const text = textOf(llmContent);
  if (tool.kind !== "shell") return { text };
  const exitCode = [...text.matchAll(/^Exit Code: (\d{1,3})$/gm)].at(-1)?.[1];
  return { text: asString(returnDisplay) || text, ...(exitCode && { exitCode: Number(exitCode) }) };
}
