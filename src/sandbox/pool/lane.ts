import { CANCELLED } from "../../event/outcome.js";
import { attempt, messageOf } from "../../system/errors.js";
import { pastDeadline } from "../budget.js";
import type { GuestResult, Task } from "../protocol.js";
import type { WitEvent } from "../wit-values.js";
import { type Job, WorkerThread } from "./worker-thread.js";

/** Guests that go to a worker together, with their event. */
export interface Batch {
  jobs: readonly Job[];
  event?: WitEvent;
  eventBytes: number;
  session: Task["session"];
  signal?: AbortSignal;
  /** It runs only on a worker of an idle lane. Others wait for it, which is quicker than to start a worker. */
  isRehearsal?: boolean;
  /** A worker has died under these guests once already. */
  isRetry?: boolean;
}

const WATCH_EVERY_MS = 200;
/** All workers but one leave after this long without work. */
const IDLE_MS = 30_000;
/** A swollen worker is replaced after this long without work, so that a burst of large events costs one start. */
const SWOLLEN_IDLE_MS = 500;

/** A queue with its own workers, so that one class of hooks can't keep another waiting. */
export class Lane {
  readonly #maxWorkers: number;
  readonly #busy = new Set<WorkerThread>();
  /** The one that was used last is used first: its code and memory are warm. */
  readonly #idle: { worker: WorkerThread; since: number }[] = [];
  readonly #queue: Batch[] = [];
  #watchdog?: NodeJS.Timeout;
  #isRehearsing = false;

  constructor(maxWorkers: number) {
    this.#maxWorkers = maxWorkers;
  }

  /** Finishes each job of the batch, once. */
  send(batch: Batch): void {
    if (batch.signal?.aborted || (batch.isRehearsal && !this.#mayRehearse)) finishAll(batch.jobs, CANCELLED);
    else if (this.#hasRoom) void this.#run(batch);
    else this.#queue.push(batch);
  }

  /** Starts a worker ahead of the first batch. */
  warm(): void {
    if (this.#busy.size + this.#idle.length === 0) this.#idle.push({ worker: new WorkerThread(), since: 0 });
  }

  async close(): Promise<void> {
    clearInterval(this.#watchdog);
    for (const { jobs } of this.#queue.splice(0)) finishAll(jobs, CANCELLED);
    const workers = [...this.#busy, ...this.#idle.splice(0).map(({ worker }) => worker)];
    this.#busy.clear();
    await Promise.all(workers.map((worker) => worker.destroy()));
  }

  get #hasRoom(): boolean {
    return this.#busy.size < (this.#isRehearsing ? 1 : this.#maxWorkers);
  }

  /** Work would put off the replacement of a swollen worker, and so keep a large event in memory. */
  get #mayRehearse(): boolean {
    return this.#busy.size + this.#queue.length === 0 && this.#idle.at(-1)?.worker.isSwollen === false;
  }

  async #run(batch: Batch): Promise<void> {
    const { jobs, event, eventBytes, session, signal } = batch;
    let worker: WorkerThread;
    try {
      worker = this.#idle.pop()?.worker ?? new WorkerThread();
    } catch (error) {
      return finishAll(jobs, { status: "failed", detail: `No worker could be started for it (${messageOf(error)}).` });
    }
    this.#busy.add(worker);
    this.#isRehearsing = batch.isRehearsal === true;
    const running = worker.run({ guests: jobs.map(({ guest }) => guest.id), event, eventBytes, session }, jobs);
    // While the worker wakes.
    this.#watchdog ??= setInterval(() => this.#watch(), WATCH_EVERY_MS).unref();
    const cancel = (): void => worker.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      const results = await running;
      if (this.#busy.delete(worker)) this.#idle.push({ worker, since: performance.now() });
      for (const [index, job] of jobs.entries()) {
        const result = results[index];
        if (result) job.finish(result);
        else this.send({ ...batch, jobs: [job] });
      }
    } catch (error) {
      this.#recover(batch, worker, error);
    }
    signal?.removeEventListener("abort", cancel);
    while (this.#queue.length > 0 && this.#hasRoom) this.send(this.#queue.shift() as Batch);
  }

  /** A worker's death costs only the guest that caused it. Where that is not known, each gets one more try, alone. */
  #recover(batch: Batch, worker: WorkerThread, error: unknown): void {
    const isClosed = !this.#busy.delete(worker);
    void worker.destroy();
    for (const [index, job] of batch.jobs.entries()) {
      const { spec } = job.guest;
      if (isClosed) finishAll([job], CANCELLED);
      else if (worker.overdue && index === worker.runningIndex) {
        finishAll([job], { status: "timeout", detail: pastDeadline(spec) }, spec.timeoutMs);
      } else if (batch.isRetry) {
        finishAll([job], { status: "failed", detail: `Its worker died twice (${messageOf(error)}). Fix the hook.` });
      } else this.send({ ...batch, jobs: [job], isRetry: true });
    }
  }

  #watch(): void {
    const now = performance.now();
    for (const worker of this.#busy) worker.watch(now);
    const oldest = this.#idle[0];
    if (oldest && this.#idle.length > 1 && now - oldest.since > IDLE_MS) void this.#idle.shift()?.worker.destroy();
    const swollen = this.#idle.findIndex(({ worker, since }) => worker.isSwollen && now - since > SWOLLEN_IDLE_MS);
    if (swollen >= 0) {
      void this.#idle.splice(swollen, 1)[0]?.worker.destroy();
      // If none can be started, the next batch reports that.
      attempt(() => this.warm());
    }
    if (this.#busy.size === 0 && this.#idle.length <= 1 && !this.#idle[0]?.worker.isSwollen) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
    }
  }
}

function finishAll(jobs: readonly Job[], ending: Pick<GuestResult, "status" | "detail">, ms: number = 0): void {
  for (const job of jobs) job.finish({ ...ending, ms, fuel: 0, memoryBytes: 0 });
}
