// What the agents that load Barbless as a plugin have in common. Barbless wrote both ends, so it chose the common forms.
import type { Agent } from "../../event/agent.js";
import type { JsonObject, ToolResult } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { asObject, asString } from "../../system/json.js";
import { protocol as common } from "../claude/protocol.js";
import { running as commonRunning, FOLDER_VARIABLES } from "../claude/running.js";
import { type ConfigRules, namesBetweenBars, USUAL_CONFIG } from "../config-rules.js";
import { denyAsFeedback, joined, printed, reasonOr, specific, withoutHalt } from "../output.js";
import { matchFieldsOf, type Protocol, USUAL_PROTOCOL } from "../protocol.js";
import { type RunningRules, USUAL_RUNNING } from "../running-rules.js";
import { compact, textOf } from "../values.js";

const BLOCKING = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"]);
const CONTEXT_EVENTS = ["PostToolUse", "PostToolUseFailure", "UserPromptSubmit"];

type OwnFacts = "title" | "tools" | "toolArguments" | "harmlessTools" | "readMcpName" | "writeMcpName";

export function pluginProtocol(agent: Agent, events: readonly string[]): Omit<Protocol, OwnFacts> {
  return {
    ...USUAL_PROTOCOL,
    recognize: (payload) => (payload.plugin_of === agent ? "sure" : undefined),
    events,
    matchFields: matchFieldsOf(events),
    readFields: ({ plugin_of, ...fields }) => fields,
    writeFields: (fields, { name }) => ({ session_id: "", ...fields, hook_event_name: name, plugin_of: agent }),
    aliases: new Map(),
    readResult,
    writeResult: ({ text, exitCode }) => compact({ text, exitCode }),
    replacing: {
      maxBytes: Number.POSITIVE_INFINITY,
      textOf: (value) => readResult(value).text,
      withText: (text) => text,
    },
    readReply: common.readReply,
    continuesOnContext: false,
    canBlock: (name) => BLOCKING.has(name),
    contextEvents: new Set(CONTEXT_EVENTS.filter((name) => events.includes(name))),
    answer: (outcome, { name }) => answer(outcome, name, outcome.native?.[agent]),
  };
}

function readResult(response: unknown): ToolResult {
  const { text, exitCode } = asObject(response);
  return { text: asString(text) ?? textOf(response), ...(typeof exitCode === "number" && { exitCode }) };
}

function answer(given: Outcome, name: string, native: JsonObject = {}): Reply {
  const outcome = withoutHalt(name === "PostToolUse" ? denyAsFeedback(given) : given, name);
  const { decision, reason, updatedInput } = outcome;
  return printed({
    systemMessage: joined(outcome.messages),
    ...(decision === "deny" && { decision: "block", reason: reasonOr(reason) }),
    ...specific(name, {
      ...(decision === "ask" && { permissionDecision: "ask", permissionDecisionReason: reason }),
      updatedInput,
      updatedToolOutput: native.updatedToolOutput,
      additionalContext: CONTEXT_EVENTS.includes(name) ? joined(outcome.context) : undefined,
    }),
  });
}

/** They have no files of hooks. */
export const PLUGIN_CONFIG: Omit<ConfigRules, "homeFolder" | "homeVariable" | "projectFolder"> = {
  ...USUAL_CONFIG,
  projectVariable: undefined,
  readsInProject: () => false,
  files: { user: [], project: [], plugin: [] },
  namedFiles: { folder: undefined, extension: undefined },
  handlerTypes: [],
  timeouts: { unit: "seconds", usualMs: 600_000, byEvent: new Map() },
  matchers: { trims: false, namesIn: namesBetweenBars, regexFlavor: "javascript", moreTools: [] },
  switchIn: () => undefined,
  switchKeys: [],
};

export const PLUGIN_RUNNING: Omit<RunningRules, "hasStarted"> = {
  ...USUAL_RUNNING,
  variables: FOLDER_VARIABLES,
  command: commonRunning.command,
  modelMaker: undefined,
  session: { ...USUAL_RUNNING.session, dropsContextOn: ["SessionStart", "PreToolUse"] },
};
