import { loop, queueJob } from "./jobs.js";

type Settle = (value?: unknown) => void;
type Callback = ((value: unknown) => unknown) | null | undefined;

const PENDING = 0;
const FULFILLED = 1;
const REJECTED = 2;

const NativePromise = Promise;
let unhandled: GuestPromise[] = [];

export const rejections = {
  onUnhandled(_reason: unknown, _promise: unknown): void {},
};

/** A promise whose jobs go to the SDK's queue. The build turns each `async` function into calls of it. */
export class GuestPromise {
  #state = PENDING;
  #value: unknown;
  #reactions: (() => void)[] | undefined;
  #handled = false;

  constructor(executor: (resolve: Settle, reject: Settle) => void) {
    if (typeof executor !== "function") throw new TypeError(`Promise resolver ${executor} is not a function`);
    if (executor !== settledLater) this.#run(executor);
  }

  // biome-ignore lint/suspicious/noThenProperty: this is the promise.
  then(onFulfilled?: Callback, onRejected?: Callback): GuestPromise {
    const next = new GuestPromise(settledLater);
    const react = (): void => {
      const callback = this.#state === FULFILLED ? onFulfilled : onRejected;
      try {
        if (typeof callback === "function") next.#resolve(callback(this.#value));
        else next.#settle(this.#state, this.#value);
      } catch (error) {
        next.#settle(REJECTED, error);
      }
    };
    this.#handled = true;
    if (this.#state !== PENDING) queueJob(react);
    else if (this.#reactions) this.#reactions.push(react);
    else this.#reactions = [react];
    return next;
  }

  static resolve(value?: unknown): GuestPromise {
    if (value instanceof GuestPromise) return value;
    const promise = new GuestPromise(settledLater);
    promise.#resolve(value);
    return promise;
  }

  #run(executor: (resolve: Settle, reject: Settle) => void): void {
    let isDecided = false;
    const reject: Settle = (reason) => {
      if (isDecided) return;
      isDecided = true;
      this.#settle(REJECTED, reason);
    };
    try {
      executor((value) => {
        if (isDecided) return;
        isDecided = true;
        this.#resolve(value);
      }, reject);
    } catch (error) {
      reject(error);
    }
  }

  #resolve(value: unknown): void {
    try {
      if (value === this) throw new TypeError("Chaining cycle detected for promise");
      const then = Object(value) === value ? (value as PromiseLike<unknown>).then : undefined;
      if (typeof then !== "function") this.#settle(FULFILLED, value);
      else queueJob(() => this.#run((resolve, reject) => then.call(value, resolve, reject)));
    } catch (error) {
      this.#settle(REJECTED, error);
    }
  }

  #settle(state: number, value: unknown): void {
    this.#state = state;
    this.#value = value;
    this.#reactions?.forEach(queueJob);
    this.#reactions = undefined;
    if (state === FULFILLED || this.#handled) return;
    unhandled.push(this);
    loop.afterJobs = GuestPromise.#reportUnhandled;
  }

  static #reportUnhandled(): void {
    const rejected = unhandled;
    unhandled = [];
    for (const promise of rejected) if (!promise.#handled) rejections.onUnhandled(promise.#value, promise);
  }
}

function settledLater(): void {}

// The engine's own versions of these work on any class that has a constructor, `resolve` and `then`.
borrow(NativePromise, GuestPromise, ["reject", "all", "allSettled", "any", "race", "try", "withResolvers"]);
borrow(NativePromise, GuestPromise, ["name", Symbol.species]);
borrow(NativePromise.prototype, GuestPromise.prototype, ["catch", "finally", Symbol.toStringTag]);

function borrow(from: object, to: object, names: PropertyKey[]): void {
  for (const name of names) {
    Object.defineProperty(to, name, Object.getOwnPropertyDescriptor(from, name) as PropertyDescriptor);
  }
}
