import { hasMatchField } from "../../agents/index.js";
import { isToolEvent, KNOWN_EVENTS } from "../../config/events.js";
import { SOURCE_NAMES } from "../../config/files/config-file.js";
import type { Hook } from "../../config/hook.js";
import { compileMatcher, parseMatcher } from "../../config/matching/matcher.js";
import { plainLine } from "../../system/plain-text.js";
import { mistake, note, type Remark } from "./finding.js";
import { nearest } from "./nearest.js";

const CLAUDE_TOOLS = [
  ...["Bash", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Glob", "Grep"],
  ...["WebFetch", "WebSearch", "Agent", "Task", "Skill", "TodoWrite"],
];
/** Grok's own names that differ from Claude Code's only in their spelling. */
const GROK_TOOLS = ["write", "grep", "skill", "task", "web_fetch", "web_search", "todo_write"];

const GEMINI_TOOLS = new Map([
  ["Bash", "run_shell_command"],
  ["Read", "read_file"],
  ["Write", "write_file"],
  ["Edit", "replace"],
  ["Grep", "grep_search"],
  ["Glob", "glob"],
]);

/** Matchers and `if` rules that load, but don't select what their author meant. */
export function* matcherMistakes(hook: Hook, mayCompile: boolean): Generator<Remark> {
  const { matcher = "", condition, dialect, event } = hook;
  const shown = `"${plainLine(matcher, 80)}"`;
  if (condition && !isToolEvent(event)) {
    yield mistake("if", `${plainLine(event, 60)} has no tool call, so a hook with "if" never runs on it. Remove "if".`);
  }
  if (matcher === "" || matcher === "*" || matcher === ".*") return;
  if (!hasMatchField(dialect, event)) {
    const isKnown = dialect === "gemini" || KNOWN_EVENTS[dialect].includes(event);
    const message = `${plainLine(event, 60)} has nothing to match, so the matcher ${shown} is ignored and the hook runs every time. Remove the matcher, and filter in the hook.`;
    if (isKnown) yield mistake("matcher", message);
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
  if (dialect !== "claude" && /^[\w|, ]+$/.test(matcher) && /[, ]/.test(matcher.trim())) {
    const cure = `Write "${plainLine(listed.join("|"), 80)}".`;
    yield mistake("matcher", `${SOURCE_NAMES[dialect]} takes no commas or spaces in a list of names. ${cure}`);
  } else if (dialect === "gemini" && !isToolEvent(event) && listed.length > 1) {
    yield mistake(
      "matcher",
      `On this event Gemini CLI compares the whole matcher ${shown}. Write a group for each value.`,
    );
  } else if (isToolEvent(event) && (parsed.kind === "names" || (dialect === "gemini" && /^[\w|]+$/.test(matcher)))) {
    for (const name of listed.slice(0, 50)) yield* toolNameMistakes(name, hook);
  } else if (parsed.kind === "regex" && mayCompile) {
    const result = compileMatcher(parsed)?.("Bash");
    if (typeof result === "string")
      yield mistake("matcher", `The matcher ${shown} can't be used. ${result} Correct it.`);
  }
}

function* toolNameMistakes(name: string, { dialect }: Hook): Generator<Remark> {
  const shown = plainLine(name, 80);
  if (dialect === "gemini") {
    const own = GEMINI_TOOLS.get(name);
    if (own) yield mistake("matcher", `Gemini CLI has no tool "${name}". Write "${own}".`);
    return;
  }
  const [prefix, server, tool] = name.split("__");
  if (prefix === "mcp" && server && !tool) {
    const cure = `Write "mcp__${plainLine(server, 80)}__.*" for all of that server's tools.`;
    yield mistake("matcher", `"${shown}" is compared with the whole name of a tool, so it matches none. ${cure}`);
    return;
  }
  if (CLAUDE_TOOLS.includes(name) || (GROK_TOOLS.includes(name) && dialect === "grok")) return;
  const meant = nearest(name, CLAUDE_TOOLS);
  if (meant?.toLowerCase() === name.toLowerCase()) {
    yield mistake(
      "matcher",
      `Tools' names are case-sensitive, so "${shown}" doesn't match ${meant}. Write "${meant}".`,
    );
  } else if (meant && !name.includes("_")) {
    yield note("matcher", `Barbless knows no tool "${shown}". If you meant "${meant}", write that.`);
  }
}
