import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../system/errors.js";
import { packageFile } from "../../system/package-files.js";
import { RefusedBinary } from "../meter/binary.js";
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
const lines: Record<"trusted" | "untrusted", Promise<unknown>> = {
  trusted: Promise.resolve(),
  untrusted: Promise.resolve(),
};

export function compileInThread(job: CompilerJob, untrusted: boolean, signal: AbortSignal): Promise<Compiled> {
  const line = untrusted ? "untrusted" : "trusted";
  const compiled = lines[line].then(() => runThread(job, signal));
  lines[line] = compiled.catch(() => {});
  return compiled;
}

async function runThread(job: CompilerJob, closed: AbortSignal): Promise<Compiled> {
  closed.throwIfAborted();
  const thread = new Worker(packageFile("dist/compiler.js"), {
    workerData: job,
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  let answer: CompilerAnswer;
  try {
    [answer] = await once(thread, "message", { signal: AbortSignal.any([closed, deadline]) });
  } catch (error) {
    const cause = deadline.aborted ? `it took over ${DEADLINE_MS / 1000} s` : messageOf(error);
    throw new Error(`could not be compiled: ${cause}.`);
  } finally {
    void thread.terminate();
  }
  if ("refusal" in answer) throw new RefusedBinary(answer.refusal);
  return answer.compiled;
}
