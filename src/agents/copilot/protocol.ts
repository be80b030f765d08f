import type { JsonObject, ToolResult } from "../../event/event.js";
import { asObject, asString } from "../../system/json.js";
import { TOOL_EVENTS } from "../occurrence.js";
import { matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { textOf } from "../values.js";
import { answer } from "./answer.js";
import { EVENTS, eventIn, eventName, isCamelCase, readFields, respell, withToolInput, writeFields } from "./events.js";
import { denyShape, readReply } from "./read-reply.js";
import { BORROWED_NAMES, HARMLESS_TOOLS, mcpToolsMeant, TOOL_ARGUMENTS, TOOLS } from "./tools.js";

const BLOCKING = new Set([
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "UserPromptSubmit",
  "Stop",
  "SubagentStop",
]);

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Copilot CLI",
  recognize(payload, env) {
    if (isCamelCase(payload)) return "sure";
    if (!isSnakeCase(payload)) return undefined;
    return env.COPILOT_CLI ? "sure" : "likely";
  },
  events: EVENTS,
  eventIn,
  eventName,
  matchFields: matchFieldsOf([...TOOL_EVENTS, "SubagentStart", "PreCompact", "Notification"]),
  readFields,
  writeFields,
  respell,
  withToolInput,

  tools: TOOLS,
  toolArguments: TOOL_ARGUMENTS,
  harmlessTools: HARMLESS_TOOLS,
  aliases: new Map([...BORROWED_NAMES].map(([own, name]) => [own, name === "Agent" ? [name, "Task"] : [name]])),
  matchesCommonMcpNames: false,
  readMcpName: (name) => mcpToolsMeant(name)[0],
  mcpToolsMeant,
  writeMcpName: ({ server, tool }) => `${server}-${tool}`,
  readResult,
  writeResult: ({ text }) => resultOf(text),
  replacing: { maxBytes: 8 * 1024 * 1024, textOf: (value) => readResult(value).text, withText: resultOf },

  readReply,
  denyShape,
  continuesOnContext: false,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set([
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "SessionStart",
    "SubagentStart",
  ]),
  answer,
};

/** Others that give the time name a transcript on every event, or the event twice. */
function isSnakeCase({ hook_event_name: name, hookEventName, timestamp, transcript_path }: JsonObject): boolean {
  if (typeof timestamp !== "string" || hookEventName !== undefined || !EVENTS.includes(name as string)) return false;
  return transcript_path === undefined || /Stop|Compact|Subagent/.test(name as string);
}

function resultOf(textResultForLlm: string): JsonObject {
  return { resultType: "success", textResultForLlm };
}

function readResult(response: unknown): ToolResult {
  const text = asString(asObject(response).textResultForLlm) ?? textOf(response);
  const ending = /\n<shellId: [^\n]* with exit code (\d{1,3})>$/.exec(text.slice(-200));
  return ending ? { text: text.slice(0, -ending[0].length), exitCode: Number(ending[1]) } : { text };
}
