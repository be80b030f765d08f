import { asString } from "../../system/json.js";
import type { Protocol } from "../protocol.js";
import { denyShape } from "../reply.js";
import { answer } from "./answer.js";
import { cutShort, eventName, matchSubjects, readFields, withToolInput, writeFields } from "./events.js";
import { readReply } from "./read-reply.js";
import { ALIASES, readResult, TOOLS, writeResult } from "./tools.js";

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SubagentStop"]);

export const protocol: Protocol = {
  title: "Grok",
  recognize: (payload) => (payload.hookEventName === undefined ? undefined : "sure"),
  events: [
    ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
    ...["SubagentStart", "SubagentStop", "PostToolUseFailure", "PermissionDenied", "StopFailure"],
    ...["StopCancelled", "Notification", "PostCompact"],
  ],
  eventIn: (payload) => asString(payload.hook_event_name) ?? asString(payload.hookEventName),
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
  matchSubjects,
  readFields,
  writeFields,
  withToolInput,
  cutShort,

  tools: TOOLS,
  aliases: ALIASES,
  editsByPatch: false,
  patchesInShell: false,
  matchesCommonMcpNames: true,
  readMcpName(name) {
    const end = name.indexOf("__", 1);
    return end < 0 ? undefined : { server: name.slice(0, end), tool: name.slice(end + 2) };
  },
  writeMcpName: ({ server, tool }) => `${server}__${tool}`,
  readResult,
  writeResult,

  readReply,
  denyShape,
  continuesOnContext: true,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PreToolUse", "PostToolUse", "PostToolUseFailure"]),
  answer,
};
