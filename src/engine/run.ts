import { withToolInput } from "../agents/index.js";
import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { toolOf } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import { runHandler } from "../runners/index.js";
import type { Call } from "../runners/runner.js";
import { messageOf } from "../system/errors.js";
import type { AdmittedHook } from "../trust/admit.js";
import { withinPowers } from "../trust/powers.js";
import { UntrustedBudget } from "./untrusted-budget.js";

/** One hook's result, and the tool input that it judged. */
export interface Ran {
  hook: AdmittedHook;
  result: RunResult;
  ms: number;
  saw: JsonObject | undefined;
}

/** Runs hooks side by side, but for those whose own agent would run them in order. Results are in config order. */
export async function runAll(
  hooks: readonly AdmittedHook[],
  call: Call,
  { passRewritesOn = true }: { passRewritesOn?: boolean } = {},
): Promise<Ran[]> {
  const budget = new UntrustedBudget();
  const chains = new Map<Agent, Promise<Ran> | undefined>();
  for (const hook of hooks) if (hook.sequential) chains.set(hook.dialect, undefined);

  const all = await Promise.all(
    hooks.map((hook) => {
      if (hook.policy.rationed) return runOne(hook, call, budget);
      if (!chains.has(hook.dialect) || hook.origin.source === "barbless") return runOne(hook, call);
      const ran = runAfter(chains.get(hook.dialect), hook, call, passRewritesOn);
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

/** In Grok a deny before a tool call ends the chain. In Gemini CLI each hook sees the rewrites before it. */
async function runAfter(
  previous: Promise<Ran> | undefined,
  hook: AdmittedHook,
  call: Call,
  passRewritesOn: boolean,
): Promise<Ran> {
  if (!previous) return runOne(hook, call);
  const { result, saw } = await previous;
  if (call.received.event.kind !== "preToolUse") return runOne(hook, call);

  if (hook.dialect === "grok" && (result.verdict?.decision === "deny" || result.cause === "chainEnded")) {
    return { hook, result: CHAIN_ENDED, ms: 0, saw };
  }
  const input = result.verdict?.updatedInput ?? saw;
  if (passRewritesOn && hook.dialect === "gemini" && input && input !== call.received.event.tool.input) {
    return runOne(hook, { ...call, received: withToolInput(call.received, input) });
  }
  return runOne(hook, call);
}

async function runOne(hook: AdmittedHook, call: Call, budget?: UntrustedBudget): Promise<Ran> {
  const { event, incomplete } = call.received;
  const start = performance.now();
  let result: RunResult;
  try {
    if (hook.skipped) result = { status: "skipped", detail: hook.skipped };
    else if (incomplete) result = { status: "failed", detail: incomplete };
    else result = withinPowers(hook, event, await (budget ? budget.run(hook, call) : runHandler(hook, call)));
  } catch (error) {
    result = { status: "failed", detail: messageOf(error) };
  }
  return { hook, result, ms: result.ms ?? performance.now() - start, saw: toolOf(event)?.input };
}
