// Starts bubblewrap on a stage, and waits until the last process in it is dead.

import { closeSync, openSync, readdirSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Jail } from "../../event/policy.js";
import { type ProgramOptions, type ProgramResult, runProgram } from "../../system/child-process.js";
import { attempt } from "../../system/errors.js";
import { type Bubblewrap, bubblewrapArgs } from "./bubblewrap.js";
import { meter } from "./meter.js";
import type { Sockets } from "./seccomp.js";
import type { Stage } from "./stage.js";
import { TOOLS_PATH } from "./system-mounts.js";

const O_CLOEXEC = 0o2000000;
const STATUS_DESCRIPTOR = 7;
const REPORT_DESCRIPTOR = 8;
const STATUS_BYTES = 1024;
const REPORT_BYTES = 64 * 1024;
const DEATH_WAIT_MS = 5_000;
const report = Buffer.alloc(REPORT_BYTES);

/**
 * The jail's first process, whose end kills all others. It runs the program, gives what that left running a moment to
 * end, and reports the network's counters, and the files that the processes which remain are writing.
 */
const FIRST_PROCESS = `
exec 3>&2 2>/dev/null
(exec "$@" 2>&3 3>&- 8>&-)
status=$? PATH=${TOOLS_PATH}
exec >&8 3>&-
[ $$ = 1 ] || exit $status
for _ in 1 2 3 4 5 6 7 8 9 10; do
  set -- /proc/[0-9]*
  [ $# = 1 ] && break
  sleep 0.02
done
cat /proc/net/snmp /proc/net/snmp6
for each in /proc/[0-9]*; do
  [ $each != /proc/1 ] && kill -s STOP \${each#/proc/} && echo left || continue
  for open in $each/fd/*; do
    [ -f $open ] && case $(stat -c %A $open) in l?w*) printf 'writing %s\\n' "$(readlink $open)" ;; esac
  done
done
exit $status`;

export interface Start {
  bubblewrap: Bubblewrap;
  caps: Jail;
  /** The system's files. They come before the stage's mounts. */
  systemArgs: string[];
  cwd: string;
  /** `NAME=value`, for the program alone. */
  assignments: string[];
  command: string[];
}

export interface Ended {
  result: ProgramResult;
  /** False if bubblewrap gave up before it got to the program. */
  hasStarted: boolean;
  /** Until then the stage must not be touched: a process could swap a folder for a link. */
  isDead: boolean;
  /** A clause, if it was stopped for what it took. */
  overLimit?: string;
  /** As untrusted as the program. */
  report: string[];
}

export async function runOnStage(
  stage: Stage,
  start: Start,
  sockets: Sockets,
  options: Omit<ProgramOptions, "program" | "args" | "cwd">,
): Promise<Ended> {
  const { bubblewrap, caps } = start;
  const limits = [`--data=${caps.memoryBytes}`, `--fsize=${caps.fileBytes}`, `--nproc=${caps.processes}`, "--core=0"];
  const args = [
    ...bubblewrapArgs(bubblewrap, sockets),
    ...["--as-pid-1", "--json-status-fd", `${STATUS_DESCRIPTOR}`],
    ...["--size", `${caps.tmpBytes}`, "--tmpfs", "/dev/shm", "--remount-ro", "/dev"],
    ...start.systemArgs,
    // Sorted, a folder comes before what is in it.
    ...stage.mounts.toSorted((a, b) => a.path.length - b.path.length).flatMap(({ how, path }) => [...how, path]),
    ...["--remount-ro", "/", "--chdir", start.cwd, "--"],
    // A variable can preload code, so the limits come first.
    ...[bubblewrap.prlimit, ...limits, "--", "/bin/sh", "-c", FIRST_PROCESS, "sh"],
    ...["/usr/bin/env", "--", ...start.assignments],
    // env would take such a program for one more variable.
    ...(start.command[0]?.includes("=") ? [bubblewrap.prlimit, "--core=0", "--"] : []),
    ...start.command,
  ];

  const statusFile = join(stage.folder, "status");
  const status = (): string => readFileSync(statusFile, "utf8");
  const firstProcess = (): string | undefined => /"child-pid": (\d+)/.exec(status())?.[1];
  const descriptors: number[] = [];
  try {
    // The room is taken first, as bubblewrap gives up if it can't write.
    writeFileSync(statusFile, " ".repeat(STATUS_BYTES));
    descriptors[STATUS_DESCRIPTOR] = openSync(statusFile, "r+");
    descriptors[REPORT_DESCRIPTOR] = openSync(join(stage.folder, "report"), "w+");
    for (const fd of inheritedDescriptors()) descriptors[fd] ??= openSync("/dev/null", "r");
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
    const endMeter = meter(stage.folder, caps, firstProcess, (why) => over.abort(why));
    const result = await runProgram({ ...options, program: "/bin/sh", args, cwd: "/", descriptors, signal });
    endMeter();
    // bubblewrap notes an exit code only once it has reaped the first process.
    const hasExited = status().includes('"exit-code"');
    const isDead = hasExited || (await hasDied(firstProcess()));
    const length = readSync(descriptors[REPORT_DESCRIPTOR], report, 0, REPORT_BYTES, 0);
    const hasStarted = result.ending !== "exited" || hasExited;
    return {
      result,
      hasStarted,
      isDead,
      overLimit: over.signal.reason,
      report: report.toString("utf8", 0, length).split("\n"),
    };
  } finally {
    descriptors.forEach((fd) => void closeSync(fd));
  }
}

/** The first process of a namespace becomes a zombie only after all the others are gone. */
async function hasDied(pid: string | undefined): Promise<boolean> {
  for (const end = performance.now() + DEATH_WAIT_MS; performance.now() < end; await sleep(2)) {
    const stat = pid && attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
    if (!stat || stat[stat.lastIndexOf(")") + 2] === "Z") return true;
  }
  return false;
}

/** Those that a caller left open. Neither Node nor bubblewrap closes them, and each is a way out of the jail. */
function inheritedDescriptors(): number[] {
  const flagsOf = (fd: number) => /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "utf8"))?.[1];
  return readdirSync("/proc/self/fd")
    .map(Number)
    .filter((fd) => fd > 2 && attempt(() => (Number.parseInt(flagsOf(fd) ?? "0", 8) & O_CLOEXEC) === 0));
}
