// Whether a hook's event, matcher and `if` choose the calls that its author meant.
import { hasMatchField } from "../../agents/index.js";
import { COMMON, titleOf } from "../../agents/profiles.js";
import { plainLine } from "../../system/plain-text.js";
import { GUARDED_EVENT, isKnownEvent, isToolEvent } from "../events.js";
import type { Hook } from "../hook.js";
import { MAX_KEYS, MAX_PATTERN_LENGTH } from "../limits.js";
import { conditionFault, isWrittenAsMeant, partsOfRule } from "../matching/condition.js";
import { matcherFault, parseAsWritten, parseMatcher } from "../matching/matcher.js";
import { meantMatcher, ruleIn } from "../matching/meant-matcher.js";
import { meantTool, suspectedTool, toolNamesOf } from "../matching/tool-names.js";
import type { Notes } from "./notes.js";

/** The calls that a hook may have been meant for. */
export type Reach = Pick<Hook, "event" | "matcher" | "condition">;

interface Selection {
  /** Why the hook can't run at all. */
  fault?: string;
  /** The calls that it misses by a mistake, which has been reported. */
  missed?: Reach;
  /** Its agent would never choose it. */
  isAstray?: boolean;
}

/** No tool has these in its name. */
const NEVER_IN_A_NAME = /[^|(\s] +[^|)\s]|:\*\)|["'/]|\\\.|[!=]=/;
/** After a tool's name, these keep a matcher from fitting it. */
const STRAY_MARK = /(\w+)(?:[:&`](?![*?])|\.(?:\||$))/;

/** `written` is the group's matcher. A rule that stands in its place becomes the hook's `condition`. */
export function checkSelection(hook: Hook, written: unknown, groupPlace: string, notes: Notes): Selection {
  const { event, dialect, matcher, origin } = hook;
  const at = `${groupPlace}.matcher`;
  const fault = matcherFault(matcher ?? written, dialect, event);
  if (fault) {
    notes.report(at, `${fault} The group's hooks don't run.`);
    return { fault, missed: { event, matcher: toolsNamedIn(matcher ?? "", hook) } };
  }
  const ifFault = hook.condition && (conditionFault(hook.condition) ?? neverFits(hook));
  if (ifFault) {
    notes.report(origin.place, `${ifFault} The hook doesn't run.`);
    return { fault: ifFault, missed: { event, matcher } };
  }
  if (!isKnownEvent(event)) return checkUnknownEvent(hook, groupPlace.replace(/\[\d+\]$/, ""), notes);

  const isIfAstray = hook.condition !== undefined && !isWrittenAsMeant(hook.condition);
  if (isIfAstray)
    notes.mend(`${origin.place}.if`, 'Write the tool\'s own name, and the rule right after it: "Bash(git *)".');
  const selection = matcher && hasMatchField(dialect, event) ? checkMatcher(hook, matcher, at, notes) : {};
  // Other agents ignore `if`, and so run the hook.
  return isIfAstray && dialect === COMMON ? { ...selection, isAstray: true } : selection;
}

function checkMatcher(hook: Hook, matcher: string, at: string, notes: Notes): Selection {
  const { event, dialect, condition, origin } = hook;
  const shown = `"${plainLine(matcher, 80)}"`;
  const rule = isToolEvent(event) ? ruleIn(matcher, dialect) : undefined;
  if (rule) {
    hook.condition ??= rule.rule;
    const cure = `Write "matcher": "${rule.tool}", and put "if": ${shown} in the handler.`;
    notes.mend(at, `A matcher sees only the tool's name. ${cure}`);
    return { isAstray: true };
  }

  const selection: Selection = {};
  const meant = meantMatcher(matcher, dialect, event);
  const parsed = parseMatcher(matcher, dialect, event);
  const asWritten = parseAsWritten(matcher, dialect, event);
  const words = matcher.match(/[\w-]+/g)?.slice(0, MAX_KEYS) ?? [];
  if (JSON.stringify(parsed) !== JSON.stringify(asWritten)) {
    const cure =
      isToolEvent(event) || meant === "*" ? `Write "${tidied(meant, hook)}".` : "Write a group for each value.";
    const names = asWritten.kind === "names" ? asWritten.names : matcher.split("|");
    // An agent that runs it for some of its names must not have it run a second time.
    const isPartly = origin.source !== "barbless" && names.some((name) => isUsable(name, hook));
    if (isPartly)
      notes.report(at, `Where ${titleOf(dialect)} runs this hook itself, a part of ${shown} matches nothing. ${cure}`);
    else notes.mend(at, `Only Barbless reads ${shown} as it was meant. ${cure}`);
    selection.isAstray = !isPartly;
  }
  if (!isToolEvent(event)) return selection;

  const slips = /^[\w|, -]+$/.test(matcher) ? words.flatMap((word) => suspectedTool(word, dialect) ?? []) : [];
  const hasStrayMark = toolNamesOf(dialect).includes(STRAY_MARK.exec(meant.slice(0, 200))?.[1] ?? "");
  if (hasStrayMark || (NEVER_IN_A_NAME.test(meant) && !meant.includes("["))) {
    const dead = matcher.split("|").filter((name) => !toolNamesOf(dialect).includes(name));
    notes.report(
      at,
      `A matcher sees only the tool's name, which ${shown} can't match. Name the tool, and put the rest in "if".`,
    );
    return { ...selection, missed: { event, condition, matcher: toolsNamedIn(dead.join("|"), hook) } };
  }
  const missed = slips.filter(
    (slip) => !words.includes(slip) && (parsed.kind === "names" || !words.some((word) => slip.includes(word))),
  );
  if (missed.length === 0) return selection;
  const cure = `Write that, or, if the name is right, a regex such as "^Name$".`;
  notes.report(
    at,
    `${shown} names a tool that Barbless doesn't know, and doesn't match ${missed.join(" or ")}. ${cure}`,
  );
  return { ...selection, missed: { event, condition, matcher: missed.join("|") } };
}

function isUsable(alternative: string, { dialect }: Hook): boolean {
  const name = alternative.replace(/[\^$()]|\?:|\.\*/g, "");
  return (toolNamesOf(dialect).includes(name) && !meantTool(name, dialect)) || /mcp_.*(__.|\*)/.test(alternative);
}

/** Without the slips that a mended matcher still takes. */
function tidied(meant: string, { dialect }: Hook): string {
  const list = meant.replace(/^\^\(\?:([^|]*)\)\$$/, "$1").split("|");
  return plainLine(list.filter((name) => !list.includes(meantTool(name, dialect) ?? "\0")).join("|"), 200);
}

function toolsNamedIn(matcher: string, { dialect, event }: Hook): string | undefined {
  const words: string[] = matcher.slice(0, MAX_PATTERN_LENGTH).match(/\w+/g) ?? [];
  const tools = toolNamesOf(dialect).filter((name) => words.includes(name));
  return isToolEvent(event) && tools.length > 0 && !/\(\?<?!/.test(matcher) ? tools.join("|") : undefined;
}

/** Why a well-formed `if` can never hold. */
function neverFits({ condition = "", event, matcher, dialect }: Hook): string | undefined {
  if (isKnownEvent(event) && !isToolEvent(event)) {
    return `${event} has no tool call, so a hook with "if" never runs on it. Remove "if".`;
  }
  const { tool, specifier } = partsOfRule(condition);
  if (tool === "Bash" && /^\^|\\s/.test(specifier)) return '"if" takes no regex. Write * for any text: "Bash(git *)".';
  if (tool.includes("*")) return undefined;
  const slip = suspectedTool(tool, dialect);
  if (slip) return `"if" names the tool "${plainLine(tool, 60)}", which Barbless doesn't know. Write "${slip}".`;
  const parsed = parseMatcher(matcher, dialect, event);
  const names = parsed.kind === "names" ? parsed.names.map((name) => meantTool(name, COMMON) ?? name) : [];
  // Other tools go by several names.
  const isShell = (name: string): boolean => /bash|shell|terminal|exec|monitor/i.test(name);
  const isOther = (name: string): boolean => !isShell(name) && toolNamesOf(COMMON).includes(name);
  if (names.length === 0 || !(isShell(tool) ? names.every(isOther) : names.every(isShell))) return undefined;
  return `"if" is about the tool "${plainLine(tool, 60)}", which the matcher leaves out. Write a rule such as "${names[0]}(…)".`;
}

/** An agent may be newer than Barbless, so its own files are doubted only where a guard seems to be meant. */
function checkUnknownEvent({ event, matcher, condition, origin }: Hook, at: string, notes: Notes): Selection {
  const isGuard = /^(pre|before|on)?[\W_]?(tool|shell|bash|command|exec|run|edit|write)/i.test(event);
  if (isGuard || (origin.source === "barbless" && origin.file !== undefined)) {
    notes.report(
      at,
      `No agent is known to send this event, so its hooks don't run. A guard's event is "${GUARDED_EVENT}".`,
    );
  }
  return isGuard ? { missed: { event: GUARDED_EVENT, matcher, condition } } : {};
}
