import type { JsonObject, Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { blocked, haltAsDeny, halting, isStop, joined, printed, reasonOr, specific } from "../output.js";
import { wrapLike } from "./mcp.js";

const HALTED_BY_DENY = new Set(["PreToolUse", "PostToolUse", "UserPromptSubmit"]);

export function answer(given: Outcome, { name, payload }: Received): Reply {
  const outcome = HALTED_BY_DENY.has(name) ? haltAsDeny(given) : given;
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
