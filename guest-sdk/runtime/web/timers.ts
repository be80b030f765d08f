import { loop, queueTask, runTask, type Scheduler } from "../jobs.js";
import { performance, sleep } from "./performance.js";

type Callback = (...args: unknown[]) => void;

const MAX_DELAY_MS = 2 ** 31 - 1;

let lastId = 0;

export class Timeout {
  readonly id = ++lastId;
  dueAt = 0;
  #keepsAlive = true;

  constructor(
    readonly fire: () => void,
    readonly delay: number,
    readonly repeats: boolean,
  ) {}

  refresh(): this {
    const timers = currentTimers();
    this.dueAt = timers.now() + this.delay;
    timers.waiting.set(this.id, this);
    return this;
  }

  ref(): this {
    this.#keepsAlive = true;
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    return this;
  }

  hasRef(): boolean {
    return this.#keepsAlive;
  }

  close(): this {
    clearTimeout(this);
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

class Timers implements Scheduler {
  readonly waiting = new Map<number, Timeout>();
  #now?: number;

  /** As in Node, the time stands still within one turn, so timers that are set together fire in order of delay. */
  now(): number {
    this.#now ??= performance.now();
    return this.#now;
  }

  run(mayWait: boolean): boolean {
    const first = this.#first();
    if (!first || (mayWait && !this.keepsAlive())) return false;
    const left = first.dueAt - performance.now();
    this.#now = undefined;
    if (left > 0 && !mayWait) return true;
    if (left > 0) sleep(left);
    this.waiting.delete(first.id);
    if (first.repeats) first.refresh();
    runTask(first.fire);
    return true;
  }

  #first(): Timeout | undefined {
    let first: Timeout | undefined;
    for (const timer of this.waiting.values()) if (!first || timer.dueAt < first.dueAt) first = timer;
    return first;
  }

  keepsAlive(): boolean {
    for (const timer of this.waiting.values()) if (timer.hasRef()) return true;
    return false;
  }
}

function currentTimers(): Timers {
  loop.scheduler ??= new Timers();
  return loop.scheduler as Timers;
}

export function setTimeout(callback: Callback, delay?: number, ...args: unknown[]): Timeout {
  return start(callback, delay, args, false);
}

export function setInterval(callback: Callback, delay?: number, ...args: unknown[]): Timeout {
  return start(callback, delay, args, true);
}

export function clearTimeout(timer?: Timeout | number | null): void {
  if (timer) currentTimers().waiting.delete(Number(timer));
}

export const clearInterval: typeof clearTimeout = clearTimeout;

export function setImmediate(callback: Callback, ...args: unknown[]): object {
  const immediate = { cleared: false, ref: () => immediate, unref: () => immediate };
  queueTask(() => immediate.cleared || callback(...args));
  return immediate;
}

export function clearImmediate(immediate?: { cleared: boolean }): void {
  if (immediate) immediate.cleared = true;
}

function start(callback: Callback, delay: unknown, args: unknown[], repeats: boolean): Timeout {
  if (typeof callback !== "function") throw new TypeError('The "callback" argument must be of type function');
  const ms = Number(delay);
  return new Timeout(() => callback(...args), ms >= 1 && ms <= MAX_DELAY_MS ? ms : 1, repeats).refresh();
}
