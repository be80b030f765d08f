import { withToolInput } from "../agents/index.js";
import { type Event, isBeforeTool } from "../event/event.js";
import type { Outcome, Run } from "../event/outcome.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";
import { type IsUntold, messagesAbout, verdictOf } from "./fail-open.js";
import { judgeReadings } from "./judge-readings.js";
import { type Guards, judgeRewrite } from "./judge-rewrite.js";
import { describeConflict, describeReplacements, finalRewrite, merge, type Vote } from "./merge.js";
import { ruleIn } from "./objections/signature.js";
import { isObjection } from "./objections/waive.js";
import { type Ran, runAll } from "./run.js";

export interface Dispatched {
  outcome: Outcome;
  ran: readonly Ran[];
  /** Those of the outcome's messages that tell how runs ended. */
  aboutRuns?: readonly string[];
}

/** Runs the hooks that match an event, and merges their verdicts. `guards` is asked about its other forms. */
export async function dispatch(
  hooks: readonly AdmittedHook[],
  call: Call,
  guards: Guards,
  isUntold: IsUntold,
): Promise<Dispatched> {
  const { event } = call.received;
  const first = await runAll(hooks, call);

  const rewrite = isBeforeTool(event) ? finalRewrite(first) : undefined;
  const rewritten = rewrite?.result.verdict?.updatedInput;
  const isOpen = !first.some((each) => verdictOf(each, event)?.decision === "deny");
  const second = isOpen && rewritten ? await judgeRewrite(first, rewritten, call, guards) : undefined;
  const own = second ? [...first, ...second.ran] : first;
  const final = rewritten ? { ...call, received: withToolInput(call.received, rewritten) } : call;
  const ran = isOpen ? await judgeReadings(own, final, guards) : own;

  const aboutRuns = messagesAbout(ran, isUntold);
  const outcome = { ...emptyOutcome(), messages: [...aboutRuns], runs: ran.map((each) => toRun(each, event)) };
  const conflict = event.kind === "postToolUse" ? describeReplacements(ran) : rewrite && describeConflict(ran, rewrite);
  if (conflict) outcome.messages.push(conflict);

  const votes: Vote[] = [];
  for (const each of ran) {
    const verdict = verdictOf(each, event);
    if (!verdict) continue;
    const isVoid = second?.inDoubt && verdict.decision === "allow";
    votes.push({ hook: each.hook.name, verdict: isVoid ? { ...verdict, decision: "pass" } : verdict, saw: each.saw });
  }
  merge(outcome, votes, rewritten);
  return { outcome, ran, aboutRuns };
}

export function emptyOutcome(): Outcome {
  return { decision: "pass", context: [], messages: [], runs: [] };
}

function toRun(ran: Ran, event: Event): Run {
  const { hook, result, ms, waived } = ran;
  const run: Run = { hook: hook.name, status: result.status, ms };
  if (result.detail !== undefined) run.detail = result.detail;
  const verdict = waived?.verdict ?? verdictOf(ran, event);
  if (verdict) run.decision = verdict.decision;
  if (waived) run.waived = waived.by;
  if (verdict?.reason && isObjection(verdict.decision)) {
    run.reason = verdict.reason;
    const rule = ruleIn(verdict.reason);
    if (rule) run.rule = rule;
  }
  if (result.warnings?.length) run.warnings = result.warnings;
  if (result.fuel !== undefined) run.fuel = result.fuel;
  if (result.memoryBytes !== undefined) run.memoryBytes = result.memoryBytes;
  if (result.log) run.log = result.log;
  return run;
}
