import { dirname, resolve } from "node:path";
import { isPattern, sequenceOf, variableOf } from "../../../patterns/shell/read-syntax.js";
import type { Part, Script, SimpleCommand, Word } from "../../../patterns/shell/syntax.js";
import { variablesNaming, wordsWithoutShell } from "../../agents/hook-variables.js";
import type { CommandHandler, Hook } from "../../config/hook.js";

/** What is known of a shell before it runs. */
export interface ShellState {
  /** Absent outside a project. */
  cwd?: string;
  project?: string;
  variables: Map<string, string | undefined>;
  /** Whether to take `${NAME:-default}` for its default, although the variable may be set when the hook runs. */
  guesses?: boolean;
  /** Each expansion takes one. Once they are used up, no value is known. */
  allowance?: { expansions: number };
  /** Whether a `cd` must not lead out of the project. */
  staysInProject?: boolean;
}

/** Where a hook runs. */
export interface HookPlace {
  project?: string;
  home: string;
}

const PROJECT_VARIABLES = variablesNaming("project", "cwd");
const PLUGIN_VARIABLES = variablesNaming("pluginRoot");
/** `A=$A$A`, repeated, would otherwise fill the memory. */
const MAX_VALUE_LENGTH = 8192;

/** The shell that an agent starts for a hook, if it works in the project's root, or at the level of its config. */
export function shellOf({ handler, origin }: Hook<CommandHandler>, { project, home }: HookPlace): ShellState {
  const variables = new Map<string, string | undefined>([["HOME", home], ...Object.entries(handler.env ?? {})]);
  const cwd = origin.level ?? project;
  for (const name of PROJECT_VARIABLES) variables.set(name, cwd);
  for (const name of PLUGIN_VARIABLES) variables.set(name, origin.pluginRoot);
  return { cwd, project, variables };
}

/** The words of a hook that is spawned with no shell; `undefined` for one that a shell reads. */
export function directWords(hook: Hook<CommandHandler>, shell: ShellState): string[] | undefined {
  return wordsWithoutShell(hook, (name) => shell.variables.get(name));
}

/** The values of a command's name and arguments; each is `undefined` if only running the shell would tell. */
export function wordsOf({ words }: SimpleCommand, shell: ShellState): (string | undefined)[] {
  return words.map((word) => valueOfWord(word, shell));
}

export function valueOfWord(word: Word, shell: ShellState): string | undefined {
  const value = isPattern(word) ? undefined : joinParts(word, shell);
  const home = shell.variables.get("HOME");
  const [first] = word;
  const isAtHome =
    typeof first === "object" && first.kind === "bare" && (word.length > 1 ? /^~\// : /^~(\/|$)/).test(first.text);
  return value !== undefined && home && isAtHome ? home + value.slice(1) : value;
}

export function pathIn(shell: ShellState, path: string): string | undefined {
  return path.startsWith("/") || shell.cwd ? resolve(shell.cwd ?? "/", path) : undefined;
}

function joinParts(parts: Word, shell: ShellState): string | undefined {
  let joined = "";
  for (const part of parts) {
    const value = typeof part === "string" ? part : valueOfPart(part, shell);
    if (value === undefined || joined.length + value.length > MAX_VALUE_LENGTH) return undefined;
    joined += value;
  }
  return joined;
}

function valueOfPart(part: Part, shell: ShellState): string | undefined {
  if (part.kind === "quoted") return joinParts(part.inside ?? [], shell);
  if (part.kind !== "expansion") return part.text;
  if (shell.allowance && --shell.allowance.expansions < 0) return undefined;
  if (part.script) return outputOf(part.script, shell);
  const variable = variableOf(part);
  if (!variable || variable.prefix) return undefined;
  const { name, operator, operand } = variable;
  const value = name === "PWD" ? shell.cwd : shell.variables.get(name);
  if (!operator) return value;
  if (operator === "%" && operand.length === 1 && part.text.endsWith("%/*}")) return value && dirname(value);
  if (!/^:?[-=?]$/.test(operator)) return undefined;
  return value ?? (shell.guesses || PLUGIN_VARIABLES.includes(name) ? valueOfWord(operand, shell) : undefined);
}

/** Whether a script is only `a || b`, where `b` may be a pipe or a group. */
function hasFallback({ joints }: Script): boolean {
  const [before, between = "", ...rest] = joints.map((joint) => joint.trim());
  const endsInGroup = /(^|[\s;])[)}]/.test(rest.pop() ?? "");
  return before === "" && between.startsWith("||") && (endsInGroup || rest.every((joint) => /^(&&|\|)/.test(joint)));
}

/** What the usual ways of finding a folder print: `git rev-parse --show-toplevel`, `dirname`, `cd … && pwd`. */
function outputOf(script: Script, outer: ShellState): string | undefined {
  const shell = { ...outer };
  let output: string | undefined;
  for (const command of hasFallback(script) ? script.commands.slice(0, 1) : (sequenceOf(script) ?? [])) {
    const words = wordsOf(command, shell);
    const [name] = words;
    const last = words.at(-1);
    if (output !== undefined || last === undefined) return undefined;
    if (name === "cd") shell.cwd = pathIn(shell, last);
    else if (name === "pwd") output = shell.cwd;
    else if (name === "dirname") output = dirname(last);
    else if (name === "realpath" || name === "readlink") output = pathIn(shell, last);
    else if (words.join(" ") === "git rev-parse --show-toplevel") output = shell.project;
    else return undefined;
  }
  return output;
}
