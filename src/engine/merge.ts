import { isDeepStrictEqual } from "node:util";
import { replacementsIn } from "../agents/index.js";
import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Decision, Verdict } from "../event/verdict.js";
import { plainText } from "../system/plain-text.js";
import type { Ran } from "./run.js";

/** A verdict with its hook's name and the tool input that it is about. */
export interface Vote {
  hook: string;
  verdict: Verdict;
  saw: JsonObject | undefined;
}

/** The heavier of two decisions wins. */
export const WEIGHT: Record<Decision, number> = { pass: 0, allow: 1, ask: 2, deny: 3 };

/** The last rewrite in config order. */
export function finalRewrite(ran: readonly Ran[]): Ran | undefined {
  return ran.findLast(({ result }) => result.verdict?.updatedInput);
}

/** Adds votes, in config order, to an outcome. `rewritten` is the input that the tool will get, if not its own. */
export function merge(outcome: Outcome, votes: readonly Vote[], rewritten: JsonObject | undefined): void {
  let reasons: string[] = [];
  for (const vote of votes) {
    const { verdict } = vote;
    const decision = verdict.decision === "allow" && !isAboutFinalInput(vote, rewritten) ? "pass" : verdict.decision;
    if (WEIGHT[decision] > WEIGHT[outcome.decision]) {
      outcome.decision = decision;
      reasons = [];
    }
    if (decision === outcome.decision && decision !== "pass") {
      const reason = verdict.reason || (decision === "deny" ? `Blocked by the hook ${vote.hook}.` : undefined);
      if (reason) reasons.push(reason);
    }
    if (verdict.context) outcome.context.push(...verdict.context);
    if (verdict.messages) outcome.messages.push(...verdict.messages);
    if (verdict.halt !== undefined) outcome.halt ??= verdict.halt;
    if (verdict.native) addNativeFields(outcome, verdict.native);
  }
  if (reasons.length > 0) outcome.reason = [...new Set(reasons)].join("\n");
  if (rewritten && outcome.decision !== "deny") outcome.updatedInput = rewritten;
}

/** Names the hooks whose rewrites the winner neither repeated nor built on. */
export function describeConflict(ran: readonly Ran[], winner: Ran): string | undefined {
  const kept = [winner.result.verdict?.updatedInput, ...ran.map(({ saw }) => saw)];
  const losers = ran.filter(({ result }) => {
    const input = result.verdict?.updatedInput;
    return input && !kept.some((other) => isDeepStrictEqual(other, input));
  });
  if (losers.length === 0) return undefined;
  const names = [...new Set(losers.map(({ hook }) => hook.name))].join(", ");
  return plainText(
    `Barbless: hooks rewrote the input in different ways. The rewrite of ${winner.hook.name} is used, not that of ${names}. Narrow their matchers, or join them in one hook.`,
  );
}

/** Each hook replaced the original, so all but one redaction are undone. */
export function describeReplacements(ran: readonly Ran[]): string | undefined {
  const given = ran.flatMap(({ hook, result: { verdict } }) =>
    verdict?.native ? replacementsIn(verdict.native).map((each) => ({ ...each, hook: hook.name })) : [],
  );
  if (given.some(({ field }) => field === "replaceResult")) return undefined;
  const names = new Set(given.map(({ hook }) => hook));
  if (names.size < 2 || given.every(({ value }) => isDeepStrictEqual(value, given[0]?.value))) return undefined;
  return plainText(
    `Barbless: the hooks ${[...names].join(", ")} replaced the tool's output in different ways, and only one is used. Join them in one hook.`,
  );
}

/** An `allow` counts only for the input that its hook saw or wrote. */
function isAboutFinalInput({ verdict, saw }: Vote, rewritten: JsonObject | undefined): boolean {
  return !rewritten || isDeepStrictEqual(verdict.updatedInput ?? saw, rewritten);
}

function addNativeFields(outcome: Outcome, native: NonNullable<Verdict["native"]>): void {
  outcome.native ??= {};
  for (const agent of Object.keys(native) as Agent[]) {
    outcome.native[agent] = { ...outcome.native[agent], ...native[agent] };
  }
}
