// A guard judges one action. A call that does more, or does it under another name, has further readings: each is
// the event that the caller would have sent for a plain call with that effect.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Received, type Session, type ToolCall, toolOf } from "../../event/event.js";
import { MAX_EVENT_BYTES, MAX_READINGS } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { callerOf, PROFILES } from "../profiles.js";
import { receiveTyped, typedEventOf } from "../typed-event.js";
import { stringsIn } from "../values.js";
import { writtenPath } from "./action.js";
import { type Effect, effectsOf, firstPathOf, TOO_MANY } from "./effects.js";
import { spellingOf, toCommonKeys } from "./read-tool.js";
import { toolNameIn } from "./translate.js";

export interface Readings {
  /** The call's own action as a plain call, if the caller's JSON or its event would hide that from a guard. */
  plain?: Received;
  /** Its other effects. */
  further: Received[];
  /** Why there are more that could not be listed. */
  doubt?: string;
}

/** The text of all of a call's readings together, where each counts for a part of it, even if it is a repeat. */
const MAX_LENGTH = 4 * MAX_EVENT_BYTES;
const LEAST_LENGTH = MAX_LENGTH / (20 * MAX_READINGS);

/** Nothing, unless the tool has yet to run. It looks at the disk. */
export function readingsOf(received: Received): Readings | undefined {
  const { event, name } = received;
  const { session } = event;
  const tool = toolOf(event);
  const isUnannounced = callerOf(received).otherToolGates.includes(name);
  if (!tool || !(isUnannounced || event.kind === "preToolUse" || event.kind === "permissionRequest")) return undefined;

  const kind = event.kind === "permissionRequest" ? event.kind : "preToolUse";
  const asEvent = ({ cwd = session.cwd, ...action }: Effect): Received => {
    const reading = receiveTyped({ kind, tool: { ...action, id: tool.id }, session: { ...session, cwd } }, session);
    return Object.assign(reading, { agentCwd: received.agentCwd ?? session.cwd });
  };
  const { name: _, id, input, ...own } = tool;
  const isHidden = isUnannounced || (!typedEventOf(received) && isSpelledOddly(tool, session));
  const effects: Effect[] = [own];
  let doubt: string | undefined;
  try {
    let length = 0;
    for (const effect of effectsOf(tool, session)) {
      length += stringsIn(effect).reduce((sum, text) => sum + text.length, LEAST_LENGTH);
      if (length > MAX_LENGTH) throw new InputError(TOO_MANY);
      if (effects.some((each) => isDeepStrictEqual(each, effect))) continue;
      if (effects.length > MAX_READINGS) throw new InputError(TOO_MANY);
      effects.push(effect);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    doubt = error.message;
  }
  if (effects.length === 1 && !isHidden && !doubt) return undefined;
  const plain = isHidden && own.kind !== "other" && own.kind !== "mcp" ? asEvent(own) : undefined;
  return { plain, further: effects.slice(1).map(asEvent), doubt };
}

/** Whether the caller has a more usual tool for this, or will use another path than the one that is written. */
function isSpelledOddly(tool: ToolCall, { agent, cwd }: Session): boolean {
  if (!["shell", "edit", "read", "search"].includes(tool.kind)) return false;
  const spelling = spellingOf(PROFILES[agent].protocol, tool.name);
  const isUsual = spelling
    ? toolNameIn(agent, tool, agent) === tool.name
    : tool.kind !== "shell" || tool.name === "Bash";
  const [written, used] = [writtenPath(toCommonKeys(spelling, tool.input)), firstPathOf(tool)];
  return !isUsual || (written !== undefined && used !== undefined && resolve(cwd, written) !== used);
}
