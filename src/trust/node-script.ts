import { closeSync, constants, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { Effort } from "../../patterns/shell/effort.js";
import { readSyntax, sequenceOf } from "../../patterns/shell/read-syntax.js";
import type { CommandHandler, Hook } from "../config/hook.js";
import type { FileStamps } from "../system/file-stamps.js";
import { plainLine } from "../system/plain-text.js";
import { directWords, type HookPlace, pathIn, type ShellState, shellOf, valueOfWord, wordsOf } from "./shell-words.js";

export interface NodeScript {
  /** The script's real path. */
  path: string;
  args: string[];
  /** The handler's variables, and those that the command sets before the script. */
  env: Record<string, string>;
}

export interface NotNodeScript {
  /** A clause, such as "it runs python3, not Node". */
  whyNot: string;
}

export interface NodeScriptOptions extends HookPlace {
  /** Told of the file that the answer depends on. */
  stamps?: FileStamps;
}

const MAX_COMMAND_LENGTH = 4096;
/** Each substitution is worked out again at each depth, and each variable multiplies the text. */
const MAX_SUBSTITUTIONS = 6;
const MAX_EXPANSIONS = 32;
const TOO_LARGE: NotNodeScript = { whyNot: "its command is too long or too deeply nested" };
/** tsx is Node with TypeScript, which a build takes too. */
const NODE = /^(node|nodejs|tsx)$/;
/** Options that don't change what a script means. */
const HARMLESS_OPTION =
  /^--($|no-warnings$|no-deprecation$|disable-warning=|enable-source-maps$|trace-[a-z]+$|max-old-space-size=|experimental-(strip|transform)-types$)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Whether a command hook does nothing but run one Node script. A project's must lie inside the project. */
export function nodeScriptOf(hook: Hook<CommandHandler>, options: NodeScriptOptions): NodeScript | NotNodeScript {
  const { handler } = hook;
  if (handler.shell === "powershell") return { whyNot: "it is a PowerShell command" };
  if (handler.async) return { whyNot: "it runs in the background (async)" };
  if (!isSmall(handler.command)) return TOO_LARGE;

  const shell = shellOf(hook, options);
  const env = { ...handler.env };
  const words = directWords(hook, shell) ?? onlyCommand(handler.command, shell, env);
  if ("whyNot" in words) return words;
  const start = findStart(words, env);
  if ("whyNot" in start) return start;

  const named = pathIn(shell, start.script);
  if (!named) return { whyNot: `${shown(start.script)} depends on the working directory` };
  const path = (start.afterNode ? [named, `${named}.js`] : [named])
    .map((each) => realFile(each, options))
    .find(Boolean);
  if (!path) return { whyNot: `there is no file ${shown(start.script)}` };
  if (hook.origin.owner === "project" && !(options.project && isInside(options.project, path))) {
    return { whyNot: `${shown(start.script)} is outside the project` };
  }
  if (!start.afterNode && !namesNode(firstLine(path))) return { whyNot: `${shown(start.script)} is no Node script` };
  return { path, args: start.args, env };
}

/** This runs on an untrusted project's commands before any hook does, so it must be quick whatever they hold. */
function isSmall(text: string): boolean {
  const count = (marks: RegExp): number => text.match(marks)?.length ?? 0;
  return (
    text.length <= MAX_COMMAND_LENGTH &&
    count(/[(`]/g) <= MAX_SUBSTITUTIONS &&
    count(/[$[]|(?<!\$)\{/g) <= MAX_EXPANSIONS
  );
}

/** The words of the one command in `text`, which may follow a `cd` to the project, or be wrapped in one `sh -c`. */
function onlyCommand(
  text: string,
  shell: ShellState,
  env: Record<string, string>,
  isInner: boolean = false,
): string[] | NotNodeScript {
  const script = readSyntax(text, Effort.inProportionTo(text));
  if (!script) return TOO_LARGE;
  const commands = (script.problem === undefined && sequenceOf(script)) || [];
  const command = commands.pop();
  const staysInProject = commands.every((each) => {
    const [name, folder] = wordsOf(each, shell);
    return name === "cd" && folder !== undefined && pathIn(shell, folder) === shell.cwd;
  });
  if (!command || !staysInProject || command.redirects.length > 0) {
    return { whyNot: "its command needs a shell, for a pipe, a redirection or several steps" };
  }

  const unknown = { whyNot: "its command holds a variable, a pattern or a substitution that only a shell can fill in" };
  for (const each of command.assignments) {
    const value = each.value && valueOfWord(each.value, shell);
    if (value === undefined) return unknown;
    env[each.name] = value;
  }
  const words = wordsOf(command, shell);
  if (!words.every((word) => word !== undefined)) return unknown;
  const [program = "", option, inner] = words;
  const isWrapped = /^(ba)?sh$/.test(basename(program)) && option === "-c" && words.length === 3;
  if (!isWrapped || !inner || isInner) return words;
  return inner.length < text.length && isSmall(inner) ? onlyCommand(inner, shell, env, true) : TOO_LARGE;
}

function findStart(
  words: readonly string[],
  env: Record<string, string>,
): { script: string; args: string[]; afterNode: boolean } | NotNodeScript {
  const rest = [...words];
  if (rest[0] === "exec") rest.shift();
  if (basename(rest[0] ?? "") === "env") {
    rest.shift();
    for (let set = rest[0]?.match(ASSIGNMENT); set; set = rest[0]?.match(ASSIGNMENT)) {
      env[set[1] as string] = set[2] as string;
      rest.shift();
    }
  }
  const program = rest.splice(0, npxWordsIn(rest) + 1).at(-1) ?? "";
  if (!NODE.test(basename(program))) {
    if (program.includes("/")) return { script: program, args: rest, afterNode: false };
    return { whyNot: `it runs ${shown(program)}, not Node` };
  }
  while (HARMLESS_OPTION.test(rest[0] ?? "")) rest.shift();
  const [script, ...args] = rest;
  if (script === undefined) return { whyNot: "it gives Node no script" };
  if (script.startsWith("-")) return { whyNot: `it gives Node the option ${shown(script)}` };
  return { script, args, afterNode: true };
}

/** How many words come before `tsx` in `npx tsx` and `npx --yes tsx`. */
function npxWordsIn(words: readonly string[]): number {
  const count = /^(-y|--yes)$/.test(words[1] ?? "") ? 2 : 1;
  return words[0] === "npx" && words[count] === "tsx" ? count : 0;
}

function realFile(path: string, { stamps }: NodeScriptOptions): string | undefined {
  stamps?.watch(path);
  try {
    return statSync(path).isFile() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

function namesNode(line: string): boolean {
  if (!line.startsWith("#!")) return false;
  const words = line.slice(2).trim().split(/\s+/);
  const command = basename(words[0] ?? "") === "env" ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  const [program = "", ...options] = command.slice(npxWordsIn(command));
  return NODE.test(basename(program)) && options.every((option) => HARMLESS_OPTION.test(option));
}

/** Empty if the file can't be read. */
export function firstLine(path: string): string {
  const start = Buffer.alloc(256);
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return new TextDecoder().decode(start.subarray(0, readSync(descriptor, start))).split("\n")[0] ?? "";
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return "";
  }
}

function shown(word: string): string {
  return JSON.stringify(plainLine(word, 100));
}
