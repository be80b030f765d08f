import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { AGENTS, type Agent } from "../../event/agent.js";
import type { Run } from "../../event/outcome.js";
import type { Decision } from "../../event/verdict.js";
import { type Case, eventOf, type Step } from "./cases.js";
import { faultsOf } from "./expectations.js";
import type { HookUnderTest } from "./hook-under-test.js";
import { payloadOf } from "./payloads.js";
import { makeWorkspace } from "./workspace.js";

/** One event, under one agent. */
export interface Trial {
  /** Absent for a recorded event, which shows its own. */
  agent?: Agent;
  decision: Decision;
  reason?: string;
  /** Absent if the manifest's events and matchers leave the event out. */
  run?: Run;
  faults: string[];
}

export interface CaseResult {
  name: string;
  ok: boolean;
  trials: Trial[];
}

/** Runs a case under each agent that has its events and tools, each time in a new workspace. */
export async function runCase(hook: HookUnderTest, each: Case, only?: Agent): Promise<CaseResult> {
  const trials: Trial[] = [];
  const agents = each.payload ? [each.agents?.[0]] : (each.agents ?? AGENTS).filter((agent) => !only || agent === only);
  for (const agent of agents) {
    const workspace = hook.emptyWorkspace();
    const session = { agent, workspace, sessionId: randomUUID() };
    const payloads = [...(each.before ?? []), each].map((step) => step.payload ?? payloadOf(step, session));
    if (payloads.includes(undefined)) continue;

    await makeWorkspace(workspace, each, () => hook.newEnvironment());
    const { config, env, placements, grants = hook.requested.grants } = each;
    const engine = await hook.engineFor({
      project: workspace,
      bin: join(workspace, "bin"),
      grants,
      config,
      env,
      placements,
    });
    const faults: string[] = [];
    for (const payload of payloads.slice(0, -1)) {
      const outcome = await engine.dispatch(payload, { agent });
      faults.push(...faultsOf(outcome, {}, workspace).map((fault) => `In an event before: ${fault}`));
    }
    const outcome = await engine.dispatch(payloads.at(-1), { agent });
    faults.push(...faultsOf(outcome, each.expect, workspace));
    trials.push({ agent, decision: outcome.decision, reason: outcome.reason, run: outcome.runs[0], faults });
  }
  // A case that can run nowhere checks nothing, unless it was the user who left its agents out.
  const isEmpty = trials.length === 0 && !only;
  return {
    name: each.name ?? titleOf(each),
    ok: !isEmpty && trials.every(({ faults }) => faults.length === 0),
    trials,
  };
}

function titleOf(step: Step): string {
  const { shell, write, edit, read, fetch, mcp, prompt } = step;
  const subject = shell ?? prompt ?? write?.path ?? edit?.path ?? read ?? fetch ?? mcp?.tool;
  return subject ?? eventOf(step) ?? "a payload";
}
