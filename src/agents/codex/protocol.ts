import type { JsonObject, ToolResult } from "../../event/event.js";
import { asString } from "../../system/json.js";
import { protocol as claude } from "../claude/protocol.js";
import { matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { textOf } from "../values.js";
import { answer } from "./answer.js";
import { readReply } from "./read-reply.js";
import { HARMLESS_TOOLS, TOOL_ARGUMENTS, TOOLS } from "./tools.js";

const BLOCKING = new Set([
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "UserPromptSubmit",
  "Stop",
  "SubagentStop",
]);

const EVENTS = [
  ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
  ...["SubagentStart", "SubagentStop", "PermissionRequest", "PostCompact", "Interrupt"],
];

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Codex",
  recognize: (payload) => (looksOwn(payload) ? "likely" : undefined),
  events: EVENTS,
  matchFields: matchFieldsOf(EVENTS),
  writeFields: (fields, { name }) => ({
    session_id: "",
    transcript_path: null,
    model: "",
    ...(name !== "SessionStart" && name !== "SessionEnd" && { turn_id: fields.prompt_id ?? "" }),
    ...fields,
    hook_event_name: name,
  }),

  tools: TOOLS,
  toolArguments: TOOL_ARGUMENTS,
  harmlessTools: HARMLESS_TOOLS,
  typesUnseen: true,
  aliases: new Map([
    ["apply_patch", ["Edit", "Write"]],
    ["spawn_agent", ["Agent"]],
  ]),
  editsByPatch: true,
  patchesInShell: true,
  readMcpName: claude.readMcpName,
  writeMcpName: claude.writeMcpName,
  readResult(response, tool): ToolResult {
    const text = textOf(response);
    // A shell's response is its bare output, which could start with anything.
    const exitCode = tool.name === "apply_patch" ? /^Exit code: (\d{1,3})\n/.exec(text)?.[1] : undefined;
    return exitCode ? { text, exitCode: Number(exitCode) } : { text };
  },
  writeResult: ({ text }) => text,

  readReply,
  continuesOnContext: false,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SubagentStart"]),
  answer,
};

function looksOwn({ turn_id, hook_event_name: name, tool_name, transcript_path, timestamp }: JsonObject): boolean {
  const isOutsideTurn = name === "SessionStart" || name === "SessionEnd";
  if (isOutsideTurn && typeof timestamp === "string") return false;
  if (turn_id !== undefined) return name !== "MessageDisplay";
  if (!isOutsideTurn) return tool_name === "apply_patch";
  // Here only the transcript tells it from Claude Code.
  return transcript_path === null || /\/rollout-[^/]*$/.test(asString(transcript_path) ?? "");
}
