import { type JsonObject, type Received, toolOf } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { blocked, denyAsFeedback, joined, printed, REWRITE_LOST, reasonOr, withoutHalt } from "../output.js";

/** A line of this shape is its only way to show the user a hook's message. */
export function notice(message: string): JsonObject {
  return { type: "progress", message };
}

const PATCH_REWRITTEN = "A hook rewrote this patch, and Copilot CLI can't take a new one. Write this instead:";

/** Answers at the top level hold under both forms of an event. */
export function answer(given: Outcome, received: Received, hasContext: boolean): Reply {
  const { name } = received;
  const { updatedToolOutput, updatedMCPToolOutput, ...native } = given.native?.copilot ?? {};
  const { decision, reason, updatedInput, context, messages } = safeForm(withoutHalt(given, name), received);
  const word = decision === "pass" ? undefined : decision;
  const why = decision === "deny" ? reasonOr(reason) : word && reason;
  const output: JsonObject = {
    ...native,
    modifiedResult: updatedToolOutput ?? updatedMCPToolOutput,
    additionalContext: hasContext ? joined(context) : undefined,
  };
  if (name === "PreToolUse") {
    Object.assign(output, { permissionDecision: word, permissionDecisionReason: why, modifiedArgs: updatedInput });
  } else if (name === "PermissionRequest") Object.assign(output, { behavior: word, message: why });
  else if (decision === "deny") Object.assign(output, { decision: "block", reason: why });

  // On other events it takes exit code 2 for a warning.
  const reply = decision === "deny" && name === "PreToolUse" ? blocked(reason, output) : printed(output);
  return { ...reply, stdout: messages.map((message) => printed(notice(message)).stdout).join("") + reply.stdout };
}

function safeForm(outcome: Outcome, { name, event }: Received): Outcome {
  const { updatedInput, decision, messages } = outcome;
  if (name === "PostToolUse") return denyAsFeedback(outcome);
  if (!updatedInput || decision === "deny") return outcome;
  if (name === "PermissionRequest") return { ...outcome, decision: "pass", messages: [...messages, REWRITE_LOST] };
  if (toolOf(event)?.name !== "apply_patch") return outcome;
  return {
    ...outcome,
    decision: "deny",
    reason: `${PATCH_REWRITTEN}\n${updatedInput.command}`,
    updatedInput: undefined,
  };
}
