import { hasMatchField } from "../../agents/index.js";
import { commonEventsOf } from "../../config/events.js";
import type { Hook } from "../../config/hook.js";
import { compileMatcher, parseMatcher } from "../../config/matching/matcher.js";
import { plainLine } from "../../system/plain-text.js";
import { mistake, type Remark } from "./finding.js";

/** What is wrong with a matcher, beyond the slips that are noted as its config is read. */
export function* matcherMistakes({ matcher = "", dialect, event }: Hook, mayCompile: boolean): Generator<Remark> {
  const shown = `"${plainLine(matcher, 80)}"`;
  if (matcher === "" || matcher === "*" || matcher === ".*") return;
  if (!hasMatchField(dialect, event)) {
    const message = `${plainLine(event, 60)} has nothing to match, so the matcher ${shown} is ignored and the hook runs every time. Remove the matcher, and filter in the hook.`;
    if (commonEventsOf(dialect).includes(event)) yield mistake("matcher", message);
    return;
  }
  const parsed = parseMatcher(matcher, dialect, event);
  const result = parsed.kind === "regex" && mayCompile && compileMatcher(parsed)?.("Bash");
  if (typeof result === "string") yield mistake("matcher", `The matcher ${shown} can't be used. ${result} Correct it.`);
}
