import type { Agent } from "../event/agent.js";
import { type JsonObject, type Received, type ToolResult, toolOf } from "../event/event.js";
import { callerOf, PROFILES } from "./profiles.js";
import { translateTool } from "./tools/translate.js";
import { typedEventOf } from "./typed-event.js";

// All hooks of one agent share one text for an event.
const written = new WeakMap<Received, Partial<Record<Agent, string>>>();

/** What a hook written for `dialect` gets on stdin: the caller's own JSON if the two are the same. */
export function payloadFor(dialect: Agent, received: Received, eventKey?: string): string {
  const { respell } = PROFILES[dialect].protocol;
  if (respell && eventKey) return JSON.stringify(respell(JSON.parse(payloadFor(dialect, received)), eventKey));
  const isCaller = dialect === received.event.session.agent;
  if (isCaller && received.text !== undefined) return received.text;
  const texts = written.get(received) ?? {};
  written.set(received, texts);
  texts[dialect] ??= JSON.stringify(isCaller ? received.payload : translate(dialect, received));
  return texts[dialect];
}

/** The output of a tool that has run. */
export function toolResultOf(received: Received): ToolResult | undefined {
  const { event, name, payload } = received;
  const typed = typedEventOf(received)?.result;
  if (typed) return typed;
  if (event.kind === "postToolUseFailure") {
    const exitCode = /^Exit code (\d{1,3})\b/.exec(event.error)?.[1];
    return exitCode ? { text: event.error, exitCode: Number(exitCode) } : { text: event.error };
  }
  if (event.kind !== "postToolUse") return undefined;
  const caller = callerOf(received);
  const response = caller.readFields(payload, name).tool_response;
  return response === undefined ? undefined : caller.readResult(response, event.tool);
}

function translate(agent: Agent, received: Received): JsonObject {
  const { event, name, payload } = received;
  const dialect = PROFILES[agent].protocol;
  const fields: JsonObject = { ...callerOf(received).readFields(payload, name), cwd: event.session.cwd };
  const tool = toolOf(event);
  if (tool) {
    const spelled = translateTool(tool, event.session.agent, agent);
    fields.tool_name = spelled.name;
    fields.tool_input = spelled.input;
    const result = event.kind === "postToolUse" && toolResultOf(received);
    if (result) fields.tool_response = dialect.writeResult(result, tool);
  }
  return dialect.writeFields(fields, received);
}
