import { isDeepStrictEqual } from "node:util";
import { withToolInput } from "../dialects/index.js";
import { type Event, type JsonObject, toolOf } from "../event/event.js";
import type { Outcome, Run } from "../event/outcome.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";
import { type IsNews, messagesAbout, verdictOf } from "./fail-open.js";
import { describeConflict, finalRewrite, merge, type Vote } from "./merge.js";
import { type Ran, runAll } from "./run.js";
import { UntrustedBudget } from "./untrusted-budget.js";

export interface Dispatched {
  outcome: Outcome;
  ran: readonly Ran[];
}

/** Runs the hooks that match an event, and merges their verdicts. `select` lists the hooks that match. */
export async function dispatch(
  hooks: readonly AdmittedHook[],
  call: Call,
  select: (call: Call) => readonly AdmittedHook[],
  isNews: IsNews,
): Promise<Dispatched> {
  const { event } = call.received;
  const budget = new UntrustedBudget();
  const ran = await runAll(hooks, call, budget);

  const rewrite = isBeforeTool(event) ? finalRewrite(ran) : undefined;
  const rewritten = rewrite?.result.verdict?.updatedInput;
  const everyRun = rewritten ? [...ran, ...(await askAgain(ran, rewritten, call, select, budget))] : ran;
  budget.end();

  const outcome = { ...emptyOutcome(), messages: messagesAbout(everyRun, isNews), runs: everyRun.map(toRun) };
  const conflict = rewrite && describeConflict(ran, rewrite);
  if (conflict) outcome.messages.push(conflict);

  const votes: Vote[] = [];
  for (const each of everyRun) {
    const verdict = verdictOf(each, event);
    if (verdict) votes.push({ hook: each.hook.name, verdict, saw: each.saw });
  }
  merge(outcome, votes, rewritten);
  return { outcome, ran };
}

export function emptyOutcome(): Outcome {
  return { decision: "pass", context: [], messages: [], runs: [] };
}

/** A rewrite can't slip past a guard: the Wasm hooks that have not seen the final input judge it too. */
async function askAgain(
  ran: readonly Ran[],
  input: JsonObject,
  call: Call,
  select: (call: Call) => readonly AdmittedHook[],
  budget: UntrustedBudget,
): Promise<Ran[]> {
  if (isDeepStrictEqual(input, toolOf(call.received.event)?.input)) return [];
  if (ran.some(({ result }) => result.verdict?.decision === "deny")) return [];

  const again = { ...call, received: withToolInput(call.received, input) };
  const authors = ran.filter(({ result }) => isDeepStrictEqual(result.verdict?.updatedInput, input));
  const guards = select(again).filter(
    (hook) => hook.handler.type === "wasm" && !hook.skipped && !authors.some((author) => author.hook === hook),
  );
  // Only the decision counts now. A hook that would rewrite this input too has not allowed it as it stands.
  return (await runAll(guards, again, budget)).map((each) => {
    const { verdict } = each.result;
    if (!verdict) return each;
    const decision = verdict.decision === "allow" && verdict.updatedInput ? "pass" : verdict.decision;
    return { ...each, result: { ...each.result, verdict: { decision, reason: verdict.reason, halt: verdict.halt } } };
  });
}

function isBeforeTool({ kind }: Event): boolean {
  return kind === "preToolUse" || kind === "permissionRequest";
}

function toRun({ hook, result, ms }: Ran): Run {
  const run: Run = { hook: hook.name, status: result.status, ms };
  if (result.detail !== undefined) run.detail = result.detail;
  if (result.verdict) run.decision = result.verdict.decision;
  if (result.warnings?.length) run.warnings = result.warnings;
  if (result.fuel !== undefined) run.fuel = result.fuel;
  if (result.memoryBytes !== undefined) run.memoryBytes = result.memoryBytes;
  if (result.log) run.log = result.log;
  return run;
}
