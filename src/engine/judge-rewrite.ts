// A rewrite can't slip past a guard: each hook that has not seen the final input judges it too.

import { isDeepStrictEqual } from "node:util";
import { withToolInput } from "../agents/index.js";
import { isAsync } from "../config/hook.js";
import { type JsonObject, type Received, toolOf } from "../event/event.js";
import { PRECEDENCE } from "../event/policy.js";
import type { Verdict } from "../event/verdict.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";
import { type Ran, runAll } from "./run.js";

/** Lists the hooks that are due on an event. */
export interface Guards {
  own(received: Received): readonly AdmittedHook[];
  /** Those that the calling agent runs by itself, on the input as it was. */
  agents(received: Received): Promise<readonly AdmittedHook[]>;
}

export interface RewriteJudged {
  ran: Ran[];
  /** Some hook has not accepted the input as it stands, so no `allow` counts. */
  inDoubt: boolean;
}

/** For a guard that the agent would have run, and Barbless may not or can't. */
const ASK_INSTEAD: Verdict = {
  decision: "ask",
  reason:
    "A hook rewrote this call, and Barbless can't run one of the agent's own hooks on the new input. `barbless list` shows them.",
};

export async function judgeRewrite(
  first: readonly Ran[],
  input: JsonObject,
  call: Call,
  guards: Guards,
): Promise<RewriteJudged> {
  const rewritten = withToolInput(call.received, input);
  const isNew = !isDeepStrictEqual(input, toolOf(call.received.event)?.input);
  // A permission request comes after the guards on PreToolUse have had their turn.
  const events =
    isNew && rewritten.event.kind === "permissionRequest" ? [rewritten, asPreToolUse(rewritten)] : [rewritten];
  const earlier = new Map(first.map((each) => [each.hook.origin, each]));

  const runs = events.map(async (received): Promise<Ran[]> => {
    const own = guards.own(received);
    // A project's copy never stands for one of the user's guards.
    const running = new Set(
      own.flatMap(({ identity, skipped, policy }) => (skipped || policy.precedence < PRECEDENCE.user ? [] : identity)),
    );
    const agents = isNew ? (await guards.agents(received)).filter(({ identity }) => !running.has(identity)) : [];
    const due = own.filter((hook) => {
      const before = earlier.get(hook.origin);
      return before ? hasYetToJudge(before, input) : isNew;
    });
    const ran = await runAll([...due, ...agents], { ...call, received }, { mayPassRewrites: false });
    return ran.map((each, index) => {
      const isAgents = index >= due.length;
      const verdict = isAgents && wasNotRun(each) ? ASK_INSTEAD : each.result.verdict;
      const isOnlyGuard = isAgents || received !== rewritten;
      const counts = isOnlyGuard ? "objection" : earlier.has(each.hook.origin) ? "decision" : "all";
      return verdict ? withVerdict(each, verdict, input, counts) : each;
    });
  });
  const ran = (await Promise.all(runs)).flat();
  return {
    ran,
    inDoubt: ran.some(({ hook, result }) => result.verdict?.updatedInput || (hasFailed(result) && !hook.observes)),
  };
}

/** An async hook gives no verdict, so it has nothing to add. */
function hasYetToJudge({ hook, result, saw }: Ran, input: JsonObject): boolean {
  if (hook.skipped || isAsync(hook.handler)) return false;
  return !isDeepStrictEqual(saw, input) && !isDeepStrictEqual(result.verdict?.updatedInput, input);
}

function asPreToolUse(received: Received): Received {
  const name = "PreToolUse";
  const event = { ...received.event, kind: "preToolUse" } as Received["event"];
  return { ...received, name, event, payload: { ...received.payload, hook_event_name: name }, text: undefined };
}

function hasFailed({ status, cause }: Ran["result"]): boolean {
  return status === "skipped" ? cause === "outOfTime" : status !== "ok";
}

function wasNotRun({ result }: Ran): boolean {
  return result.status === "skipped" && result.cause !== "chainEnded";
}

/** A hook's context and messages count once for an event, and a classic hook can only object here. */
function withVerdict(ran: Ran, given: Verdict, input: JsonObject, counts: "objection" | "decision" | "all"): Ran {
  const { reason, halt, context, messages } = given;
  const updatedInput = isDeepStrictEqual(given.updatedInput, input) ? undefined : given.updatedInput;
  const mayAllow = counts !== "objection" && ran.hook.handler.type === "wasm";
  const decision = given.decision === "allow" && !mayAllow ? "pass" : given.decision;
  const verdict: Verdict = { decision, reason, halt, updatedInput, ...(counts === "all" && { context, messages }) };
  return { ...ran, result: { ...ran.result, verdict } };
}
