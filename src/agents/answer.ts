import type { Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import { sortOut } from "./losses.js";
import { blocked, contextInReason, isStop, printed } from "./output.js";
import { callerOf } from "./profiles.js";

/** The outcome, as the calling agent expects it from a hook. It exits 2 only for a deny. */
export function answer(received: Received, outcome: Outcome): Reply {
  if (received.name) {
    const { outcome: kept, losses } = sortOut(outcome, received);
    const told = losses.length > 0 ? { ...kept, messages: [...kept.messages, ...losses] } : kept;
    return callerOf(received).answer(fitToEvent(told, received), received, deliversContext(received));
  }
  // Of an event that could not be read, the agent and the kind are unknown: these two forms hold for all.
  if (outcome.decision === "deny") return blocked(outcome.reason);
  return printed({ systemMessage: outcome.messages.join("\n") || undefined });
}

/** The messages that `answer` adds, for the parts of an outcome that the caller can't carry. */
export function lossesIn(received: Received, outcome: Outcome): string[] {
  return received.name ? sortOut(outcome, received).losses : [];
}

/** Whether the caller hands `context` to the model on this event. */
export function deliversContext(received: Received): boolean {
  return callerOf(received).contextEvents.has(received.name);
}

/** Turns what the event has no place for into the nearest thing that it has, so that nothing is lost in silence. */
function fitToEvent(outcome: Outcome, received: Received): Outcome {
  const { decision, reason, context, messages } = outcome;
  const { name } = received;
  const hasContext = deliversContext(received);
  const withReason = (list: string[]): string[] => (reason ? [...list, reason] : list);

  // Where there is nobody to ask, a hook that wanted the user's consent has not got it.
  if (decision === "ask" && ASKS_ARE_DENIED.has(name)) return { ...outcome, decision: "deny" };
  if (decision === "ask" && !ASKS.has(name)) {
    return fitToEvent({ ...outcome, decision: "pass", messages: withReason(messages) }, received);
  }
  if (decision === "deny" && !callerOf(received).canBlock(name)) {
    return name === "PostToolUseFailure" && hasContext
      ? { ...outcome, decision: "pass", context: withReason(context) }
      : { ...outcome, decision: "pass", messages: withReason(messages) };
  }
  if (hasContext || context.length === 0) return outcome;
  if (decision === "deny") return contextInReason(outcome);
  // On a stop, context would keep the agent at work, which is for a deny to do.
  return isStop(name) ? { ...outcome, context: [], messages: [...messages, ...context] } : outcome;
}

/** On a permission request the agent asks anyway, and has no place for the reason. */
const ASKS = new Set(["PreToolUse", "PreModelSwitch"]);
const ASKS_ARE_DENIED = new Set(["UserPromptSubmit", "UserPromptExpansion", "PreSkillShellCommand"]);
