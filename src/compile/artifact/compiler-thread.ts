import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../system/errors.js";
import { packageFile } from "../../system/package-files.js";
import { RefusedBinary } from "../meter/binary.js";
import { ChildDied, runInChild } from "../source/run-in-child.js";
import { CompiledCache } from "./cache.js";
import type { Compiled } from "./records.js";

export interface CompilerJob {
  binary: Uint8Array;
  cacheKey: string;
  cacheFolder: string;
}

export type CompilerAnswer = { compiled: Compiled } | { refusal: string };

const DEADLINE_MS = 120_000;
const HEAP_MB = 1024;

/** Compilations take turns, as the next one mostly finds its parts cached. An untrusted project's have their own line. */
let line: Promise<unknown> = Promise.resolve();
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
    answer = await (untrusted ? runInChild<CompilerAnswer>("trial", job, { untrusted, signal }) : inTurn(job, signal));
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

function inTurn(job: CompilerJob, signal: AbortSignal): Promise<CompilerAnswer> {
  const answer = line.then(() => runThread(job, signal));
  line = answer.catch(() => {});
  return answer;
}

export async function runThread(job: CompilerJob, closed?: AbortSignal): Promise<CompilerAnswer> {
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
