import { hasMatchField } from "../../agents/index.js";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import type { Agent } from "../../event/agent.js";
import { plainLine } from "../../system/plain-text.js";
import { MAX_PATTERN_LENGTH } from "../limits.js";
import { meantMatcher } from "./meant-matcher.js";
import { compileRegex, type Flavor, isInvalid, type Test } from "./regex.js";

export type Matcher =
  { kind: "everything" } | { kind: "names"; names: string[] } | { kind: "regex"; pattern: string; flavor: Flavor };

/** Reads a matcher as the hook's own agent does, but for slips whose meaning is plain. */
export function parseMatcher(matcher: string | undefined, dialect: Agent, event: string): Matcher {
  const parsed = parseAsWritten(matcher && meantMatcher(matcher, dialect, event), dialect, event);
  // An agent may take one value where another takes a list.
  if (parsed.kind !== "names" || !parsed.names.some((name) => name.includes("|"))) return parsed;
  return { kind: "names", names: parsed.names.flatMap((name) => name.split("|")) };
}

export function parseAsWritten(matcher: string | undefined, dialect: Agent, event: string): Matcher {
  const { trims, namesIn, regexFlavor } = PROFILES[dialect].config.matchers;
  const text = (trims ? matcher?.trim() : matcher) ?? "";
  if (text === "" || text === "*" || !hasMatchField(dialect, event)) return { kind: "everything" };
  const names = namesIn(text, event);
  return names ? { kind: "names", names } : { kind: "regex", pattern: text, flavor: regexFlavor };
}

/** `undefined` for a matcher that takes everything. */
export function compileMatcher(matcher: Matcher): Test | undefined {
  if (matcher.kind === "regex") return compileRegex(matcher.pattern, matcher.flavor);
  return matcher.kind === "names" ? (subject) => subject !== "" && matcher.names.includes(subject) : undefined;
}

/** Why a group's `matcher` can never be used, with the cure. */
export function matcherFault(value: unknown, dialect: Agent, event: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "string") return 'It must be a string, such as "Edit|Write".';
  if (value.length > MAX_PATTERN_LENGTH) return `It is longer than ${MAX_PATTERN_LENGTH} characters. Split the group.`;

  const matcher = parseMatcher(value, dialect, event);
  if (matcher.kind !== "regex" || !isInvalid(matcher.pattern, matcher.flavor)) return undefined;
  let cure = 'Write names such as "Edit|Write", or correct the regex (".*" is any text).';
  if (/^\w+\(.*\)$/.test(value)) cure = `Match the tool's name alone, and put the rule in the handler's "if".`;
  else if (/\(\?<?[=!]/.test(value) && matcher.flavor === "rust")
    cure = "Its regexes have no lookaround: list the names.";
  return `"${plainLine(value, 60)}" is not a valid regex for ${titleOf(dialect)}. ${cure}`;
}
