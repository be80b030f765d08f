import { describeProblem, type Hook, type Problem, type Reminder } from "../config/hook.js";
import type { Anchors } from "../config/matching/path-rule.js";
import { createSelector } from "../config/select.js";
import type { Received } from "../event/event.js";
import { plainText } from "../system/plain-text.js";
import type { AdmittedHook } from "../trust/admit.js";
import { withPolicy } from "../trust/policy.js";
import { capNotices, type IsUntold } from "./fail-open.js";

const THE_REST = "`barbless check` shows the other mistakes.";

/** What the user hears of the configs: each mistake once in a session, then a reminder on each call that it affects. */
export class ConfigNotices {
  readonly #problems: readonly Problem[];
  readonly #mistakes: string[];
  readonly #select?: (received: Received) => readonly Reminder[];

  constructor(problems: readonly Problem[], reminders: readonly Reminder[], anchors: Anchors) {
    this.#problems = problems;
    const mistakes = problems.map((problem) => plainText(`Barbless: ${describeProblem(problem)}`));
    this.#mistakes = capNotices(mistakes, THE_REST);
    if (reminders.length > 0) this.#select = createSelector(reminders, anchors);
  }

  /** Adds to `messages`. `inScope` keeps the hooks whose skill or sub-agent is active. */
  tell(
    messages: string[],
    received: Received,
    isUntold: IsUntold,
    inScope: <H extends Hook>(hooks: readonly H[]) => readonly H[],
  ): void {
    let told: Set<string | undefined> | undefined;
    for (const [index, mistake] of this.#mistakes.entries()) {
      if (!isUntold(mistake)) continue;
      messages.push(mistake);
      told = (told ?? new Set()).add(this.#problems[index]?.file);
    }
    if (!this.#select) return;
    const due = inScope(this.#select(received)).filter(({ origin }) => !told?.has(origin.file));
    messages.push(...capNotices([...new Set(due.map(({ text }) => plainText(`Barbless: ${text}`)))], THE_REST));
  }
}

/** The user's broken hooks that asked to block when they can't judge. They are dispatched, as skipped ones. */
export function closedGuardsAmong(reminders: readonly Reminder[]): AdmittedHook[] {
  // The model reads the name, and a command line may hold a secret.
  return reminders
    .filter(failsClosed)
    .map((each) => ({ ...withPolicy(each, "user"), name: `at ${each.origin.place}`, skipped: each.handler.why }));
}

function failsClosed({ onFailure, origin, event }: Reminder): boolean {
  return onFailure === "block" && origin.owner === "user" && event === "PreToolUse";
}
