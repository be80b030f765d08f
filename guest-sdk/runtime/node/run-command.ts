import { HostError } from "../../host-error.js";
import { variables, workingFolder } from "../environment.js";
import { type Ended, runProgram } from "../run-program.js";
import { concatBytes, decodeUtf8, encodeUtf8 } from "../utf8.js";
import { runNode } from "./child-node.js";
import { filterFor } from "./filters.js";
import { missing } from "./missing.js";
import path from "./path.js";
import { parseLine } from "./shell-line.js";
import { changedVariables, env } from "./variables.js";

export interface CommandOptions {
  cwd?: string;
  env?: Record<string, unknown>;
  shell?: boolean | string;
  detached?: boolean;
}

declare const BUILDER: { platform: string };

/** Git has no terminal here, and needs no lock to answer. */
const STEERS_GIT = /^(GIT_(?!TERMINAL_PROMPT$|OPTIONAL_LOCKS$|PAGER$)|HOME$|XDG_|TZ$)/;
const NOTHING = new Uint8Array();
/** A shell's code for a program that it can't find. */
const NOT_FOUND = 127;

/** Runs a program, or with `shell` a command line. Throws what Node would for a program that can't be started. */
export function runCommand(file: string, args: string[], options: CommandOptions, stdin?: Uint8Array): Ended {
  const cwd = options.cwd ? path.resolve(String(options.cwd)) : workingFolder().path;
  if (options.detached) missing("a detached child process");
  if (options.shell) return runLine([file, ...args].join(" "), cwd, stdin, options);
  try {
    return start(file, args, stdin, cwd, options);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    const code = { refused: "EACCES", limit: "ENOBUFS", failed: "ENOENT" }[error.kind];
    const fields = { code, syscall: `spawn ${file}`, path: file, spawnargs: args, cause: error };
    throw Object.assign(new Error(`spawn ${file} ${code}`), fields);
  }
}

function start(
  program: string,
  args: string[],
  stdin: Uint8Array | undefined,
  cwd: string,
  options: CommandOptions,
): Ended {
  const ended = runNode(program, args.map(String), stdin, cwd, options.env ?? variables());
  if (ended) return ended;
  const given = Object.entries(options.env ?? {}).filter(([name, value]) => value !== variables()[name]);
  const changed = [...given.map(([name]) => name), ...changedVariables].find(
    (name) => program !== "git" || STEERS_GIT.test(name),
  );
  if (changed) missing(`a way to set ${changed} for a child process`);
  return runProgram(program, args, stdin, cwd);
}

function runLine(line: string, startFolder: string, stdin: Uint8Array | undefined, options: CommandOptions): Ended {
  const whole = {
    words: [typeof options.shell === "string" ? options.shell : "sh", "-c", line],
    targets: { 1: 1, 2: 2 } as const,
    joint: ";",
  };
  const outputs: Record<1 | 2, Uint8Array[]> = { 1: [], 2: [] };
  let [cwd, input, exitCode, isSkipping] = [startFolder, stdin, 0, false];
  for (const { words, targets, joint } of parseLine(line, (name) => env[name]) ?? [whole]) {
    if (words[0] === "cd" && !isSkipping) {
      [cwd, exitCode] = [path.resolve(cwd, words[1] ?? ""), 0];
    } else if (!isSkipping) {
      const ended = runWords(words, input, cwd, options);
      const sinks = joint === "|" ? { ...outputs, 1: [] } : outputs;
      if (targets[1]) sinks[targets[1]].push(ended.stdout);
      if (targets[2]) sinks[targets[2]].push(ended.stderr);
      input = joint === "|" ? concatBytes(sinks[1]) : undefined;
      exitCode = ended.exitCode;
    }
    if (joint !== "|") isSkipping = joint === (exitCode === 0 ? "||" : "&&");
  }
  return { exitCode, stdout: concatBytes(outputs[1]), stderr: concatBytes(outputs[2]) };
}

/** What a shell has built in needs no grant. */
function runWords(
  [program = "", ...args]: string[],
  stdin: Uint8Array | undefined,
  cwd: string,
  options: CommandOptions,
): Ended {
  const ended = (exitCode: number, stdout = NOTHING as Uint8Array, stderr = NOTHING as Uint8Array): Ended => ({
    exitCode,
    stdout,
    stderr,
  });
  if (program === "true" || program === ":" || program === "false") return ended(Number(program === "false"));
  if (program === "echo" && !/^-|\\/.test(args.join(" "))) return ended(0, encodeUtf8(`${args.join(" ")}\n`));
  const input = stdin ? decodeUtf8(stdin) : "";
  // Bytes that aren't text would not come through.
  const filtered = /[\0\uFFFD]/.test(input) ? undefined : filterFor(program, args)?.(input, BUILDER.platform);
  if (filtered) return ended(filtered.exitCode ?? 0, encodeUtf8(filtered.text));
  try {
    return start(program, args, stdin, cwd, options);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    // The host has told the user. On stderr, a refusal would become part of the script's own reason.
    if (error.kind === "refused") return ended(NOT_FOUND - 1);
    return ended(error.kind === "failed" ? NOT_FOUND : NOT_FOUND - 1, NOTHING, encodeUtf8(`${error.message}\n`));
  }
}
