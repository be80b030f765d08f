import { parseShell } from "../../../patterns/shell/parse.js";
import { commandOf, topScope } from "../../../patterns/shell/script-reader.js";
import type { ShellCommand, ShellWord } from "../../../patterns/shell/types.js";
import { isWrapper, runsUnknownScript, scriptsRunBy } from "../../../patterns/shell/wrappers.js";
import { wildcard } from "../../../patterns/wildcard.js";
import { matchSubjects } from "../../agents/index.js";
import { COMMON } from "../../agents/profiles.js";
import { type Received, type ToolCall, toolOf } from "../../event/event.js";
import { plainLine } from "../../system/plain-text.js";
import { MAX_PATTERN_LENGTH } from "../limits.js";
import { type Anchors, compilePathRule } from "./path-rule.js";

const RULE = /^([\w.*-]+)(?:\((.*)\))?$/s;
/** Parsing holds up the dispatcher. */
const MAX_PARSED_LENGTH = 32 * 1024;
/** How far into a wrapper's arguments a command is looked for, beside the one that the reader finds. */
const MAX_WRAPPER_WORDS = 8;

/** Why an `if` is not a permission rule, with the cure. */
export function conditionFault(rule: string): string | undefined {
  if (rule.length > MAX_PATTERN_LENGTH) return `"if" is longer than ${MAX_PATTERN_LENGTH} characters. Shorten it.`;
  if (RULE.test(rule) && !/\)\s*(\|\|?|&&|,|or|and)\s*[A-Z]\w*\(/.test(rule)) return undefined;
  return `"if" must be one permission rule, such as "Bash(git *)", not "${plainLine(rule, 60)}". Repeat the handler for each rule.`;
}

/** Whether a tool call fits a permission rule. Where that can't be told it fits, so that the hook runs. */
export function compileCondition(rule: string, anchors: Anchors): (received: Received) => boolean {
  const [, toolName = "", given = ""] = RULE.exec(rule) ?? [];
  const specifier = given.trim();
  // A server's name alone stands for all its tools.
  const isServer = toolName.startsWith("mcp__") && toolName.split("__").length === 2;
  const names = (isServer ? [toolName, `${toolName}__*`] : [toolName]).map(wildcard);
  const fits = specifier === "" || specifier === "*" ? undefined : compileSpecifier(specifier, anchors);

  return (received) => {
    const tool = toolOf(received.event);
    if (!tool) return false;
    const isNamed =
      (toolName === "Edit" && tool.kind === "edit") ||
      [tool.name, ...(matchSubjects(COMMON, received) ?? [])].some((name) => names.some((test) => test(name)));
    return isNamed && (!fits || fits(tool, received.event.session.cwd));
  };
}

function compileSpecifier(specifier: string, anchors: Anchors): (tool: ToolCall, cwd: string) => boolean {
  const text = wildcard(specifier);
  let command: ((tool: ShellCall) => boolean) | undefined;
  let path: ((path: string, cwd: string) => boolean) | undefined;
  const fitsPath = (file: string | undefined, cwd: string): boolean => {
    path ??= compilePathRule(specifier, anchors);
    return file !== undefined && path(file, cwd);
  };

  return (tool, cwd) => {
    switch (tool.kind) {
      case "shell":
        command ??= compileCommandRule(specifier);
        return command(tool);
      case "edit":
        return tool.changes.length === 0 || tool.changes.some((c) => fitsPath(c.path, cwd) || fitsPath(c.movedTo, cwd));
      case "read":
        return fitsPath(tool.path, cwd);
      case "search":
      case "listFiles":
        return tool.path === undefined || fitsPath(tool.path, cwd) || text(tool.pattern);
      case "fetch":
        if (!specifier.startsWith("domain:")) return text(tool.url);
        return !URL.canParse(tool.url) || wildcard(specifier.toLowerCase())(`domain:${hostOf(tool.url)}`);
      case "subagent":
        return text(tool.agentType ?? "general-purpose");
      default: {
        const { skill } = tool.input;
        return typeof skill !== "string" || text(skill) || text(`${skill} `) || text(`${skill}:`);
      }
    }
  };
}

type ShellCall = ToolCall & { kind: "shell" };

/** Each call's line is parsed once, however many rules ask. */
const parsed = new WeakMap<ShellCall, Candidate[] | undefined>();

/** A command as far as it is known: all of it, or the text before its first expansion. */
interface Candidate {
  text: string;
  whole: boolean;
}

function compileCommandRule(specifier: string): (tool: ShellCall) => boolean {
  // `git commit:*` is the older spelling of `git commit *`, and both take a bare `git commit`.
  const pattern = specifier.replace(/:\*$/, " *").replace(/\s+/g, " ");
  const tests = (pattern.endsWith(" *") ? [pattern, pattern.slice(0, -2)] : [pattern]).map(wildcard);
  const fits = (text: string): boolean => tests.some((test) => test(text));
  const [head = ""] = pattern.split("*");
  const mayFit = (known: string): boolean => head.startsWith(known) || (head !== pattern && known.startsWith(head));

  return (tool) => {
    if (!parsed.has(tool)) parsed.set(tool, candidatesIn(tool.command));
    const candidates = parsed.get(tool);
    if (!candidates || fits(tool.command.trim())) return true;
    return candidates.some(({ text, whole }) => fits(text) || (!whole && mayFit(`${text} `.trimStart())));
  };
}

/** `undefined` if the line may run anything. */
function candidatesIn(line: string): Candidate[] | undefined {
  const read = line.length <= MAX_PARSED_LENGTH ? parseShell(line) : undefined;
  if (!read?.ok || read.commands.some(runsUnknownScript)) return undefined;
  const programs = new Set(read.commands.map(({ words }) => words[0]));
  const guesses = read.commands.flatMap(tailsOf).filter((words) => !programs.has(words[0]));
  if (guesses.some((words) => scriptsRunBy(commandOf(words, [], [], topScope())).length > 0)) return undefined;
  return [...read.commands.map(({ words }) => words), ...guesses].flatMap(candidatesOf);
}

/** Where else a wrapper's command may start: it may have a flag that the reader doesn't know. */
function tailsOf(command: ShellCommand): ShellWord[][] {
  const { words } = command;
  return isWrapper(command) ? words.slice(1, MAX_WRAPPER_WORDS).map((_, index) => words.slice(index + 1)) : [];
}

function candidatesOf(words: ShellWord[]): Candidate[] {
  // A `~` is compared as it is written.
  const unknown = words.findIndex(({ text, expands }) => expands && /[$`*?[{(]/.test(text));
  const [path = "", ...args] = (unknown < 0 ? words : words.slice(0, unknown)).map(({ text }) => text);
  const program = path.slice(path.lastIndexOf("/") + 1);
  // macOS finds `RM` too.
  return [...new Set([path, program, program.toLowerCase()])].map((name) => ({
    text: [name, ...args].join(" ").replace(/\s+/g, " "),
    whole: unknown < 0,
  }));
}

function hostOf(url: string): string {
  return new URL(url).hostname.replace(/\.$/, "");
}
