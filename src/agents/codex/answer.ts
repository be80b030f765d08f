import type { JsonObject, Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import {
  askAsDeny,
  blocked,
  denyAsFeedback,
  haltAsDeny,
  halting,
  joined,
  printed,
  REWRITE_LOST,
  reasonOr,
  specific,
} from "../output.js";

/** Codex takes any field that it doesn't expect for a failure, and runs the tool. So only the listed ones are sent. */
export function answer(given: Outcome, { name }: Received, hasContext: boolean): Reply {
  const outcome = safeForm(given, name);
  const { decision, reason, updatedInput } = outcome;
  const top: JsonObject = { ...halting(outcome), systemMessage: joined(outcome.messages) };
  const own: JsonObject = { additionalContext: hasContext ? joined(outcome.context) : undefined };

  if (name === "PermissionRequest") {
    if (decision === "deny") own.decision = { behavior: "deny", message: reasonOr(reason) };
    else if (updatedInput) top.systemMessage = joined([...outcome.messages, REWRITE_LOST]);
    else if (decision === "allow") own.decision = { behavior: "allow" };
  } else if (decision === "deny") {
    // With exit code 2, stdout is not read.
    if (!top.systemMessage && !own.additionalContext && outcome.halt === undefined) return blocked(reason);
    if (name === "PreToolUse")
      Object.assign(own, { permissionDecision: "deny", permissionDecisionReason: reasonOr(reason) });
    else Object.assign(top, { decision: "block", reason: reasonOr(reason) });
  } else if (name === "PreToolUse" && updatedInput) {
    Object.assign(own, { permissionDecision: "allow", updatedInput });
  }
  return printed({ ...top, ...specific(name, own) });
}

function safeForm(outcome: Outcome, name: string): Outcome {
  if (name === "PostToolUse") return outcome.native?.codex?.replaceResult ? outcome : denyAsFeedback(outcome);
  if (name === "PermissionRequest") return haltAsDeny(outcome);
  return name === "PreToolUse" ? haltAsDeny(askAsDeny(outcome, "Codex")) : outcome;
}
