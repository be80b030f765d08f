import { basename } from "node:path";
import { payloadFor, readReply } from "../../agents/index.js";
import type { Agent } from "../../event/agent.js";
import type { Received } from "../../event/event.js";
import { MAX_JAIL_WAIT_MS, MAX_OUTPUT_BYTES } from "../../event/limits.js";
import { CANCELLED, type RunResult } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import type { Launch } from "../../sandbox/jail/index.js";
import { runLaunch } from "../../sandbox/jail/launch.js";
import { FETCH_AGAIN, managersComplaint } from "../../sandbox/jail/packages/errors.js";
import type { WaitAllowance } from "../../sandbox/jail/turns.js";
import type { ProgramResult } from "../../system/child-process.js";
import { plainLine } from "../../system/plain-text.js";
import { MIB } from "../../system/units.js";

/** All that is needed to run a command hook. It is plain data, so that another process can take it over. */
export interface Job {
  launch: Launch;
  dialect: Agent;
  eventKey?: string;
  timeoutMs: number;
  /** As the config has it. */
  commandLine: string;
}

const CUT = `Its output was cut at the limit of ${MAX_OUTPUT_BYTES / MIB} MiB.`;

/** The time that a hook has used. Its runs for the files of one patch share it. */
export class Clock {
  ranMs = 0;
  readonly wait: WaitAllowance = { leftMs: MAX_JAIL_WAIT_MS };
}

/** Runs a job on one event, adds the time to `clock`, and reads the reply. */
export async function execute(job: Job, received: Received, clock: Clock, signal?: AbortSignal): Promise<RunResult> {
  const settings = {
    stdin: payloadFor(job.dialect, received, job.eventKey),
    timeoutMs: Math.max(0, job.timeoutMs - clock.ranMs),
    signal,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    reopenable: true,
  };
  const start = performance.now();
  const ended = await runLaunch(job.launch, settings, received.event, clock.wait);
  if ("unavailable" in ended) return { status: "skipped", detail: ended.unavailable };
  clock.ranMs += performance.now() - start - ended.outsideMs;
  if (ended.overLimit)
    return { status: "limit", detail: `It was stopped, as ${ended.overLimit}. The jail allows no more.` };

  const result = managersFailure(ended, job, settings.stdin) ?? resultOf(ended, job, received);
  const warnings = [...ended.warnings, ...(ended.cut && result.status !== "limit" ? [CUT] : [])];
  return warnings.length > 0 ? { ...result, warnings: [...(result.warnings ?? []), ...warnings] } : result;
}

function managersFailure(ended: ProgramResult, { launch }: Job, input: string): RunResult | undefined {
  if (ended.ending !== "exited" || ended.exitCode === 0) return undefined;
  if (!managersComplaint(ended.stdout, ended.stderr, input)?.isAll) return undefined;
  const cure = launch.jailed ? FETCH_AGAIN : "Run its command by hand to see why.";
  const said = plainLine(ended.stderr || ended.stdout, 400);
  return { status: "failed", detail: `The hook is broken: its package manager could not start it (${said}). ${cure}` };
}

function resultOf(ended: ProgramResult, job: Job, received: Received): RunResult {
  switch (ended.ending) {
    case "exited":
      return readExit(ended, job, received);
    case "unstarted":
      return { status: "failed", detail: `The hook is broken: ${ended.why}. Correct its command.` };
    case "killed":
      return { status: "failed", detail: `It was killed by ${ended.signal} before it gave a verdict.` };
    case "timeout": {
      const detail = `It did not end within ${job.timeoutMs / 1000} s, so it judged nothing. Make it faster, or raise its timeout.`;
      return { status: "timeout", detail };
    }
    case "flooded":
      return { status: "limit", detail: `${CUT} It went on writing, and was stopped.` };
    case "aborted":
      return CANCELLED;
  }
}

function readExit(reply: Reply, { dialect, commandLine }: Job, received: Received): RunResult {
  const missing = missingScript(reply, commandLine);
  if (missing) {
    return { status: "failed", detail: `The hook is broken: its script ${missing} can't be opened. Correct the path.` };
  }
  return readReply(dialect, reply, received);
}

/** Interpreters that exit with 2, the code of a deny, when their script is not there. */
const CANNOT_OPEN = [
  /^\S*[Pp]ython[\d.]*: can't open file '(.+)': \[Errno \d+\] [\w ]+$/,
  /^\S*sh: \d+: (?:\.: )?(?:cannot|Can't) open ([^:\n]+)(?:: No such file.*)?$/,
  /^Can't open perl script "(.+)": [\w ]+$/,
  /^error: Failed to spawn: `(.+)`\s+(?:Caused by|cause): No such file or directory \(os error 2\)$/,
];

/** The complaint must be all that was said, and about a file that the command names: a guard may quote any text. */
function missingScript({ exitCode, stdout, stderr }: Reply, commandLine: string): string | undefined {
  if (exitCode !== 2 || stdout || stderr.length > 2000) return undefined;
  const path = CANNOT_OPEN.map((pattern) => pattern.exec(stderr.trim())?.[1]).find(Boolean);
  if (!path) return undefined;
  const isNamed = commandLine.split(/[\s"'/;&|<>()]+/).includes(basename(path).split(" ").at(-1) as string);
  return isNamed ? path : undefined;
}
