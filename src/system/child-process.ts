import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync } from "node:fs";
import { Socket } from "node:net";
import { codeOf, messageOf } from "./errors.js";
import { openStdio } from "./reopenable-stdio.js";
import { MAX_TIMER_MS } from "./units.js";
import type { Environment } from "./user-folders.js";
import { signalGroup, startWatchdog, unwatch, watch } from "./watchdog.js";

export interface ProgramOptions {
  /** A path, or a name that is looked up in `env.PATH`. No shell is involved. */
  program: string;
  args: readonly string[];
  /** The whole environment. */
  env: Environment;
  cwd: string;
  stdin?: string | Uint8Array;
  timeoutMs: number;
  signal?: AbortSignal;
  /** How much of stdout is kept, and how much of stderr. */
  maxOutputBytes: number;
  /** `latin1` keeps every byte. The default is `utf8`. */
  encoding?: "utf8" | "latin1";
  /** Kills what the program leaves running in its group, also when it exits by itself. */
  endGroup?: boolean;
  /** Lets the program open /dev/stdin, /dev/stdout and /dev/stderr by name. */
  reopenable?: boolean;
  /** Open files for the program, each at the index that is its number there. The first three are not used. */
  descriptors?: readonly number[];
}

export type Ending =
  | { ending: "exited"; exitCode: number }
  /** By a signal that did not come from here. */
  | { ending: "killed"; signal: string }
  /** `flooded`: it went on writing far past the cap. In all three cases its whole process group is dead. */
  | { ending: "timeout" | "aborted" | "flooded" }
  /** `why` is a clause, such as "the program jq was not found". */
  | { ending: "unstarted"; why: string };

/** `cut` says that output past the cap was dropped. */
export type ProgramResult = Ending & { stdout: string; stderr: string; cut: boolean };

/** How long output may still come after the program's exit, while something that it started holds the pipes. */
const LINGER_MS = 100;
/** Between SIGTERM and SIGKILL: enough for a program to remove its lock files. */
const CLEANUP_MS = 100;
const FLOOD_BYTES = 64 * 1024 * 1024;

/**
 * Runs a program in a process group of its own, and ends on time whatever the program does. It never rejects.
 * What a program leaves running when it exits by itself lives on, unless `endGroup` is set.
 */
export function runProgram(options: ProgramOptions): Promise<ProgramResult> {
  const { program, args, env, cwd, signal } = options;
  return new Promise((resolve) => {
    const endUnrun = (ending: Ending): void => resolve({ ...ending, stdout: "", stderr: "", cut: false });
    const failToStart = (error: unknown): void => endUnrun({ ending: "unstarted", why: whyUnstarted(error, options) });
    if (signal?.aborted) return endUnrun({ ending: "aborted" });
    const stdio = options.reopenable ? openStdio(options.stdin ?? "") : undefined;
    let child: ChildProcess | undefined;
    try {
      const further = Array.from(options.descriptors?.slice(3) ?? [], (fd) => fd ?? ("ignore" as const));
      const all = [...(stdio?.child ?? (["pipe", "pipe", "pipe"] as const)), ...further];
      startWatchdog();
      child = spawn(program, args, { env, cwd, detached: true, stdio: all }).on("error", failToStart);
      if (child.pid) watch(child.pid);
    } catch (error) {
      failToStart(error);
    }
    // All that can wait is done from here on, while the program starts.
    for (const fd of stdio?.child ?? []) closeSync(fd);
    if (child?.pid === undefined) return stdio?.output.forEach(closeSync);
    const pipes = stdio?.output.map((fd) => new Socket({ fd, readable: true, writable: false }));
    supervise(child, child.pid, (pipes ?? [child.stdout, child.stderr]) as [Socket, Socket], options, resolve);
  });
}

function supervise(
  child: ChildProcess,
  group: number,
  output: [Socket, Socket],
  options: ProgramOptions,
  resolve: (result: ProgramResult) => void,
): void {
  const { stdin, timeoutMs, signal, endGroup } = options;
  let ending: Ending | undefined;
  let stopped = false;
  const stdout = capture(output[0], options, () => stop("flooded"));
  const stderr = capture(output[1], options, () => stop("flooded"));
  const abort = (): void => stop("aborted");
  // A busy event loop runs timers before it polls, so each timer lets one poll tell what has already happened.
  const after = (ms: number, act: () => void): NodeJS.Timeout => setTimeout(() => setImmediate(act), ms);
  let timer = after(Math.min(timeoutMs, MAX_TIMER_MS), () => stop("timeout"));

  function end(how: Ending, graceMs: number): void {
    ending = how;
    clearTimeout(timer);
    timer = after(graceMs, finish);
  }

  function stop(why: "timeout" | "aborted" | "flooded"): void {
    if (ending) return;
    stopped = true;
    signalGroup(group, "SIGTERM");
    end({ ending: why }, CLEANUP_MS);
  }

  function finish(): void {
    if (!ending || !unwatch(group)) return;
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    if (stopped) signalGroup(group, "SIGKILL");
    child.stdin?.destroy();
    child.unref();
    resolve({ ...ending, cut: stdout.isCut() || stderr.isCut(), stdout: stdout.take(), stderr: stderr.take() });
  }

  let awaited = 3;
  const arrive = (): void => {
    if (--awaited === 0) finish();
  };
  signal?.addEventListener("abort", abort);
  for (const stream of output) stream.on("close", arrive);
  child.on("exit", (exitCode, killedBy) => {
    const how: Ending =
      exitCode === null ? { ending: "killed", signal: `${killedBy}` } : { ending: "exited", exitCode };
    if (!ending) end(how, LINGER_MS);
    if (endGroup) signalGroup(group, "SIGKILL");
    arrive();
  });
  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(stdin);
}

/** Keeps the start of a stream and drains the rest, so that the writer neither blocks nor dies of a broken pipe. */
function capture(
  stream: Socket,
  { maxOutputBytes: maxBytes, encoding }: ProgramOptions,
  onFlood: () => void,
): { isCut(): boolean; take(): string } {
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  stream.on("error", () => {});
  stream.on("data", (chunk: Buffer) => {
    if (size < maxBytes) chunks?.push(chunk);
    size += chunk.length;
    if (size <= maxBytes + FLOOD_BYTES) return;
    onFlood();
    stream.destroy();
  });
  return {
    isCut: () => size > maxBytes,
    take() {
      const text = Buffer.concat(chunks ?? []).toString(encoding, 0, maxBytes);
      chunks = undefined;
      if (!stream.destroyed) stream.unref();
      return text;
    },
  };
}

function whyUnstarted(error: unknown, { program, cwd }: ProgramOptions): string {
  if (!existsSync(cwd)) return `the working directory ${cwd} does not exist`;
  switch (codeOf(error)) {
    case "ENOENT":
      return program.includes("/") && existsSync(program)
        ? `the interpreter on the first line of ${program} was not found`
        : `the program ${program} was not found`;
    case "EACCES":
      return `${program} is not executable`;
    case "E2BIG":
      return "its arguments and environment are too large";
    default:
      return messageOf(error);
  }
}
