import { type ChildProcess, fork } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Line } from "./line.js";
import { packageFile } from "./package-files.js";
import { wasmFlags } from "./process-limits.js";
import { signalGroup } from "./watchdog.js";

export interface ChildOptions {
  untrusted: boolean;
  signal?: AbortSignal;
  /** For Node itself. */
  flags?: string[];
}

type Program = "bundler" | "snapshotter" | "compiler" | "trial";

const DEADLINE_MS: Record<Program, number> = {
  bundler: 60_000,
  snapshotter: 180_000,
  compiler: 120_000,
  trial: 120_000,
};

/** Node's exit code for a flag that it doesn't know, which is no fault of the job's. */
const BAD_OPTION = 9;

/** The process ended, or ran out of time, without an answer. */
export class ChildDied extends Error {}

/** Projects have lines of their own, so the user's builds never wait for theirs. Nor does a bundle for a snapshot. */
const lines = new Map<string, Line>();

/** Runs a job in a process of its own, with no environment and an empty folder, and then kills it. */
export function runInChild<Answer>(
  program: Program,
  job: object,
  { untrusted, signal, flags = [] }: ChildOptions,
): Promise<Answer> {
  const key = `${program} ${untrusted}`;
  const line = lines.get(key) ?? new Line(untrusted ? 1 : Math.min(4, availableParallelism()));
  lines.set(key, line);
  return line.run(async () => {
    signal?.throwIfAborted();
    const folder = await mkdtemp(join(tmpdir(), "barbless-build-"));
    const child = fork(packageFile(`dist/${program}.js`), {
      cwd: folder,
      env: {},
      execArgv: [...wasmFlags(), ...flags],
      detached: true,
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    try {
      return await answerOf<Answer>(child, job, DEADLINE_MS[program], signal);
    } finally {
      if (child.pid) signalGroup(child.pid, "SIGKILL");
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  });
}

function answerOf<Answer>(child: ChildProcess, job: object, deadlineMs: number, signal?: AbortSignal): Promise<Answer> {
  let fail: (cause: string, kind?: new (message: string) => Error) => void;
  const cancel = (): void => fail("it was cancelled");
  const timer = setTimeout(() => fail(`it took over ${deadlineMs / 1000} s`, ChildDied), deadlineMs);
  return new Promise<Answer>((resolve, reject) => {
    fail = (cause, kind = Error) => reject(new kind(cause));
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    child.on("error", (error) => fail(error.message));
    child.on("exit", (code, killedBy) =>
      code === BAD_OPTION
        ? fail(
            `Node ${process.versions.node} lacks an option that Barbless needs. Update Barbless, or use an older Node`,
          )
        : fail(`its process ended with ${killedBy ?? code}`, ChildDied),
    );
    child.on("message", (reply: { answer: Answer } | { failure: string }) =>
      "answer" in reply ? resolve(reply.answer) : fail(reply.failure),
    );
    // A process that ends before it reads its job is reported by its exit.
    child.send(job, () => {});
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  });
}
