// A call can't slip past a guard by its form: each of its readings is put to the hooks that would match it.

import { readingsOf } from "../agents/index.js";
import { isAsync } from "../config/hook.js";
import { type Received, toolOf } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { Verdict } from "../event/verdict.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { Guards } from "./judge-rewrite.js";
import { waived } from "./objections/waive.js";
import { type Ran, runAll } from "./run.js";

const NO_REWRITE =
  "It rewrote a command or a file's name that is only a part of this call, and that can't be carried out.";

/** Adds the runs on a call's readings to those on the call itself. On a reading a hook can object, and never approve. */
export async function judgeReadings(own: readonly Ran[], call: Call, guards: Guards): Promise<readonly Ran[]> {
  const { received } = call;
  const readings = readingsOf(received);
  if (!readings) return own;
  const { plain, further, doubt } = readings;
  const hasRun = new Set(own.map(({ hook }) => hook.origin));

  const judge = async (reading: Received): Promise<Ran[]> => {
    const hooks = guards.own(reading);
    // Where the agent has sent no PreToolUse, its own guards have not been asked either.
    const agents = reading.name === received.name ? [] : await guards.agents(reading);
    // Hooks for other agents, who get a translation, have seen the plain form already.
    const hasSeen = ({ origin, dialect }: AdmittedHook): boolean =>
      reading === plain && hasRun.has(origin) && dialect !== received.event.session.agent;
    const due = [...hooks, ...agents].filter((hook) => !isAsync(hook.handler) && !hasSeen(hook));
    return runAll(due, { ...call, received: reading }, { mayPassRewrites: false });
  };
  const [onPlain, ...onFurther] = await Promise.all([plain ? judge(plain) : [], ...further.map(judge)]);

  // Whoever approves reading a link, say, must approve reading its target too.
  const alike = onFurther.filter((_, index) => kindOf(further[index] as Received) === kindOf(received));
  const allowsAll = ({ origin }: AdmittedHook): boolean =>
    !doubt && alike.every((ran) => ran.some(({ hook, result }) => hook.origin === origin && isAllow(result)));
  const all = own.map((ran) =>
    isAllow(ran.result) && !allowsAll(ran.hook)
      ? { ...ran, result: { ...ran.result, verdict: { ...ran.result.verdict, decision: "pass" as const } } }
      : ran,
  );

  for (const ran of [onPlain ?? [], ...onFurther].flat()) {
    const earlier = all.filter(({ hook }) => hook.origin === ran.hook.origin);
    all.push({ ...ran, result: counted(ran.result, earlier, hasRun.has(ran.hook.origin)) });
  }
  if (!doubt) return all;
  // Any of these might have objected to the rest, whatever its `if` says.
  const unasked = [received, ...further].flatMap((each) => guards.own({ ...each, incomplete: doubt }));
  for (const hook of new Map(unasked.map((each) => [each.origin, each])).values()) {
    if (!hook.skipped)
      all.push(waived({ hook, ms: 0, saw: undefined, result: { status: "failed", detail: doubt } }, call));
  }
  return all;
}

function kindOf({ event }: Received): string | undefined {
  return toolOf(event)?.kind;
}

function isAllow({ verdict }: RunResult): boolean {
  return verdict?.decision === "allow";
}

/** A hook's objection, context and messages each count once for a call. */
function counted(result: RunResult, earlier: readonly Ran[], hasSeenCall: boolean): RunResult {
  if (!result.verdict) return result;
  const { decision, reason, halt, context, messages, updatedInput } = result.verdict;
  const objects = decision !== "allow" && !earlier.some((ran) => ran.result.verdict?.decision === decision);
  const verdict: Verdict = {
    ...(objects ? { decision, reason } : { decision: "pass" }),
    ...(earlier.length === 0 && { context, messages }),
    halt,
  };
  const losesRewrite = updatedInput && !hasSeenCall && result.status === "ok";
  return { ...result, verdict, ...(losesRewrite && { status: "failed", detail: NO_REWRITE }) };
}
