import type { Agent } from "../event/agent.js";
import type { Event } from "../event/event.js";
import { refusal } from "../event/grants.js";
import type { RunResult } from "../event/outcome.js";
import type { NativeFields, Verdict } from "../event/verdict.js";
import { plainLine } from "../system/plain-text.js";
import type { AdmittedHook } from "./admit.js";
import { onlyObjecting } from "./only-object.js";

/** Takes from a result whatever its hook has no power to say, and warns of each thing taken. */
export function withinPowers(hook: AdmittedHook, event: Event, result: RunResult): RunResult {
  const { answers, grants } = hook.policy;
  if (answers === "objections") return onlyObjecting(hook, event, result);
  // The edit that can't be read may be the one that removes this hook.
  if (hook.isLastGood && result.verdict?.decision === "allow") {
    return withinPowers(hook, event, {
      ...result,
      verdict: { ...result.verdict, decision: "pass", reason: undefined },
    });
  }
  const { verdict } = result;
  if (!verdict || answers === "any") return result;
  if (verdict.decision !== "allow" && !verdict.updatedInput && !verdict.native) return result;

  const kept: Verdict = { ...verdict };
  const warnings: string[] = [];
  const losesRewrite = verdict.updatedInput !== undefined && !grants.rewrite;
  if (losesRewrite) {
    kept.updatedInput = undefined;
    warnings.push(refusal("rewrite the tool's input", { rewrite: true }));
  }
  // An allow that came with a rewrite was meant for the rewritten input alone.
  if (verdict.decision === "allow" && (losesRewrite || !grants.allow)) {
    kept.decision = "pass";
    kept.reason = undefined;
    if (!grants.allow) warnings.push(refusal("skip the user's permission prompt", { allow: true }));
  }
  if (verdict.native) {
    const taken: string[] = [];
    kept.native = harmlessNative(verdict.native, taken);
    if (taken.length > 0) {
      const fields = plainLine(taken.join(", "), 200);
      warnings.push(
        `It may not set ${fields}, which could change permissions or the agent's environment. No grant allows that in a sandbox.`,
      );
    }
  }
  if (warnings.length === 0) return result;
  const doubt = losesRewrite ? warnings[0] : result.doubt;
  return { ...result, doubt, verdict: kept, warnings: [...(result.warnings ?? []), ...warnings] };
}

/** Only fields that are known to change only text, or to halt, pass, since agents keep adding others. */
const HARMLESS_FIELDS = new Set([
  ...["updatedToolOutput", "updatedMCPToolOutput", "replaceResult"],
  ...["sessionTitle", "suppressOriginalPrompt", "interrupt"],
]);

function harmlessNative(native: NativeFields, taken: string[]): NativeFields | undefined {
  const kept: NativeFields = {};
  for (const agent of Object.keys(native) as Agent[]) {
    for (const [name, value] of Object.entries(native[agent] ?? {})) {
      if (HARMLESS_FIELDS.has(name)) kept[agent] = { ...kept[agent], [name]: value };
      else taken.push(name);
    }
  }
  return Object.keys(kept).length > 0 ? kept : undefined;
}
