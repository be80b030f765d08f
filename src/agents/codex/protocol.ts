import type { ToolResult } from "../../event/event.js";
import { protocol as claude } from "../claude/protocol.js";
import { textOf } from "../json.js";
import type { Protocol } from "../protocol.js";
import { answer } from "./answer.js";
import { readReply } from "./read-reply.js";

const BLOCKING = new Set([
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "UserPromptSubmit",
  "Stop",
  "SubagentStop",
]);

export const protocol: Protocol = {
  title: "Codex",
  events: [
    ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
    ...["SubagentStart", "SubagentStop", "PermissionRequest", "PostCompact", "Interrupt"],
  ],
  eventName: (own) => own,
  matchFields: new Map([
    ["PreToolUse", "tool_name"],
    ["PermissionRequest", "tool_name"],
    ["PostToolUse", "tool_name"],
    ["SubagentStart", "agent_type"],
    ["SubagentStop", "agent_type"],
    ["SessionStart", "source"],
    ["SessionEnd", "reason"],
    ["PreCompact", "trigger"],
    ["PostCompact", "trigger"],
  ]),
  readFields: (payload) => payload,
  writeFields: (fields, { name }) => ({
    session_id: "",
    transcript_path: null,
    model: "",
    ...(name !== "SessionStart" && name !== "SessionEnd" && { turn_id: fields.prompt_id ?? "" }),
    ...fields,
    hook_event_name: name,
  }),

  tools: [
    { name: "Bash", common: "Bash" },
    { name: "apply_patch", common: "apply_patch" },
    { name: "spawn_agent", common: "Agent", keys: { message: "prompt", agent_type: "subagent_type" } },
    { name: "exec_command", common: "Bash" },
    { name: "shell", common: "Bash" },
  ],
  aliases: new Map([
    ["apply_patch", ["Edit", "Write"]],
    ["spawn_agent", ["Agent"]],
  ]),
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
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SubagentStart"]),
  answer: (outcome, received) => answer(outcome, received, protocol.contextEvents.has(received.name)),
};
