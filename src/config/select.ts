import { matchSubjects } from "../agents/index.js";
import type { Agent } from "../event/agent.js";
import type { Received } from "../event/event.js";
import { compileCondition } from "./matching/condition.js";
import { compileMatcher, parseMatcher } from "./matching/matcher.js";
import type { Anchors } from "./matching/path-rule.js";
import type { Test } from "./matching/regex.js";
import { refusedPatterns, type Selectable } from "./matching/untrusted-patterns.js";

const NONE: readonly never[] = Object.freeze([]);
const MAX_REMEMBERED = 512;
const MAX_REMEMBERED_KEY_LENGTH = 1024;

/**
 * Prepares `hooks` for the hot path. The result lists, in config order, those that match an event or may.
 * A hook whose matcher can't be judged comes back with `skipped` set, so that the user hears of it.
 */
export function createSelector<H extends Selectable>(
  hooks: readonly H[],
  anchors: Anchors,
): (received: Received) => readonly H[] {
  const refused = refusedPatterns(hooks);
  const byEvent = new Map<string, H[]>();
  for (const hook of hooks) byEvent.get(hook.event)?.push(hook) ?? byEvent.set(hook.event, [hook]);
  const selectors = new Map<string, (received: Received) => readonly H[]>();

  return (received) => {
    const { name } = received;
    if (name === "") return received.incomplete ? withoutCopies(hooks) : NONE;
    let select = selectors.get(name);
    if (!select) {
      const onEvent = byEvent.get(name);
      if (!onEvent) return NONE;
      select = selectorForEvent(onEvent, refused, anchors);
      selectors.set(name, select);
    }
    return select(received);
  };
}

interface Candidate<H> {
  hook: H;
  matches?: Test;
  fits?: (received: Received) => boolean;
}

/** What one set of subjects matches. It is `settled` if no `if` remains to be asked. */
interface Matched<H> {
  candidates: Candidate<H>[];
  settled?: readonly H[];
}

/** Matchers see only a few names, such as the tool's, so each name's result is worked out once. */
function selectorForEvent<H extends Selectable>(
  hooks: readonly H[],
  refused: Map<H, string>,
  anchors: Anchors,
): (received: Received) => readonly H[] {
  const tests = new Map<string, Test | undefined>();
  const candidates = hooks.map((hook): Candidate<H> => {
    const refusal = refused.get(hook);
    if (refusal) return { hook: { ...hook, skipped: hook.skipped ?? refusal } };
    const key = `${hook.dialect}:${hook.matcher ?? ""}`;
    if (!tests.has(key)) tests.set(key, compileMatcher(parseMatcher(hook.matcher, hook.dialect, hook.event)));
    return {
      hook,
      matches: tests.get(key),
      fits: hook.condition ? compileCondition(hook.condition, anchors) : undefined,
    };
  });
  const dialects = [...new Set(candidates.filter(({ matches }) => matches).map(({ hook }) => hook.dialect))];
  const remembered = new Map<string, Matched<H>>();

  return (received) => {
    let key = "";
    const subjects: Subjects = {};
    for (const dialect of dialects) {
      const names = matchSubjects(dialect, received);
      // An event that was cut short may have lost the name that matchers look at.
      subjects[dialect] = received.incomplete && !names?.some(Boolean) ? undefined : names;
      key += `${subjects[dialect]?.join("\0") ?? "\x02"}\x01`;
    }

    let matched = remembered.get(key);
    if (!matched) {
      matched = match(candidates, subjects);
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      if (key.length <= MAX_REMEMBERED_KEY_LENGTH) remembered.set(key, matched);
    }
    if (matched.settled) return matched.settled;
    const isInDoubt = received.incomplete && received.partial !== "result";
    const fitting = matched.candidates.filter(({ fits }) => !fits || isInDoubt || fits(received));
    return withoutCopies(fitting.map(({ hook }) => hook));
  };
}

type Subjects = Partial<Record<Agent, readonly string[] | undefined>>;

function match<H extends Selectable>(all: readonly Candidate<H>[], subjects: Subjects): Matched<H> {
  const results = new Map<Test, boolean | string>();
  const candidates = all.flatMap((candidate): Candidate<H>[] => {
    const { hook, matches } = candidate;
    const names = subjects[hook.dialect];
    if (!matches || !names) return [candidate];
    const result = results.get(matches) ?? matchAny(matches, names);
    results.set(matches, result);
    if (typeof result === "boolean") return result ? [candidate] : [];
    // A hook that asked to fail closed is a guard, and in doubt it runs. Any other might allow what it never meant to.
    if (hook.onFailure === "block") return [candidate];
    return [{ ...candidate, hook: { ...hook, skipped: hook.skipped ?? `Its matcher could not be judged. ${result}` } }];
  });
  const settled = candidates.some(({ fits }) => fits) ? undefined : withoutCopies(candidates.map(({ hook }) => hook));
  return { candidates, settled };
}

/** `true` if any name matches, else why one could not be judged, else `false`. */
function matchAny(test: Test, names: readonly string[]): boolean | string {
  let doubt: string | false = false;
  for (const name of names) {
    const result = test(name);
    if (result === true) return true;
    doubt ||= result;
  }
  return doubt;
}

/** A copy gives way only to an earlier one that runs, and with no less trust. */
function withoutCopies<H extends Selectable>(hooks: readonly H[]): readonly H[] {
  if (hooks.length < 2) return hooks;
  const running = new Map<string, H>();
  return hooks.filter((hook) => {
    if (hook.identity === undefined) return true;
    const first = running.get(hook.identity);
    if (first?.event === hook.event && (first.policy?.precedence ?? 0) >= (hook.policy?.precedence ?? 0)) return false;
    if (!hook.skipped) running.set(hook.identity, hook);
    return true;
  });
}
