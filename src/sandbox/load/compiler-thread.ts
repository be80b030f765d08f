import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../system/errors.js";
import { Line } from "../../system/line.js";
import { packageFile } from "../../system/package-files.js";
import { ChildDied, runInChild } from "../../system/run-in-child.js";
import { RefusedBinary } from "../meter/binary.js";
import { CompiledCache } from "./cache.js";
import type { Compiled } from "./records.js";

export interface CompilerJob {
  binary: Uint8Array;
  cacheKey: string;
  cacheFolder: string;
  /** Ends the job where jco would have to run. */
  withoutJco?: boolean;
}

export type Refusal = { refusal: string };
export type CompilerAnswer = { compiled: Compiled } | Refusal;

export interface TrialPlan {
  compiled: Compiled;
  /** Its metered modules that have passed no trial yet. */
  untried: { key: string; bytes: Uint8Array<ArrayBuffer> }[];
}

export interface TierJob extends Pick<TrialPlan, "untried"> {
  tier: "baseline" | "optimizer";
}

/**
 * Each of V8's compilers is tried in a process that starts with its flags. Only at its start does V8 work out what one
 * flag implies for the others, and refuse one that it doesn't know. Set later, `--no-liftoff` aborts Node 26.
 */
const TIER_FLAGS: [TierJob["tier"], string[]][] = [
  ["baseline", ["--no-wasm-lazy-compilation"]],
  ["optimizer", ["--no-wasm-lazy-compilation", "--no-liftoff"]],
];

const DEADLINE_MS = 120_000;
const HEAP_MB = 1024;

/** Compilations take turns, as the next one mostly finds its parts cached. An untrusted project's have their own line. */
const lines = { own: new Line(1), untrusted: new Line(1) };
/** Hooks that name one module share its compilation, if the same signal would end it. */
const underWay = new WeakMap<AbortSignal, Map<string, Promise<Compiled>>>();

/** Compiles off this thread, and enters the result in the cache. */
export function compileInThread(job: CompilerJob, untrusted: boolean, signal: AbortSignal): Promise<Compiled> {
  const key = `${untrusted} ${job.cacheKey} ${job.cacheFolder}`;
  const jobs = underWay.get(signal) ?? new Map<string, Promise<Compiled>>();
  const compiled = jobs.get(key) ?? compileAndKeep(job, untrusted, signal).finally(() => jobs.delete(key));
  underWay.set(signal, jobs.set(key, compiled));
  return compiled;
}

async function compileAndKeep(job: CompilerJob, untrusted: boolean, signal: AbortSignal): Promise<Compiled> {
  let answer: CompilerAnswer;
  try {
    answer = await (untrusted
      ? lines.untrusted.run(() => runTrial(job, signal))
      : lines.own.run(() => runOwn(job, signal)));
  } catch (error) {
    if (error instanceof ChildDied) throw new RefusedBinary(tooCostly(`is too much to compile: ${error.message}`));
    throw new Error(`could not be compiled: ${messageOf(error)}.`);
  }
  if ("refusal" in answer) throw new RefusedBinary(answer.refusal);
  // This entry is what lets a later load skip all checks.
  new CompiledCache(job.cacheFolder).write("artifacts", job.cacheKey, answer.compiled.artifact);
  return answer.compiled;
}

export function tooCostly(cause: string): string {
  return `${cause}. Split its largest functions, or make it smaller.`;
}

/** jco is faster in a process, which has V8's flags to itself. A thread starts sooner, and works on a full disk too. */
async function runOwn(job: CompilerJob, signal: AbortSignal): Promise<CompilerAnswer> {
  const answer = await runThread<CompilerAnswer | null>({ ...job, withoutJco: true }, signal);
  if (answer) return answer;
  const options = { untrusted: false, signal, flags: [`--max-old-space-size=${HEAP_MB}`] };
  return runInChild<CompilerAnswer>("compiler", job, options).catch(() => runThread(job, signal));
}

async function runTrial(job: CompilerJob, signal: AbortSignal): Promise<CompilerAnswer> {
  const options = { untrusted: true, signal };
  const plan = await runInChild<TrialPlan | Refusal>("trial", job, options);
  if ("refusal" in plan) return plan;
  const { compiled, untried } = plan;
  for (const [tier, flags] of untried.length > 0 ? TIER_FLAGS : []) {
    const { refusal } = await runInChild<Partial<Refusal>>("trial", { tier, untried }, { ...options, flags });
    if (refusal) return { refusal };
  }
  const cache = new CompiledCache(job.cacheFolder);
  for (const { key } of untried) cache.write("trials", key, true);
  return { compiled };
}

export async function runThread<Answer = CompilerAnswer>(job: CompilerJob, closed?: AbortSignal): Promise<Answer> {
  closed?.throwIfAborted();
  const thread = new Worker(packageFile("dist/compiler.js"), {
    workerData: job,
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  try {
    const [answer] = await once(thread, "message", { signal: closed ? AbortSignal.any([closed, deadline]) : deadline });
    return answer;
  } catch (error) {
    throw deadline.aborted ? new Error(`it took over ${DEADLINE_MS / 1000} s`) : error;
  } finally {
    void thread.terminate();
  }
}
