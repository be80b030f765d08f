import { hasMatchField } from "../../agents/index.js";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import { commonEventsOf, isToolEvent } from "../../config/events.js";
import type { Hook } from "../../config/hook.js";
import { compileMatcher, parseMatcher } from "../../config/matching/matcher.js";
import { plainLine } from "../../system/plain-text.js";
import { mistake, note, type Remark } from "./finding.js";
import { nearest } from "./nearest.js";

/** Matchers and `if` rules that load, but don't select what their author meant. */
export function* matcherMistakes(hook: Hook, mayCompile: boolean): Generator<Remark> {
  const { matcher = "", condition, dialect, event } = hook;
  const shown = `"${plainLine(matcher, 80)}"`;
  if (condition && !isToolEvent(event)) {
    yield mistake("if", `${plainLine(event, 60)} has no tool call, so a hook with "if" never runs on it. Remove "if".`);
  }
  if (matcher === "" || matcher === "*" || matcher === ".*") return;
  if (!hasMatchField(dialect, event)) {
    const message = `${plainLine(event, 60)} has nothing to match, so the matcher ${shown} is ignored and the hook runs every time. Remove the matcher, and filter in the hook.`;
    if (commonEventsOf(dialect).includes(event)) yield mistake("matcher", message);
    return;
  }

  const parsed = parseMatcher(matcher, dialect, event);
  const rule = /^([A-Z]\w*)\(([^|]*[ *:./][^|]*|[a-z]+)\)$/.exec(matcher.slice(0, 300));
  if (rule && isToolEvent(event) && parsed.kind === "regex") {
    const cure = `Write "matcher": "${rule[1]}", and put "if": ${shown} in the handler.`;
    yield mistake("matcher", `A matcher sees only the tool's name, so ${shown} matches no call. ${cure}`);
    return;
  }
  const listed = matcher.split(/[|,]/).map((name) => name.trim());
  const takesCommas = parseMatcher("Edit, Write", dialect, "PreToolUse").kind === "names";
  if (!takesCommas && /^[\w|, ]+$/.test(matcher) && /[, ]/.test(matcher.trim())) {
    const cure = `Write "${plainLine(listed.join("|"), 80)}".`;
    yield mistake("matcher", `${titleOf(dialect)} takes no commas or spaces in a list of names. ${cure}`);
  } else if (parsed.kind === "names" && parsed.names.length < listed.length) {
    yield mistake(
      "matcher",
      `On this event ${titleOf(dialect)} compares the whole matcher ${shown}. Write a group for each value.`,
    );
  } else if (isToolEvent(event) && (parsed.kind === "names" || /^[\w|]+$/.test(matcher))) {
    for (const name of listed.slice(0, 50)) yield* toolNameMistakes(name, hook, parsed.kind === "names");
  } else if (parsed.kind === "regex" && mayCompile) {
    const result = compileMatcher(parsed)?.("Bash");
    if (typeof result === "string")
      yield mistake("matcher", `The matcher ${shown} can't be used. ${result} Correct it.`);
  }
}

function* toolNameMistakes(name: string, { dialect }: Hook, isComparedWhole: boolean): Generator<Remark> {
  const { tools, aliases, title } = PROFILES[dialect].protocol;
  const { moreTools } = PROFILES[dialect].config.matchers;
  if ([moreTools, tools.map((tool) => tool.name), ...aliases.values()].some((names) => names.includes(name))) return;
  const own = tools.find(({ common }) => common === name);
  if (own) return yield mistake("matcher", `${title} has no tool "${name}". Write "${own.name}".`);

  const shown = plainLine(name, 80);
  const [prefix, server, tool] = name.split("__");
  if (isComparedWhole && prefix === "mcp" && server && !tool) {
    const cure = `Write "mcp__${plainLine(server, 80)}__.*" for all of that server's tools.`;
    yield mistake("matcher", `"${shown}" is compared with the whole name of a tool, so it matches none. ${cure}`);
    return;
  }
  const meant = nearest(name, moreTools);
  if (meant?.toLowerCase() === name.toLowerCase()) {
    yield mistake(
      "matcher",
      `Tools' names are case-sensitive, so "${shown}" doesn't match ${meant}. Write "${meant}".`,
    );
  } else if (meant && !name.includes("_")) {
    yield note("matcher", `Barbless knows no tool "${shown}". If you meant "${meant}", write that.`);
  }
}
