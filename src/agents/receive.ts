import { AGENTS, type Agent } from "../event/agent.js";
import { type Event, type JsonObject, type Received, toolOf } from "../event/event.js";
import { MAX_EVENT_BYTES, MAX_JSON_DEPTH } from "../event/limits.js";
import { messageOf } from "../system/errors.js";
import { isObject } from "../system/json.js";
import { isDeeperThan, prunedText, prunedValue } from "../system/json-depth.js";
import { MIB } from "../system/units.js";
import { type Environment, homeOf } from "../system/user-folders.js";
import { identifyCaller, readStranger } from "./caller.js";
import { readOccurrence, readSession, TOOL_EVENTS } from "./occurrence.js";
import { COMMON, callerOf, PROFILES } from "./profiles.js";
import type { Whereabouts } from "./tools/paths.js";
import { readTool } from "./tools/read-tool.js";
import { receiveTyped, withTypedInput } from "./typed-event.js";

export interface ReceiveOptions {
  /** The caller, where the event doesn't show it. */
  agent?: Agent;
  /** For an event that names no working directory. */
  cwd: string;
  /** The variables that the caller gave its hook. */
  env?: Environment;
}

const TOO_LARGE = `The event is larger than the limit of ${MAX_EVENT_BYTES / MIB} MiB, so it could not be judged.`;
const TOO_DEEP = `The event is nested deeper than the limit of ${MAX_JSON_DEPTH} levels, so it could not be judged whole.`;

/** Reads a typed event, any agent's JSON as an object, or that JSON as text or bytes. It never throws. */
export function receive(payload: unknown, options: ReceiveOptions): Received {
  try {
    if (typeof payload === "string" || payload instanceof Uint8Array) return receiveText(payload, options);
    let received = receiveValue(payload, options);
    // A tool's response may be large, and is looked into only for a hook that wants it.
    if (isDeeperThan(toolOf(received.event)?.input, MAX_JSON_DEPTH - 1)) {
      received = lacking(receiveValue(prunedValue(payload, MAX_JSON_DEPTH), options), TOO_DEEP);
    }
    if (judgedLength(received.event) > MAX_EVENT_BYTES) {
      received.incomplete = TOO_LARGE;
      received.partial = undefined;
    }
    return received;
  } catch (error) {
    return unreadable(`The event could not be read: ${messageOf(error)}.`, options);
  }
}

/** The same event, with another input for its tool. */
export function withToolInput(received: Received, input: JsonObject): Received {
  const { agent, cwd, home } = received.event.session;
  if (!toolOf(received.event)) return received;
  const typed = withTypedInput(received, input);
  if (typed) return typed;
  const payload = callerOf(received).withToolInput(received.payload, input);
  return readPayload(payload, received.name, agent, { cwd: received.agentCwd ?? cwd, home });
}

const decoder = new TextDecoder();

function receiveText(source: string | Uint8Array, options: ReceiveOptions): Received {
  // No character takes more than three bytes for each of its UTF-16 units, so a short text need not be measured.
  if (source.length * 3 > MAX_EVENT_BYTES && Buffer.byteLength(source) > MAX_EVENT_BYTES) {
    return unreadable(TOO_LARGE, options);
  }
  const text = typeof source === "string" ? source.replace(/^\uFEFF/, "") : decoder.decode(source);
  const pruned = prunedText(text, MAX_JSON_DEPTH);
  let value: unknown;
  try {
    value = JSON.parse(pruned ?? text);
  } catch {
    if (pruned) return unreadable(TOO_DEEP, options);
    // The parser's message quotes the text, which may hold a secret.
    const what = text.trim() ? "is not valid JSON" : "is empty";
    return unreadable(`The event ${what}, so it could not be judged: send one JSON object.`, options);
  }
  const received = receiveValue(value, options);
  if (pruned) return lacking(received, TOO_DEEP);
  if (received.name && !received.partial && !received.fromStranger && !isTyped(value as JsonObject))
    received.text = text;
  return received;
}

/** Marks an event of which a part is missing. The rest can be judged, unless it has a fault of its own. */
function lacking(received: Received, why: string, part: Received["partial"] = "input"): Received {
  if (received.partial || !received.incomplete) received.partial = part;
  received.incomplete = why;
  return received;
}

function receiveValue(value: unknown, options: ReceiveOptions): Received {
  if (!isObject(value)) return unreadable("The event is not a JSON object, so it could not be judged.", options);
  if (isTyped(value)) return receiveTyped(value, options);
  const agent = identifyCaller(value, options.agent, options.env);
  const { protocol } = PROFILES[agent];
  const ownName = protocol.eventIn(value);
  const name = ownName && protocol.eventName(ownName);
  if (!name) return unreadable("The event has no hook_event_name, so it could not be judged.", { ...options, agent });
  const at = { cwd: options.cwd, home: options.env && homeOf(options.env) };
  const stranger = readStranger(value, name, agent);
  if (!stranger) return readPayload(value, name, agent, at);
  return { ...readPayload(stranger.payload, stranger.name, agent, at), fromStranger: stranger.message };
}

function isTyped(value: JsonObject): boolean {
  return (
    typeof value.kind === "string" && AGENTS.every((agent) => PROFILES[agent].protocol.eventIn(value) === undefined)
  );
}

function readPayload(given: JsonObject, name: string, agent: Agent, { cwd, home }: Whereabouts): Received {
  const { protocol } = PROFILES[agent];
  const cut = protocol.cutShort(given);
  const payload = cut?.mended ?? given;
  const fields = protocol.readFields(payload, name);
  const session = readSession(agent, fields, name, cwd);
  if (home) session.home = home;
  const read = TOOL_EVENTS.has(name) || fields.tool_name ? readTool(fields, session) : undefined;
  const event = readOccurrence(name, fields, read?.tool) as Event;
  event.session = session;

  const received: Received = { event, name, payload };
  if (read?.folder) [received.agentCwd, session.cwd] = [session.cwd, read.folder];
  if (read?.incomplete) received.incomplete = read.incomplete;
  return cut ? lacking(received, cut.why, cut.part) : received;
}

/** An object has no size without a walk over all of it, so only the texts that every hook is handed are measured. */
function judgedLength(event: Event): number {
  if (event.kind === "userPromptSubmit") return event.prompt.length;
  const tool = toolOf(event);
  if (tool?.kind === "shell") return tool.command.length;
  if (tool?.kind !== "edit") return 0;
  return tool.changes.reduce((sum, { oldText, newText }) => sum + newText.length + (oldText?.length ?? 0), 0);
}

function unreadable(incomplete: string, { agent = COMMON, cwd }: ReceiveOptions): Received {
  return { event: { kind: "other", name: "", session: { agent, id: "", cwd } }, name: "", payload: {}, incomplete };
}
