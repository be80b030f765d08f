import type { ToolCall, ToolResult } from "../../event/event.js";
import { asString, parseObject } from "../../system/json.js";
import { matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { textOf } from "../values.js";
import { answer } from "./answer.js";
import { COMMON_NAMES, eventName, readFields, respell, writeFields } from "./events.js";
import { denyShape, readReply } from "./read-reply.js";

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SubagentStart", "SubagentStop"]);

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Cursor",
  recognize: ({ cursor_version }) => (typeof cursor_version === "string" ? "sure" : undefined),
  events: [...COMMON_NAMES.keys()],
  eventName,
  matchFields: matchFieldsOf(["PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStart", "SubagentStop"]),
  readFields,
  writeFields,
  respell,

  tools: [
    { name: "Shell", common: "Bash", folder: "working_directory" },
    { name: "StrReplace", common: "Edit" },
    { name: "Task", common: "Agent" },
  ],
  toolArguments: { Delete: { file_path: "write", path: "write", target_file: "write" } },
  harmlessTools: [],
  // To its matchers every edit is a `Write`.
  aliases: new Map([["StrReplace", ["Write"]]]),
  matchesCommonMcpNames: false,
  readMcpName: (name, { mcp_server_name }) =>
    name.startsWith("MCP:") ? { server: asString(mcp_server_name) ?? "unknown", tool: name.slice(4) } : undefined,
  writeMcpName: ({ tool }) => `MCP:${tool}`,
  readResult,
  writeResult: ({ text }) => text,
  replacing: {
    maxBytes: Number.POSITIVE_INFINITY,
    textOf,
    withText: (text, _, { kind }) => (kind === "mcp" ? { content: [{ type: "text", text }] } : undefined),
  },

  readReply,
  denyShape,
  continuesOnContext: false,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PostToolUse", "SessionStart"]),
  answer,
};

/** A tool's output is JSON in a string. */
function readResult(response: unknown, { kind }: ToolCall): ToolResult {
  const parsed = parseObject(asString(response) ?? "");
  const { exitCode, stdout, stderr, output } = parsed ?? {};
  if (kind !== "shell" || typeof exitCode !== "number")
    return { text: textOf(kind === "mcp" ? (parsed ?? response) : response) };
  return { text: [output, stdout, stderr].filter(Boolean).join("\n"), exitCode };
}
