import { isDeepStrictEqual } from "node:util";
import { withToolInput } from "../dialects/index.js";
import { type Event, type JsonObject, toolOf } from "../event/event.js";
import type { Outcome, Run } from "../event/outcome.js";
import type { Call } from "../runners/runner.js";
import { plainText } from "../system/plain-text.js";
import type { AdmittedHook } from "../trust/admit.js";
import { describeConflict, finalRewrite, merge, type Vote } from "./merge.js";
import { CHAIN_ENDED, type Ran, runAll } from "./run.js";
import { UntrustedBudget } from "./untrusted-budget.js";

export interface Dispatched {
  outcome: Outcome;
  ran: readonly Ran[];
}

/** Whether the user has yet to hear a message that would be the same on every event. */
export type IsNews = (message: string) => boolean;

/** Runs the hooks that match an event, and merges their verdicts. `select` lists the hooks that match. */
export async function dispatch(
  hooks: readonly AdmittedHook[],
  call: Call,
  select: (call: Call) => readonly AdmittedHook[],
  isNews: IsNews,
): Promise<Dispatched> {
  const outcome = emptyOutcome();
  const budget = new UntrustedBudget();
  const ran = await runAll(hooks, call, budget);

  const rewrite = isBeforeTool(call.received.event) ? finalRewrite(ran) : undefined;
  const rewritten = rewrite?.result.verdict?.updatedInput;
  const conflict = rewrite && describeConflict(ran, rewrite);
  if (conflict) outcome.messages.push(conflict);
  const askedAgain = rewritten ? await askAgain(ran, rewritten, call, select, budget) : [];
  budget.end();

  const votes: Vote[] = [];
  for (const each of askedAgain.length > 0 ? [...ran, ...askedAgain] : ran) {
    outcome.runs.push(toRun(each));
    const verdict = failOpen(each, call.received.event, outcome.messages, isNews);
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

const WHAT_HAPPENED = { failed: "failed", timeout: "timed out", limit: "hit a limit", skipped: "was skipped" } as const;

/** The one place where a failure becomes "go on, and say so", or a deny if the hook asked for that. */
function failOpen(
  { hook, result }: Ran,
  event: Event,
  messages: string[],
  isNews: IsNews,
): Vote["verdict"] | undefined {
  for (const warning of result.warnings ?? []) messages.push(plainText(`Barbless: the hook ${hook.name}: ${warning}`));
  if (result.status === "ok" || result.detail === CHAIN_ENDED) return result.verdict;

  const message = plainText(`Barbless: the hook ${hook.name} ${WHAT_HAPPENED[result.status]}. ${result.detail ?? ""}`);
  if (result.status === "skipped") {
    if (isNews(message)) messages.push(message);
    return undefined;
  }
  messages.push(message);
  // A broken Stop hook that blocked would keep the agent at work for no reason that the model can remove.
  const mayBlock = hook.onFailure === "block" && event.kind !== "stop" && event.kind !== "subagentStop";
  return mayBlock ? { decision: "deny", reason: message } : result.verdict;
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
