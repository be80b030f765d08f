import type { Policy } from "../../event/policy.js";
import type { Hook } from "../hook.js";
import { MAX_UNTRUSTED_PATH_RULES, MAX_UNTRUSTED_PATTERN_LENGTH } from "../limits.js";
import { parseMatcher } from "./matcher.js";
import { isPlain } from "./regex.js";

/** A hook, with what the trust rules have said of it if they have been applied. */
export type Selectable = Hook & { policy?: Pick<Policy, "rationed" | "precedence">; skipped?: string };

/** Patterns are matched on the dispatcher's own thread. These hooks' are too costly to take from a stranger. */
export function refusedPatterns<H extends Selectable>(hooks: readonly H[]): Map<H, string> {
  const refused = new Map<H, string>();
  const counted = new Set<string>();
  let length = 0;
  let pathRules = 0;
  for (const hook of hooks) {
    if (!isUntrusted(hook)) continue;
    const matcher = parseMatcher(hook.matcher, hook.dialect, hook.event);
    const regex = matcher.kind === "regex" ? matcher.pattern : "";
    const added = (counted.has(regex) ? 0 : regex.length) + (hook.condition?.length ?? 0);
    if (!isPlain(regex)) {
      refused.set(
        hook,
        `An untrusted project's matcher can't use lookaround, counted repeats or rare escapes. ${CURE}`,
      );
    } else if (length + added > MAX_UNTRUSTED_PATTERN_LENGTH) {
      const limit = `${MAX_UNTRUSTED_PATTERN_LENGTH} characters`;
      refused.set(hook, `An untrusted project's regex matchers and "if" rules may have ${limit} in all. ${CURE}`);
    } else if (/^(?!Bash\().*\(/.test(hook.condition ?? "") && ++pathRules > MAX_UNTRUSTED_PATH_RULES) {
      refused.set(hook, `An untrusted project may have ${MAX_UNTRUSTED_PATH_RULES} "if" rules on paths. ${CURE}`);
    } else {
      counted.add(regex);
      length += added;
    }
  }
  return refused;
}

const CURE = "Simplify it, or approve the hook with `barbless trust`.";

function isUntrusted({ policy, origin }: Selectable): boolean {
  return policy?.rationed ?? origin.owner === "project";
}
