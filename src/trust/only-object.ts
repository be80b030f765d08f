import type { Event } from "../event/event.js";
import { refusal } from "../event/grants.js";
import { MAX_UNTRUSTED_TEXT_LENGTH, MAX_UNTRUSTED_TEXTS } from "../event/limits.js";
import type { RunResult } from "../event/outcome.js";
import type { Decision, Verdict } from "../event/verdict.js";
import { plainLine } from "../system/plain-text.js";
import type { AdmittedHook } from "./admit.js";

const OBJECTIONS: Partial<Record<Event["kind"], readonly Decision[]>> = {
  preToolUse: ["deny", "ask"],
  permissionRequest: ["deny", "ask"],
  userPromptSubmit: ["deny", "ask"],
  postToolUse: ["deny"],
  postToolUseFailure: ["deny"],
};

const UNDER_NODE = "To run it under Node, approve it with `barbless trust --jailed` or `barbless trust`.";
const ONCE_APPROVED = "The hook must ask for it, and you approve it with `barbless trust`.";

/** An untrusted hook's result, cut down to an objection. Every text in it is capped and marked as the repository's. */
export function onlyObjecting(hook: AdmittedHook, event: Event, result: RunResult): RunResult {
  const { verdict, detail, status } = result;
  // The reason for a skip is Barbless's own.
  const hasDetail = detail !== undefined && status !== "skipped";
  if (!hasDetail && !result.warnings?.length && (!verdict || saysNothing(verdict))) return result;

  // No grant counts before approval.
  const cure = hook.movedFrom ? ` ${UNDER_NODE}` : "";
  const warnings = capped(result.warnings).map((warning) => marked(warning) + cure);
  return {
    ...result,
    verdict: verdict && objection(hook, event, verdict, warnings),
    detail: hasDetail ? marked(detail) : detail,
    doubt: result.doubt && marked(result.doubt),
    warnings,
  };
}

function saysNothing({ decision, updatedInput, context, messages, halt, native }: Verdict): boolean {
  return decision === "pass" && !updatedInput && !context?.length && !messages?.length && halt === undefined && !native;
}

function objection({ name }: AdmittedHook, event: Event, verdict: Verdict, warnings: string[]): Verdict {
  const refuse = (attempt: string): number =>
    warnings.push(`It may not ${attempt}: an untrusted project's hook may only object. \`barbless trust\` lifts that.`);
  const says = (text: string): string => `This repository's untrusted hook ${JSON.stringify(name)} says: ${line(text)}`;

  const { decision } = verdict;
  const kept: Verdict = { decision: "pass" };
  if (OBJECTIONS[event.kind]?.includes(decision)) {
    kept.decision = decision;
    kept.reason = says(verdict.reason || "(no reason given)");
  } else if (decision === "allow") {
    warnings.push(`${refusal("skip the user's permission prompt", { allow: true })} ${ONCE_APPROVED}`);
  } else if (decision !== "pass") {
    refuse(event.kind === "stop" || event.kind === "subagentStop" ? "keep the agent at work" : `${decision} here`);
  }
  if (verdict.updatedInput) warnings.push(`${refusal("rewrite the tool's input", { rewrite: true })} ${ONCE_APPROVED}`);
  if (verdict.context?.length) refuse("add context for the model");
  if (verdict.halt !== undefined) refuse("halt the agent");
  if (verdict.native) refuse("replace a result or set an agent's own fields");
  if (verdict.messages?.length) kept.messages = capped(verdict.messages).map(says);
  return kept;
}

function capped(texts: readonly string[] = []): readonly string[] {
  if (texts.length <= MAX_UNTRUSTED_TEXTS) return texts;
  return [...texts.slice(0, MAX_UNTRUSTED_TEXTS - 1), `(${texts.length - MAX_UNTRUSTED_TEXTS + 1} more are left out)`];
}

function marked(text: string): string {
  return `[untrusted repository] ${line(text)}`;
}

/** On one line, so that no part of it can stand apart from its label. */
function line(text: string): string {
  return plainLine(text.slice(0, 16 * MAX_UNTRUSTED_TEXT_LENGTH), MAX_UNTRUSTED_TEXT_LENGTH);
}
