// The pieces of an answer that several agents share.
import type { JsonObject } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import { compact } from "./values.js";

/** JSON.stringify escapes only half a surrogate pair. An agent written in Rust would refuse the whole answer over one. */
const ESCAPES = /\\\\|\\ud[89a-f][\da-f]{2}/g;

export const REWRITE_LOST: string =
  "Barbless: a hook rewrote the tool's input, but this permission request can't carry that, so the prompt is about the original input. Rewrite on PreToolUse instead.";

export function printed(output: JsonObject): Reply {
  const json = JSON.stringify(output).replace(ESCAPES, (found) => (found === "\\\\" ? found : "\\ufffd"));
  return { exitCode: 0, stdout: json === "{}" ? "" : `${json}\n`, stderr: "" };
}

/** Exit 2 with a reason on stderr, which Codex and Gemini CLI require. `output` says the same more exactly. */
export function blocked(reason: string | undefined, output: JsonObject = {}): Reply {
  return { exitCode: 2, stdout: printed(output).stdout, stderr: `${reasonOr(reason)}\n` };
}

export function reasonOr(reason: string | undefined): string {
  return reason?.trim() ? reason : "Blocked by a hook.";
}

export function specific(hookEventName: string, fields: JsonObject): JsonObject {
  const given = compact(fields);
  return Object.keys(given).length > 0 ? { hookSpecificOutput: { hookEventName, ...given } } : {};
}

export function joined(texts: readonly string[]): string | undefined {
  return texts.join("\n") || undefined;
}

export function halting({ halt }: Outcome): JsonObject {
  return halt === undefined ? {} : { continue: false, stopReason: halt };
}

/** For an agent that can't end its turn at this point: the next step at least is refused. */
export function haltAsDeny(outcome: Outcome): Outcome {
  if (outcome.halt === undefined) return outcome;
  const reasons = [outcome.decision === "deny" ? outcome.reason : undefined, outcome.halt];
  const reason = [...new Set(reasons.filter(Boolean))].join("\n");
  return { ...outcome, decision: "deny", reason, halt: undefined, updatedInput: undefined };
}

/** For an agent that has no way to end its turn. After a tool, the model and the user can only be told. */
export function withoutHalt(outcome: Outcome, name: string): Outcome {
  const { halt, context, messages } = outcome;
  if (halt === undefined) return outcome;
  if (isStop(name)) return { ...outcome, decision: "pass", halt: undefined, messages: [...messages, halt] };
  if (["PreToolUse", "PermissionRequest", "UserPromptSubmit"].includes(name)) return haltAsDeny(outcome);
  if (name !== "PostToolUse") return { ...outcome, halt: undefined };
  const told = `A hook asks that the turn end here: ${halt}`;
  return { ...outcome, halt: undefined, context: [...context, told], messages: [...messages, told] };
}

/** For an agent that would run the tool. */
export function askAsDeny(outcome: Outcome, title: string): Outcome {
  if (outcome.decision !== "ask") return outcome;
  const reason = `${outcome.reason ?? ""}\nA hook wants the user's consent to this call, and ${title} can't ask for it. Ask the user to do this step.`;
  return { ...outcome, decision: "deny", reason: reason.trim(), updatedInput: undefined };
}

/** For an agent whose deny after a tool would take the place of the result. */
export function denyAsFeedback(outcome: Outcome): Outcome {
  if (outcome.decision !== "deny") return outcome;
  return { ...outcome, decision: "pass", context: [reasonOr(outcome.reason), ...outcome.context] };
}

/** For an agent that drops the context that comes with a deny. */
export function contextInReason(outcome: Outcome): Outcome {
  if (outcome.decision !== "deny" || outcome.context.length === 0) return outcome;
  return { ...outcome, reason: joined([reasonOr(outcome.reason), ...outcome.context]), context: [] };
}

export function isStop(name: string): boolean {
  return name === "Stop" || name === "SubagentStop";
}
