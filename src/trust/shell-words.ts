import { dirname, resolve } from "node:path";
import {
  type Command,
  type CommandArgument,
  type ParsedScript,
  parse,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import type { CommandHandler, Hook } from "../config/hook.js";

/** What is known of a shell before it runs. */
export interface ShellState {
  /** Absent outside a project. */
  cwd?: string;
  project?: string;
  variables: Map<string, string | undefined>;
  /** Whether to take `${NAME:-default}` for its default, although the variable may be set when the hook runs. */
  guesses?: boolean;
}

/** Where a hook runs. */
export interface HookPlace {
  project?: string;
  home: string;
}

const PROJECT_VARIABLES = ["CLAUDE_PROJECT_DIR", "GROK_WORKSPACE_ROOT", "GEMINI_PROJECT_DIR", "GEMINI_CWD"];
const PLUGIN_VARIABLES = ["CLAUDE_PLUGIN_ROOT", "GROK_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath"];
const PLACEHOLDER = /\$\{((?:CLAUDE|GEMINI)_PROJECT_DIR|GROK_WORKSPACE_ROOT|(?:CLAUDE_|GROK_)?PLUGIN_ROOT)\}/g;
/** `A=$A$A`, repeated, would otherwise fill the memory. */
const MAX_VALUE_LENGTH = 8192;

/** The shell that an agent starts for a hook, if it works in the project's root. */
export function shellOf({ handler, origin }: Hook<CommandHandler>, { project, home }: HookPlace): ShellState {
  const variables = new Map<string, string | undefined>([["HOME", home], ...Object.entries(handler.env ?? {})]);
  for (const name of PROJECT_VARIABLES) variables.set(name, project);
  for (const name of PLUGIN_VARIABLES) variables.set(name, origin.pluginRoot);
  return { cwd: project, project, variables };
}

/** The words of a hook that is spawned with no shell; `undefined` for one that a shell reads. */
export function directWords(hook: Hook<CommandHandler>, shell: ShellState): string[] | undefined {
  const { command, args } = hook.handler;
  const fill = (word: string): string => word.replace(PLACEHOLDER, (all, name) => shell.variables.get(name) ?? all);
  const isGrok = hook.dialect === "grok";
  if (args) {
    const program = fill(command);
    return [isGrok && program.includes("/") ? resolve(hook.origin.folder, program) : program, ...args.map(fill)];
  }
  // Grok takes a command with nothing of the shell's in it for a path from the config's folder.
  if (isGrok && !/[ |&;><$]|^~/.test(command)) return [resolve(hook.origin.folder, command)];
  return undefined;
}

/** Parses shell text; `undefined` if it is malformed. */
export function parseShell(text: string): ParsedScript | undefined {
  const script = parse(text);
  return script.errors?.length ? undefined : script;
}

/** The commands of a script that is only `a && b; c`; `undefined` if there is more to it. */
export function simpleCommands(script: ParsedScript | undefined): Command[] | undefined {
  if (!script || script.commands.some(({ background }) => background)) return undefined;
  const nodes = script.commands.flatMap(({ command }): readonly SyntaxNode[] =>
    command.type === "AndOr" && !command.operators.includes("||") ? command.commands : [command],
  );
  return nodes.every((node) => node.type === "Command") ? (nodes as Command[]) : undefined;
}

/** The values of a command's name and arguments; each is `undefined` if only running the shell would tell. */
export function wordsOf(command: Command, shell: ShellState): (string | undefined)[] {
  return (command.name ? [command.name, ...command.args] : []).map((word) => valueOfWord(word, shell));
}

export function valueOfWord(word: CommandArgument, shell: ShellState): string | undefined {
  if (word.type === "Assignment") return undefined;
  const value = word.parts ? joinParts(word.parts, shell) : word.value;
  const home = shell.variables.get("HOME");
  return value !== undefined && home && /^~(\/|$)/.test(word.text) ? home + value.slice(1) : value;
}

export function pathIn(shell: ShellState, path: string): string | undefined {
  return path.startsWith("/") || shell.cwd ? resolve(shell.cwd ?? "/", path) : undefined;
}

function joinParts(parts: readonly WordPart[], shell: ShellState): string | undefined {
  let joined = "";
  for (const part of parts) {
    const value = valueOfPart(part, shell);
    if (value === undefined || joined.length + value.length > MAX_VALUE_LENGTH) return undefined;
    joined += value;
  }
  return joined;
}

function valueOfPart(part: WordPart, shell: ShellState): string | undefined {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
      return joinParts(part.parts, shell);
    case "SimpleExpansion":
      return variable(part.text.slice(1), shell);
    case "ParameterExpansion": {
      const { operation, prefix, parameter } = part;
      const value = prefix ? undefined : variable(parameter, shell);
      if (!operation) return value;
      if (operation.type === "Remove" && operation.operator === "%" && operation.operand.text === "/*") {
        return value && dirname(value);
      }
      if (operation.type !== "Default" || operation.operator.endsWith("+")) return undefined;
      return value ?? fallback(parameter, operation.operand, shell);
    }
    case "CommandExpansion":
      return outputOf(part.script, shell);
    default:
      return undefined;
  }
}

function variable(name: string, shell: ShellState): string | undefined {
  return name === "PWD" ? shell.cwd : shell.variables.get(name);
}

function fallback(name: string, operand: Word, shell: ShellState): string | undefined {
  return shell.guesses || PLUGIN_VARIABLES.includes(name) ? valueOfWord(operand, shell) : undefined;
}

/** What the usual ways of finding a folder print: `git rev-parse --show-toplevel`, `dirname`, `cd … && pwd`. */
function outputOf(script: ParsedScript | undefined, outer: ShellState): string | undefined {
  const first = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  const orElse = first?.type === "AndOr" && first.operators[0] === "||" ? first.commands[0] : undefined;
  const shell = { ...outer };
  let output: string | undefined;
  for (const command of orElse?.type === "Command" ? [orElse] : (simpleCommands(script) ?? [])) {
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
