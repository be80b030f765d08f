import type { Protocol } from "../protocol.js";
import { answer } from "./answer.js";
import { eventName, readFields, writeFields } from "./events.js";
import { readReply } from "./read-reply.js";
import { ALIASES, readResult, TOOLS, writeResult } from "./tools.js";

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SubagentStop"]);

export const protocol: Protocol = {
  title: "Grok",
  events: [
    ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
    ...["SubagentStart", "SubagentStop", "PostToolUseFailure", "PermissionDenied", "StopFailure"],
    ...["StopCancelled", "Notification", "PostCompact"],
  ],
  eventName,
  matchFields: new Map([
    ["PreToolUse", "tool_name"],
    ["PostToolUse", "tool_name"],
    ["PostToolUseFailure", "tool_name"],
    ["PermissionDenied", "tool_name"],
    ["SubagentStart", "agent_type"],
    ["SubagentStop", "agent_type"],
    ["StopFailure", "error"],
    ["StopCancelled", "reason"],
    ["Notification", "notification_type"],
    ["SessionStart", "source"],
    ["SessionEnd", "reason"],
    ["PreCompact", "trigger"],
    ["PostCompact", "trigger"],
  ]),
  readFields,
  writeFields,

  tools: TOOLS,
  aliases: ALIASES,
  readMcpName(name) {
    const end = name.indexOf("__", 1);
    return end < 0 ? undefined : { server: name.slice(0, end), tool: name.slice(end + 2) };
  },
  writeMcpName: ({ server, tool }) => `${server}__${tool}`,
  readResult,
  writeResult,

  readReply,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PreToolUse", "PostToolUse", "PostToolUseFailure"]),
  answer,
};
