// The one place where a failure becomes "go on, and say so".
import type { Event } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { Verdict } from "../event/verdict.js";
import { plainText } from "../system/plain-text.js";
import type { Ran } from "./run.js";
import { isStop } from "./sessions/stop-loops.js";

/** Whether the user has yet to hear a message that would be the same on every event. */
export type IsUntold = (message: string, byAnyProcess?: boolean) => boolean;

const MAX_NAMES = 5;
const MAX_NOTICES = 10;

/** What a run counts for. Not to judge counts for nothing, or as a deny if the hook asked for that. */
export function verdictOf({ hook, result }: Ran, event: Event): Verdict | undefined {
  const { verdict } = result;
  if (hasJudged(result) || hook.onFailure !== "block" || verdict?.decision === "deny") return verdict;
  // A broken Stop hook that blocked would keep the agent at work for no reason that the model can remove.
  if (isStop(event)) return verdict;
  // The model reads the reason.
  const detail = hook.policy.answers === "objections" ? "It has changed since the user approved it." : result.detail;
  return { ...verdict, decision: "deny", reason: describe([hook.name], { ...result, detail }) };
}

/** A hook that an earlier deny made needless has left nothing undone. */
export function hasJudged({ status, cause }: RunResult): boolean {
  return status === "ok" || cause === "chainEnded";
}

/** What the user must hear of some runs. Hooks that ended in the same words share one message. */
export function messagesAbout(ran: readonly Ran[], isUntold: IsUntold): string[] {
  const messages: string[] = [];
  let endings: Map<string, { result: RunResult; names: Set<string> }> | undefined;
  for (const { hook, result } of ran) {
    for (const warning of result.warnings ?? []) {
      const message = describeWarning(hook.name, warning);
      // A script that was a command lacks the same things on every event.
      if (!messages.includes(message) && (!hook.movedFrom || isUntold(message, true))) messages.push(message);
    }
    if (hasJudged(result)) continue;
    const key = `${result.status} ${result.detail}`;
    endings ??= new Map();
    endings.set(key, { result, names: (endings.get(key)?.names ?? new Set<string>()).add(hook.name) });
  }
  if (!endings) return messages;

  const skips: string[] = [];
  for (const { result, names } of endings.values()) {
    const message = describe([...names], result);
    const isLasting = result.status === "skipped" && result.cause !== "outOfTime";
    if (!isLasting) messages.push(message);
    else if (isUntold(message)) skips.push(message);
  }
  return [...messages, ...capNotices(skips, "`barbless list` shows the other hooks that are skipped.")];
}

/** A project can list hundreds of hooks or mistakes, and must not bury the user's own messages. */
export function capNotices(messages: string[], whereTheRestIs: string): string[] {
  return messages.length > MAX_NOTICES ? [...messages.slice(0, MAX_NOTICES), `Barbless: ${whereTheRestIs}`] : messages;
}

export function describeWarning(name: string, warning: string): string {
  return plainText(`Barbless: the hook ${name}: ${warning}`);
}

export function describe(names: readonly string[], { status, detail = "" }: RunResult): string {
  const several = names.length > 1;
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  const skipped = several ? "were skipped" : "was skipped";
  const ending = { ok: "ran", failed: "failed", timeout: "timed out", limit: "hit a limit", skipped }[status];
  const who = `the ${several ? "hooks" : "hook"} ${names.slice(0, MAX_NAMES).join(", ")}${more}`;
  return plainText(`Barbless: ${who} ${ending}. ${detail}`);
}
