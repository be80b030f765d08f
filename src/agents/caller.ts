import { isInside } from "../../patterns/paths.js";
import { AGENTS, type Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { MAX_JSON_DEPTH } from "../event/limits.js";
import { attempt } from "../system/errors.js";
import { asString } from "../system/json.js";
import { prunedText } from "../system/json-depth.js";
import { plainLine } from "../system/plain-text.js";
import { realPath } from "../system/project.js";
import type { Environment } from "../system/user-folders.js";
import { COMMON, PROFILES } from "./profiles.js";

/**
 * Which agent sent a payload. A sure sign outranks `named`, since Grok also runs the hooks in Claude Code's settings,
 * and so calls a command that says `--agent claude`.
 */
export function identifyCaller(payload: JsonObject, named: Agent | undefined, env: Environment = {}): Agent {
  let likely: Agent | undefined;
  for (const agent of AGENTS) {
    const sign = PROFILES[agent].protocol.recognize(payload, env);
    if (sign === "sure") return agent;
    if (sign) likely ??= agent;
  }
  return named ?? likely ?? COMMON;
}

/** By the letters of each name that an agent has for an event. */
const EVENTS = new Map(
  Object.values(PROFILES).flatMap(({ protocol }) =>
    protocol.events.map((own) => [own.toLowerCase(), protocol.eventName(own)] as const),
  ),
);
const KNOWN_EVENTS = new Set(EVENTS.values());
/** Other programs that run the common agent's hooks add these to its events. */
const FOREIGN_FIELDS = ["conversation_id", "workspace_roots", "timestamp"];

/**
 * For an event that none of the known agents would send: the nearest one that they would, and what the user must hear.
 * An agent may gain events, so a new name in the usual style counts only if it is about a tool call.
 */
export function readStranger(
  payload: JsonObject,
  name: string,
  agent: Agent,
): { payload: JsonObject; name: string; message: string } | undefined {
  const isKnown = KNOWN_EVENTS.has(name);
  if (isKnown && (agent !== COMMON || FOREIGN_FIELDS.every((field) => payload[field] === undefined))) return undefined;
  const meant = isKnown ? name : EVENTS.get(name.slice(0, 60).toLowerCase().replace(/[_-]/g, ""));
  const isAboutCall = /^(pre|before)/i.test(name) && (payload.tool_name ?? payload.command) !== undefined;
  if (!meant && /^[A-Z][A-Za-z]*$/.test(name) && !isAboutCall) return undefined;

  const what = `the event "${plainLine(name, 60)}" is not from an agent that Barbless knows`;
  if (!meant) return { payload, name, message: `${what}, so no guard judged it.` };
  const tool = /^(shell|bash)$/i.test(asString(payload.tool_name) ?? "") && agent === COMMON && { tool_name: "Bash" };
  return {
    payload: { session_id: payload.conversation_id, ...payload, hook_event_name: meant, ...tool },
    name: meant,
    message: `${what}. It was judged as ${meant}, but guards may miss its tools, and it may not obey them.`,
  };
}

/** The folder that the caller was started in, if its variable names only the repository around that. */
export function startBelowRoot(event: Uint8Array, env: Environment, caller?: Agent): string | undefined {
  for (const agent of caller ? [caller] : AGENTS) {
    const { namesRoot, projectVariable = "" } = PROFILES[agent].config;
    const root = namesRoot && env[projectVariable];
    const cwd: unknown = root && fieldsIn(event).cwd;
    if (root && typeof cwd === "string" && isInside(realPath(root), realPath(cwd))) return cwd;
  }
  return undefined;
}

/** For a look at an event before it is received. The engine says what is wrong with one that can't be read. */
export function fieldsIn(event: Uint8Array): JsonObject {
  const text = new TextDecoder().decode(event);
  return { ...attempt(() => JSON.parse(prunedText(text, MAX_JSON_DEPTH) ?? text)) };
}
