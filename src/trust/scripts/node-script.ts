import { realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { holdsSecrets } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import type { CommandHandler, Hook } from "../../config/hook.js";
import { sha256 } from "../../system/digest.js";
import { attempt } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import type { FileStamps } from "../../system/file-stamps.js";
import { plainLine } from "../../system/plain-text.js";
import { firstLine, readText } from "../../system/read-file.js";
import type { ScriptStart } from "../../toolchain/records.js";
import { directWords, type HookPlace, pathIn, type ShellState, shellOf } from "./shell-words.js";
import { type Around, type NotNodeScript, ThinShell, TOO_LARGE } from "./thin-shell.js";

interface NodeScript extends Around {
  /** The script's real path. For `node -e`, a name in the folder where it runs, at which there is no file. */
  path: string;
  args: string[];
  /** The code that follows `-e`. */
  inline?: string;
}

export interface NodeScriptOptions extends HookPlace {
  /** Told of the files that the answer depends on. */
  stamps?: FileStamps;
  /** Asked before a wrapper of so many characters is parsed. */
  mayParse?: (length: number) => boolean;
}

type Start = { args: string[] } & ({ inline: string } | { script: string; runner?: "node" | "shell" });

const MAX_SHELL_LENGTH = 8192;
/** Each substitution is worked out again at each depth, and each variable multiplies the text. */
const MAX_EXPANSIONS = 200;
/** Such as a command with `sh -c`, which runs a wrapper. */
const MAX_SHELLS = 3;
const SHELL = /^(ba|da)?sh$/;
/** tsx is Node with TypeScript, which a build takes too. */
const NODE = /^(node|nodejs|tsx)$/;
/** Options that don't change what a script means. */
const HARMLESS_OPTION =
  /^--($|no-warnings$|no-deprecation$|disable-warning=|enable-source-maps$|trace-[a-z]+$|max-old-space-size=|experimental-(strip|transform)-types$)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Whether a command hook does nothing but run one Node script. A project's must lie inside the project. */
export function nodeScriptOf(hook: Hook<CommandHandler>, options: NodeScriptOptions): NodeScript | NotNodeScript {
  const { handler, origin } = hook;
  const staysInProject = origin.owner === "project";
  if (handler.shell === "powershell") return { whyNot: "it is a PowerShell command" };
  // For a project's hook, the other choice is not to run at all.
  if (handler.async && !staysInProject) return { whyNot: "it runs in the background (async)" };

  const around: Around = { env: { ...handler.env } };
  const first = shellOf(hook, options);
  const allowance = { expansions: MAX_EXPANSIONS };
  let shell: ShellState = { ...first, allowance, staysInProject };
  const read = (text: string, name?: string, args: string[] = []): string[] | NotNodeScript => {
    const exported = Object.entries(around.env).filter(([each]) => !around.defaults?.includes(each));
    const variables = new Map([
      ...first.variables,
      ...exported,
      ...args.map((arg, index) => [`${index + 1}`, arg] as const),
    ]);
    shell = { ...shell, variables: variables.set("0", name).set("BASH_SOURCE", name) };
    const words = text.length > MAX_SHELL_LENGTH ? TOO_LARGE : new ThinShell(shell, around, args).read(text);
    return allowance.expansions < 0 ? TOO_LARGE : words;
  };

  let words = directWords(hook, shell) ?? read(handler.command);
  for (let shells = 1; !("whyNot" in words); shells++) {
    if (shells > MAX_SHELLS) return TOO_LARGE;
    const start = findStart(words, around.env);
    if ("whyNot" in start) return start;
    if ("inline" in start) {
      const name = `[eval]-${sha256(start.inline).slice(0, 12)}.js`;
      return unlessPreloaded({ ...around, ...start, path: join(around.cwd ?? shell.cwd ?? options.home, name) });
    }
    const { script, runner, args } = start;
    if (runner === "shell" && script === "-c" && args.length === 1) {
      words = read(args[0] as string);
      continue;
    }

    const named = pathIn(shell, script);
    if (!named) return { whyNot: `${shown(script)} depends on the working directory` };
    const path = (runner === "node" ? [named, `${named}.js`] : [named])
      .map((each) => realFile(each, options))
      .find(Boolean);
    if (!path) return { whyNot: `there is no file ${shown(script)}` };
    if (staysInProject && !(options.project && isInside(options.project, path))) {
      return { whyNot: `${shown(script)} is outside the project` };
    }
    const actual = runner ?? runnerNamedBy(firstLine(path));
    if (actual === "node") return unlessPreloaded({ ...around, path, args });
    const text = actual && wrapperAt(path, options);
    words = text ? read(text, named, args) : TOO_LARGE;
    if ("whyNot" in words) return { whyNot: `${shown(script)} is no Node script, and does more than start one` };
  }
  return words;
}

/** What the build needs to know of a script's command line. */
export function startOf({ inline, args }: NodeScript, { handler, origin }: Hook<CommandHandler>): ScriptStart {
  return {
    inline,
    named: args.filter((arg) => /\.[cm]?[jt]s$/.test(arg)),
    roots: origin.pluginRoot === undefined ? [] : [origin.pluginRoot],
    withChildren: !handler.grants.exec.some((grant) => /^node( |$)/.test(grant)),
  };
}

/** The text of a shell script, if it may be one that starts Node. */
function wrapperAt(path: string, { project, mayParse }: NodeScriptOptions): string | undefined {
  if (holdsSecrets(relative(project ?? "/", path))) return undefined;
  const text = attempt(() => readText(path, MAX_SHELL_LENGTH));
  return text && /\b(node|nodejs|tsx|[cm]?[jt]s)\b/.test(text) && mayParse?.(text.length) !== false ? text : undefined;
}

function unlessPreloaded(script: NodeScript): NodeScript | NotNodeScript {
  const option = script.env.NODE_OPTIONS?.split(/\s+/).find((each) => each && !HARMLESS_OPTION.test(each));
  return option ? { whyNot: `it gives Node the option ${shown(option)}` } : script;
}

function findStart(words: readonly string[], env: Record<string, string>): Start | NotNodeScript {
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
  const [script = "", ...args] = rest;
  if (SHELL.test(basename(program)) && /^(-c$|[^-])/.test(script)) return { script, args, runner: "shell" };
  if (!NODE.test(basename(program))) {
    if (program.includes("/")) return { script: program, args: rest };
    return { whyNot: `it runs ${shown(program)}, not Node` };
  }
  return afterNode(rest);
}

function afterNode(words: string[]): Start | NotNodeScript {
  const start = words.findIndex(
    (word) => !HARMLESS_OPTION.test(word) && !/^--input-type=(module|commonjs)$/.test(word),
  );
  const [script, ...args] = start < 0 ? [] : words.slice(start);
  if (script === undefined) return { whyNot: "it gives Node no script" };
  if (script.startsWith("--eval=")) return afterNode(["-e", script.slice("--eval=".length), ...args]);
  const [inline, next, ...rest] = args;
  if (/^(-e|--eval)$/.test(script) && inline !== undefined) {
    if (next === "--") return { inline, args: rest };
    return next?.startsWith("-")
      ? { whyNot: `it gives Node the option ${shown(next)}` }
      : { inline, args: args.slice(1) };
  }
  if (script.startsWith("-")) return { whyNot: `it gives Node the option ${shown(script)}` };
  return { script, args, runner: "node" };
}

/** How many words come before `tsx` in `npx tsx` and `npx --yes tsx`. */
function npxWordsIn(words: readonly string[]): number {
  const count = /^(-y|--yes)$/.test(words[1] ?? "") ? 2 : 1;
  return words[0] === "npx" && words[count] === "tsx" ? count : 0;
}

function realFile(path: string, { stamps }: NodeScriptOptions): string | undefined {
  stamps?.watch(path);
  return isFile(path) ? attempt(() => realpathSync.native(path)) : undefined;
}

function runnerNamedBy(line: string): "node" | "shell" | undefined {
  if (!line.startsWith("#!")) return undefined;
  const words = line.slice(2).trim().split(/\s+/);
  const command = basename(words[0] ?? "") === "env" ? words.slice(words[1] === "-S" ? 2 : 1) : words;
  const [program = "", ...options] = command.slice(npxWordsIn(command));
  if (SHELL.test(basename(program)) && options.length === 0) return "shell";
  return NODE.test(basename(program)) && options.every((option) => HARMLESS_OPTION.test(option)) ? "node" : undefined;
}

function shown(word: string): string {
  return JSON.stringify(plainLine(word, 100));
}
