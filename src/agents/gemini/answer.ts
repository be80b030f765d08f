import type { JsonObject, Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { blocked, contextInReason, denyAsFeedback, halting, joined, printed, reasonOr, specific } from "../output.js";
import { ownEventName } from "./event-names.js";

export function answer(given: Outcome, { name }: Received, hasContext: boolean): Reply {
  const { replaceResult, ...native } = given.native?.gemini ?? {};
  const outcome = name !== "PostToolUse" ? given : replaceResult ? contextInReason(given) : denyAsFeedback(given);
  const { decision, reason, messages } = outcome;
  // The prompt of an ask shows the system message, not the reason.
  const systemMessage = joined(decision === "ask" && reason ? [reason, ...messages] : messages);
  const output: JsonObject = {
    ...(decision === "deny" && { decision, reason: reasonOr(reason) }),
    ...(decision === "ask" && { decision, reason }),
    ...halting(outcome),
    systemMessage,
    ...specific(ownEventName(name), {
      ...native,
      tool_input: outcome.updatedInput,
      additionalContext: hasContext ? joined(outcome.context) : undefined,
    }),
  };
  return decision === "deny" ? blocked(reason, output) : printed(output);
}
