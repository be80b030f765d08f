// The engine runs no promise jobs after its snapshot, so the SDK keeps the queues, in Node's order.

export type Job = () => void;

/** Set by the timers, for a hook that has any. */
export interface Scheduler {
  /** Runs the timers that are due, having slept until then if `mayWait`. Tells whether any still keeps the loop alive. */
  run(mayWait: boolean): boolean;
  keepsAlive(): boolean;
}

export const loop = {
  /** Once set, nothing more runs. */
  stopped: false,
  scheduler: undefined as Scheduler | undefined,
  onUncaught(error: unknown): void {
    throw error;
  },
  /** Runs whenever the promise jobs are used up. */
  afterJobs: undefined as Job | undefined,
};

let ticks: Job[] = [];
let jobs: Job[] = [];
let tasks: Job[] = [];

export function queueTick(job: Job): void {
  ticks.push(job);
}

export function queueJob(job: Job): void {
  jobs.push(job);
}

/** For what Node would do in a later turn of its loop, such as an I/O callback. */
export function queueTask(job: Job): void {
  tasks.push(job);
}

/** Runs one callback, and then all the ticks and promise jobs that follow from it. */
export function runTask(task: Job): void {
  attempt(task);
  runJobs();
}

function runJobs(): void {
  while (!loop.stopped) {
    while (ticks.length > 0) {
      const due = ticks;
      ticks = [];
      due.forEach(attempt);
    }
    while (jobs.length > 0) {
      const due = jobs;
      jobs = [];
      due.forEach(attempt);
    }
    if (ticks.length > 0) continue;
    const after = loop.afterJobs;
    if (!after) return;
    loop.afterJobs = undefined;
    attempt(after);
  }
}

/** Runs until nothing is left to wait for, or until the loop is stopped. Timers count while `wantsTimers` says so. */
export function runLoop(wantsTimers?: () => boolean): void {
  runJobs();
  while (!loop.stopped) {
    const due = tasks;
    tasks = [];
    due.forEach(runTask);
    const hasTimers = !loop.stopped && (wantsTimers?.() ?? true) && loop.scheduler?.run(tasks.length === 0);
    if (!hasTimers && tasks.length === 0) return;
  }
}

/** Whether no callback is queued and no timer was set. */
export function isIdle(): boolean {
  return jobs.length + ticks.length + tasks.length === 0 && !loop.scheduler && !loop.afterJobs;
}

/** Forgets what a finished call left waiting. */
export function resetLoop(): void {
  ticks = [];
  jobs = [];
  tasks = [];
  loop.stopped = false;
  loop.scheduler = undefined;
}

/** Runs `work` with empty queues, and then goes on with those of before. */
export function inOwnLoop(work: () => void): void {
  const outer = { ticks, jobs, tasks, state: { ...loop } };
  resetLoop();
  loop.afterJobs = undefined;
  try {
    work();
  } finally {
    ({ ticks, jobs, tasks } = outer);
    Object.assign(loop, outer.state);
  }
}

function attempt(job: Job): void {
  if (loop.stopped) return;
  try {
    job();
  } catch (error) {
    if (!loop.stopped) loop.onUncaught(error);
  }
}
