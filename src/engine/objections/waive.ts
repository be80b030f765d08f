import type { Decision, Verdict } from "../../event/verdict.js";
import type { Call } from "../../runners/runner.js";
import { verdictOf } from "../fail-open.js";
import type { Ran } from "../run.js";

export function isObjection(decision: Decision | undefined): decision is "deny" | "ask" {
  return decision === "deny" || decision === "ask";
}

/** Sets aside all that an observed hook says, and an objection that the user has made an exception to. */
export function waived(ran: Ran, { received, isExcepted }: Call): Ran {
  const { hook, result } = ran;
  const verdict = verdictOf(ran, received.event);
  if (!verdict) return ran;
  const by = hook.observes ? "observe" : isObjection(verdict.decision) && isExcepted?.(hook) ? "exception" : undefined;
  if (!by) return ran;
  // The user has said yes to the question, which was about the input as the hook rewrote it.
  const updatedInput = by === "exception" && verdict.decision === "ask" ? verdict.updatedInput : undefined;
  const left: Verdict = { decision: "pass", updatedInput };
  return {
    ...ran,
    hook: { ...hook, onFailure: "continue" },
    result: { ...result, verdict: left },
    waived: { by, verdict },
  };
}
