import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { Effort } from "../../../patterns/shell/effort.js";
import { readSyntax } from "../../../patterns/shell/read-syntax.js";
import { variablesNaming } from "../../agents/hook-variables.js";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import { startsAtConfigFolder } from "../../config/entries/duplicates.js";
import type { CommandHandler, Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { isExecutable } from "../../system/file-kind.js";
import { plainLine } from "../../system/plain-text.js";
import { directWords, shellOf, wordsOf } from "../../trust/scripts/shell-words.js";
import { mistake, type Remark } from "./finding.js";
import { variableMistakes } from "./variable-mistakes.js";

type CommandHook = Hook<CommandHandler>;
/** Each is `undefined` if only running the shell would tell. */
type Words = (string | undefined)[];

const MAX_CHECKED_LENGTH = 32 * 1024;
const INTERPRETER = /^(node(js)?|python[\d.]*|(ba|z|da)?sh|ruby|perl|php|bun|deno|tsx|uv|npx|exec|source|\.)$/;
const SCRIPT = /\.([cm]?[jt]s|py|(ba|z)?sh|rb|pl|php)$/;
const BUILTIN =
  /^(\[|:|\.|cd|echo|printf|exit|true|false|test|exec|eval|export|read|set|source|command|type|trap|wait|kill|umask)$/;
const SOMEBODYS_PATH = /^(\/(Users|home)\/[^/]+|[A-Za-z]:[\\/])/;

/** What would keep a command from starting, here or on another machine. Nothing of it is run. */
export function* commandMistakes(hook: CommandHook, place: Place): Generator<Remark> {
  const { command, shell: language } = hook.handler;
  if (language === "powershell" || command.length > MAX_CHECKED_LENGTH) return;
  if (command.includes("permissionDecision") && !command.includes("hookSpecificOutput")) {
    const shape = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}';
    yield mistake("command", `"permissionDecision" at the top level of the output decides nothing. Print ${shape}.`);
  }

  const shell = shellOf(hook, { project: place.project, home: place.folders.home });
  const direct = directWords(hook, shell);
  if (direct) return yield* pathMistakes([direct.map((word) => (word.includes("${") ? undefined : word))], hook, place);

  const syntax = readSyntax(command, Effort.inProportionTo(command));
  const problem = syntax?.problem ?? shellsComplaint(hook);
  if (problem)
    return yield mistake("command", `The shell can't read it (${plainLine(problem, 80)}). Correct the command.`);
  if (!syntax) return;
  const { nodes } = syntax;
  yield* variableMistakes(nodes, hook, place);
  const commands = nodes.flatMap((node) =>
    node.kind === "command" && node.words.length > 0 ? [wordsOf(node, shell)] : [],
  );
  yield* pathMistakes(commands, hook, place);
}

/** Barbless's reader forgives what a guard need not mind, such as a missing `fi`. With `-n` a shell only parses. */
function shellsComplaint({ handler: { command, shell }, dialect }: CommandHook): string | undefined {
  const program = shell ?? PROFILES[dialect].running.command.shell[0];
  const options = {
    input: command,
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    encoding: "utf8",
    timeout: 5000,
  } as const;
  const { status, stderr } = spawnSync(program, ["-n"], options);
  return status ? stderr.split("\n")[0]?.replace(/^\S+: (line )?\d+: /, "") : undefined;
}

function* pathMistakes(commands: Words[], hook: CommandHook, place: Place): Generator<Remark> {
  const isShared = hook.origin.owner === "project" || hook.origin.pluginRoot !== undefined;
  const root = rootVariable(hook);
  // With several steps, one may well test for what another needs.
  const isOnly = commands.length === 1;
  let moved = false;

  for (const words of commands) {
    const written = (word: string): boolean =>
      [hook.handler.command, ...(hook.handler.args ?? [])].join(" ").includes(word);
    const foreign = words.find(
      (word) => word && SOMEBODYS_PATH.test(word) && written(word) && (isShared || !existsSync(word)),
    );
    if (foreign && (isShared || !foreign.startsWith(`${place.folders.home}/`))) {
      const cure = `Start it from "${root}" or "$HOME", or name a program on PATH.`;
      yield mistake("command", `${shown(foreign)} is a path from its author's machine. ${cure}`);
      continue;
    }

    const [program] = words;
    moved ||= program === "cd";
    const script = scriptOf(words);
    if (script === undefined) {
      if (isOnly && program && !BUILTIN.test(program) && !isOnPath(program, hook, place)) {
        yield mistake("command", `There is no program ${shown(program)} on PATH. Install it, or give its full path.`);
      }
    } else if (isAbsolute(script)) {
      if (isOnly) yield* fileMistakes(script, script === program, hook);
    } else if (!moved && !PROFILES[hook.dialect].running.command.startsInProject) {
      const path = plainLine(script.replace(/^\.\//, ""), 100);
      const cure = hook.handler.args ? `\${${root.slice(1)}}/${path}` : `"${root}"/${path}`;
      const message = `${shown(script)} is relative to the agent's working directory, and is not found after a cd.`;
      yield mistake("command", `${message} Write ${cure}.`);
    } else if (!moved && isOnly && place.project) {
      yield* fileMistakes(resolve(hook.origin.level ?? place.project, script), script === program, hook);
    }
  }
}

function* fileMistakes(path: string, isProgram: boolean, hook: CommandHook): Generator<Remark> {
  if (!existsSync(path)) {
    let cure = "Correct the path. If it is from its author's machine, name a program on PATH.";
    if (startsAtConfigFolder(hook)) {
      cure = `${titleOf(hook.dialect)} looks for a bare path beside the config file. For one in the project, start with "${rootVariable(hook)}"/.`;
    }
    yield mistake("command", `${shown(path)} does not exist. ${cure}`);
  } else if (isProgram && !isExecutable(path)) {
    yield mistake("command", `${shown(path)} is not executable. Run chmod +x on it, or name its interpreter.`);
  }
}

/** The file that a command starts: a program named by its path, or an interpreter's script. */
function scriptOf([program, ...args]: Words): string | undefined {
  if (program === undefined) return undefined;
  if (!INTERPRETER.test(basename(program))) return program.includes("/") ? program : undefined;
  for (const arg of args) {
    if (arg === undefined || /^-[cemp]$/.test(arg)) break;
    if (arg.startsWith("-") || /^(run|tsx|ts-node)$/.test(arg)) continue;
    if (SCRIPT.test(arg) || /^\.{0,2}\//.test(arg)) return arg;
    break;
  }
  return program.includes("/") ? program : undefined;
}

function rootVariable({ origin, dialect }: Hook): string {
  const name = origin.pluginRoot ? variablesNaming("pluginRoot")[0] : PROFILES[dialect].config.projectVariable;
  return name ? `$${name}` : "$(git rev-parse --show-toplevel)";
}

function isOnPath(program: string, { handler }: CommandHook, { env }: Place): boolean {
  const folders = (handler.env?.PATH ?? env.PATH ?? "").split(delimiter).slice(0, 200);
  return folders.some((folder) => isExecutable(join(folder, program)));
}

function shown(word: string): string {
  return `"${plainLine(word, 200)}"`;
}
