import { realpathSync, statSync } from "node:fs";
import { basename, extname, join, relative, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { Effort } from "../../../patterns/shell/effort.js";
import { readSyntax } from "../../../patterns/shell/read-syntax.js";
import type { SimpleCommand } from "../../../patterns/shell/syntax.js";
import type { CommandHandler, Hook } from "../../config/hook.js";
import { InputError } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { firstLine, readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { nodeImports, nodeModule, pythonImports, pythonModule } from "./local-imports.js";
import { directWords, type ShellState, shellOf, valueOfWord, wordsOf } from "./shell-words.js";

type Language = "shell" | "python" | "node" | "other";

const INTERPRETERS: [RegExp, Language][] = [
  [/^((ba|da|z|k)?sh|source|\.)$/, "shell"],
  [/^(python[\d.]*|uv)$/, "python"],
  [/^(node(js)?|tsx|ts-node|bun|deno)$/, "node"],
  [/^(ruby|perl|php|lua|pwsh|fish)$/, "other"],
];
const EXTENSIONS: [RegExp, Language][] = [
  [/^\.(ba|z|k)?sh$/, "shell"],
  [/^\.py$/, "python"],
  [/^\.[cm]?[jt]s$/, "node"],
  [/^\.(rb|pl|php|lua|ps1|fish|awk|jq|sed|jar|wasm|go)$/, "other"],
];
/** What may stand before a program. An approval lists the files that were found, so a word more here would void some. */
const BEFORE_PROGRAM = /^(exec|env|command|nohup|timeout|\d+s?|\w+=.*)$/;
const MAX_FILES = 5_000;
const MAX_SEARCHED_BYTES = 8 * MIB;
/** For all of one hook's shell code. */
const MAX_STEPS = 4_000_000;
const MAX_DEPTH = 256;
const MAX_PATH_LENGTH = 1_024;

/**
 * The project's files that a command runs: the scripts that it names, and those that they source, run or import by a
 * fixed path. A path that would be used if it existed is listed too, so that planting a file there counts as a change.
 * `tree` is a worktree in which the command starts instead.
 */
export function scriptFilesOf(hook: Hook<CommandHandler>, project: string, home: string, tree?: string): string[] {
  const start = join(tree ?? project, relative(project, hook.origin.level ?? project));
  const finder = new Finder(project, start);
  const shell = { ...shellOf(hook, { project, home }), guesses: true, cwd: start, project: tree ?? project };
  const words = directWords(hook, shell);
  if (words) finder.inWords(words, shell, true);
  else finder.inShell(hook.handler.command, shell, true);
  // Such as BASH_ENV, or a preload in NODE_OPTIONS.
  for (const value of Object.values(hook.handler.env ?? {})) finder.inShell(`: ${value}`, shell, true);
  return [...finder.found];
}

class Finder {
  readonly found = new Set<string>();
  readonly #searched = new Set<string>();
  readonly #effort = new Effort(MAX_STEPS, MAX_DEPTH);

  constructor(
    readonly project: string,
    /** Where the hook starts. */
    readonly start: string,
  ) {}

  /** In the hook's own command, any word that looks like a script counts. In a script, only what is run does. */
  inShell(text: string, outer: ShellState, isCommand: boolean): void {
    const shell = { ...outer, variables: new Map(outer.variables) };
    const syntax = readSyntax(text, this.#effort);
    if (!syntax) throw new InputError("Its shell code is too long or too deeply nested to be read whole. Simplify it.");
    for (const node of syntax.nodes) {
      if (node.kind === "command") this.#inCommand(node, shell, isCommand);
      if (node.kind === "assignment" && node.value) shell.variables.set(node.name, valueOfWord(node.value, shell));
    }
  }

  #inCommand(command: SimpleCommand, shell: ShellState, isCommand: boolean): void {
    const words = wordsOf(command, shell);
    const inputs = command.redirects
      .filter(({ operator }) => operator === "<")
      .map(({ word }) => valueOfWord(word, shell));
    const last = words.at(-1);
    if (words[0] === "cd" && last) shell.cwd = resolve(shell.cwd ?? this.project, last);
    else this.inWords([...words, ...inputs], shell, isCommand);
  }

  inWords(words: readonly (string | undefined)[], shell: ShellState, isCommand: boolean): void {
    // A `cd` may be undone where it can't be seen, as in a subshell.
    const bases = [...new Set([shell.cwd ?? this.project, this.start])];
    let interpreter: Language | undefined;
    let isProgram = true;
    for (const [index, word] of words.entries()) {
      const option = words[index - 1] ?? "";
      if (interpreter && (word === "run" || (word?.startsWith("-") && !word.includes("=")))) continue;
      if (word && interpreter === "shell" && /^-[a-z]*c$/.test(option)) this.inShell(word, shell, isCommand);
      else if (word && interpreter === "python" && option === "-m") {
        for (const path of pythonModule(bases[0] as string, word)) this.#add(path, shell, "python");
      } else if (word) {
        const isRun = (interpreter && !/^-(-eval|[cep])$/.test(option)) || (isProgram && word.includes("/"));
        for (const base of bases) {
          const path = resolve(base, word.replace(/^-[\w-]+=/, ""));
          if (isRun || (isCommand && looksLikeScript(path))) this.#add(path, shell, interpreter);
          for (const entry of isRun ? entriesAt(path, interpreter) : []) this.#add(entry, shell, interpreter);
        }
      }
      if (!word?.startsWith("-")) interpreter = word === "." && index > 0 ? undefined : languageOfProgram(word);
      isProgram &&= BEFORE_PROGRAM.test(word ?? "");
    }
  }

  #add(named: string, shell: ShellState, hint?: Language, entry?: string): void {
    if (named.length > MAX_PATH_LENGTH || named.includes("\0")) return;
    const real = isFile(named) ? realpathSync.native(named) : undefined;
    const path = isInside(this.project, named) ? named : real;
    if (!path || !isInside(this.project, path)) return;
    this.found.add(path);
    if (this.found.size > MAX_FILES) throw new InputError(`It leads to over ${MAX_FILES} files. Make it smaller.`);

    if (!real || this.#searched.has(real) || !isInside(this.project, real)) return;
    this.#searched.add(real);
    const language = languageOfFile(real) ?? hint;
    const isPackage = /\/(node_modules|site-packages)\//.test(real.slice(this.project.length));
    if (!language || language === "other" || isPackage || statSync(real).size > MAX_SEARCHED_BYTES) return;
    const text = readText(real, MAX_SEARCHED_BYTES) ?? "";
    if (language === "shell") {
      const variables = new Map([...shell.variables, ["0", named], ["BASH_SOURCE", named]]);
      this.inShell(text, { ...shell, variables }, false);
    } else {
      const imports = language === "node" ? nodeImports(real, text) : pythonImports(real, text, entry ?? real);
      for (const each of imports) this.#add(each, shell, undefined, entry ?? real);
    }
  }
}

/** What an interpreter runs when it is given a folder, or a name without its ending. */
function entriesAt(path: string, interpreter?: Language): string[] {
  if (isFile(path)) return [];
  if (interpreter === "node") return nodeModule(path);
  return interpreter === "python" ? [join(path, "__main__.py")] : [];
}

function looksLikeScript(path: string): boolean {
  if (EXTENSIONS.some(([pattern]) => pattern.test(extname(path)))) return true;
  return isFile(path) && (firstLine(path).startsWith("#!") || (!extname(path) && (statSync(path).mode & 0o100) !== 0));
}

function languageOfProgram(word: string = ""): Language | undefined {
  return INTERPRETERS.find(([pattern]) => pattern.test(basename(word)))?.[1];
}

export function languageOfFile(path: string): Language | undefined {
  const line = firstLine(path);
  const named = line.startsWith("#!") ? line.slice(2).split(/\s+/).map(languageOfProgram).find(Boolean) : undefined;
  return named ?? EXTENSIONS.find(([pattern]) => pattern.test(extname(path)))?.[1];
}
