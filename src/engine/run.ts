import { withToolInput } from "../agents/index.js";
import { PROFILES } from "../agents/profiles.js";
import type { Handler } from "../config/hook.js";
import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { toolOf } from "../event/event.js";
import type { Run, RunResult } from "../event/outcome.js";
import type { Verdict } from "../event/verdict.js";
import { runHandler, startWasmBatch } from "../runners/index.js";
import type { Call, Runner } from "../runners/runner.js";
import { messageOf } from "../system/errors.js";
import type { AdmittedHook } from "../trust/admit.js";
import { withinPowers } from "../trust/powers.js";
import { waived } from "./objections/waive.js";
import { settled } from "./settle.js";
import { UntrustedBudget } from "./untrusted-budget.js";

/** One hook's result, and the tool input that it judged. */
export interface Ran {
  hook: AdmittedHook;
  result: RunResult;
  ms: number;
  saw: JsonObject | undefined;
  /** A verdict that was set aside. `result` no longer holds it. */
  waived?: { by: NonNullable<Run["waived"]>; verdict: Verdict };
}

/** Runs hooks side by side, but for those whose own agent would run them in order. Results are in config order. */
export async function runAll(
  hooks: readonly AdmittedHook[],
  call: Call,
  { mayPassRewrites = true }: { mayPassRewrites?: boolean } = {},
): Promise<Ran[]> {
  const budget = new UntrustedBudget();
  const chains = new Map<Agent, Promise<Ran> | undefined>();
  for (const hook of hooks) if (hook.sequential) chains.set(hook.dialect, undefined);
  const isChained = ({ dialect, origin }: AdmittedHook): boolean => chains.has(dialect) && origin.source !== "barbless";
  const batch = startWasmBatch(
    hooks.filter((hook) => !hook.policy.rationed && !isChained(hook) && !whyNotRun(hook, call)),
    call,
  );

  const all = await Promise.all(
    hooks.map((hook) => {
      if (hook.policy.rationed) return runOne(hook, call, () => budget.run(hook, call));
      if (!isChained(hook)) return runOne(hook, call, () => batch.get(hook) ?? runHandler(hook, call));
      const ran = runAfter(chains.get(hook.dialect), hook, call, mayPassRewrites);
      chains.set(hook.dialect, ran);
      return ran;
    }),
  );
  budget.end();
  return all;
}

const CHAIN_ENDED: RunResult = {
  status: "skipped",
  cause: "chainEnded",
  detail: "An earlier hook had already denied the call.",
};

async function runAfter(
  previous: Promise<Ran> | undefined,
  hook: AdmittedHook,
  call: Call,
  mayPassRewrites: boolean,
): Promise<Ran> {
  if (!previous) return runOne(hook, call);
  const { result, saw } = await previous;
  if (call.received.event.kind !== "preToolUse") return runOne(hook, call);

  const { endsAtDeny, passesRewritesOn } = PROFILES[hook.dialect].running.chain;
  if (endsAtDeny && (result.verdict?.decision === "deny" || result.cause === "chainEnded")) {
    return { hook, result: CHAIN_ENDED, ms: 0, saw };
  }
  const input = result.verdict?.updatedInput ?? saw;
  if (mayPassRewrites && passesRewritesOn && input && input !== call.received.event.tool.input) {
    return runOne(hook, { ...call, received: withToolInput(call.received, input) });
  }
  return runOne(hook, call);
}

function whyNotRun({ skipped }: AdmittedHook, { received: { incomplete, partial } }: Call): RunResult | undefined {
  if (skipped) return { status: "skipped", detail: skipped };
  return incomplete && !partial ? { status: "failed", detail: incomplete } : undefined;
}

async function runOne(hook: AdmittedHook, call: Call, run: Runner<Handler> = runHandler): Promise<Ran> {
  const { event } = call.received;
  const start = performance.now();
  let result: RunResult;
  try {
    result = whyNotRun(hook, call) ?? settled(hook, call.received, withinPowers(hook, event, await run(hook, call)));
  } catch (error) {
    result = { status: "failed", detail: messageOf(error) };
  }
  return waived({ hook, result, ms: result.ms ?? performance.now() - start, saw: toolOf(event)?.input }, call);
}
