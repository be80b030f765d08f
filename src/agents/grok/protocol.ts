import { asString } from "../../system/json.js";
import { matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { answer } from "./answer.js";
import { cutShort } from "./cut.js";
import { eventName, matchSubjects, readFields, withToolInput, writeFields } from "./events.js";
import { pathsMeant } from "./paths.js";
import { readReply } from "./read-reply.js";
import { replacing } from "./replacing.js";
import { ALIASES, HARMLESS_TOOLS, readResult, TOOL_ARGUMENTS, TOOLS, writeResult } from "./tools.js";

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SubagentStop"]);

const EVENTS = [
  ...["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"],
  ...["SubagentStart", "SubagentStop", "PostToolUseFailure", "PermissionDenied", "StopFailure"],
  ...["StopCancelled", "Notification", "PostCompact"],
];

export const protocol: Protocol = {
  ...USUAL_PROTOCOL,
  title: "Grok",
  recognize: (payload) => (payload.hookEventName === undefined ? undefined : "sure"),
  events: EVENTS,
  eventIn: (payload) => asString(payload.hook_event_name) ?? asString(payload.hookEventName),
  eventName,
  matchFields: matchFieldsOf(EVENTS),
  matchSubjects,
  readFields,
  writeFields,
  withToolInput,
  cutShort,

  tools: TOOLS,
  toolArguments: TOOL_ARGUMENTS,
  harmlessTools: HARMLESS_TOOLS,
  pathsMeant,
  aliases: ALIASES,
  readMcpName(name) {
    const end = name.indexOf("__", 1);
    return end < 0 ? undefined : { server: name.slice(0, end), tool: name.slice(end + 2) };
  },
  writeMcpName: ({ server, tool }) => `${server}__${tool}`,
  readResult,
  writeResult,
  replacing,

  readReply,
  continuesOnContext: true,
  canBlock: (name) => BLOCKING.has(name),
  contextEvents: new Set(["PreToolUse", "PostToolUse", "PostToolUseFailure"]),
  answer,
};
