import type { JsonObject, Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import {
  blocked,
  contextInReason,
  haltAsDeny,
  halting,
  isStop,
  joined,
  printed,
  reasonOr,
  specific,
} from "../output.js";
import { wrapLike } from "./mcp.js";

const HALTED_BY_DENY = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit"]);

/** Grok reads no further, and takes JSON that is cut short for no answer. */
const MAX_STDOUT_BYTES = 64 * 1024;
const SHORTEST_CUT = 256;
/** The rest is for the texts, at their shortest. */
const MAX_REWRITE_BYTES = MAX_STDOUT_BYTES - 8 * 1024;
const REWRITE_TOO_LARGE = `A hook rewrote this call, and Grok takes no new input of over ${MAX_REWRITE_BYTES / 1024} KiB. Do the work in smaller calls.`;

/** The user's own hooks come first in each text, so a flood from a project's costs only its own words. */
export function answer(given: Outcome, received: Received): Reply {
  const outcome = safeForm(given, received.name);
  let reply = wholeAnswer(outcome, received);
  for (let max = 16_384; max >= SHORTEST_CUT && Buffer.byteLength(reply.stdout) > MAX_STDOUT_BYTES; max /= 2) {
    const cut = (text: string): string => (text.length > max ? `${text.slice(0, max)}…` : text);
    const { reason, halt, context, messages } = outcome;
    const lists = { context: [cut(context.join("\n"))], messages: [cut(messages.join("\n"))] };
    reply = wholeAnswer({ ...outcome, ...lists, reason: reason && cut(reason), halt: halt && cut(halt) }, received);
  }
  return reply;
}

function safeForm(given: Outcome, name: string): Outcome {
  let outcome = HALTED_BY_DENY.has(name) ? haltAsDeny(given) : given;
  if (name !== "PreToolUse") return outcome;
  if (outcome.updatedInput && Buffer.byteLength(JSON.stringify(outcome.updatedInput)) > MAX_REWRITE_BYTES) {
    outcome = { ...outcome, decision: "deny", reason: REWRITE_TOO_LARGE, updatedInput: undefined };
  }
  // Context comes with the tool's result, which a denied call doesn't have.
  return contextInReason(outcome);
}

function wholeAnswer(outcome: Outcome, { name, payload }: Received): Reply {
  const { decision, reason } = outcome;
  const top: JsonObject = { ...halting(outcome), systemMessage: joined(outcome.messages) };
  const own: JsonObject = { ...outcome.native?.grok, additionalContext: joined(outcome.context) };

  if (name === "PreToolUse") {
    own.updatedInput = outcome.updatedInput && wrapLike(payload, outcome.updatedInput);
    if (decision === "deny" || decision === "ask") {
      // Older versions read only the first form.
      Object.assign(top, { decision, reason });
      Object.assign(own, { permissionDecision: decision, permissionDecisionReason: reason });
    }
  } else if (decision === "deny") {
    Object.assign(top, { decision: "block", reason: reasonOr(reason) });
  }
  const output = { ...top, ...specific(name, own) };
  // After a tool, a non-zero exit would discard everything but the reason.
  const hasMore = name === "PostToolUse" ? "hookSpecificOutput" in output : isStop(name) && "continue" in top;
  return decision === "deny" && !hasMore ? blocked(reason, output) : printed(output);
}
