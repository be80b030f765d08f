import type { GuestCall } from "../../guest-call.js";
import { monotonicNow, sleepUntil } from "../time.js";
import { MAX_HANDLES, Resource } from "./resource.js";

const FUEL_PER_POLLABLE = 20;

/** `wasi:io/poll`. All input and output is synchronous, so what is not ready can only wait for the clock. */
export class Pollable extends Resource {
  readonly #readyAt: () => bigint;

  /** `readyAt` is an instant of the monotonic clock, or a function that is asked for it anew each time. */
  constructor(call: GuestCall, readyAt: bigint | (() => bigint) = 0n) {
    super(call);
    this.#readyAt = typeof readyAt === "bigint" ? () => readyAt : readyAt;
  }

  ready(): boolean {
    return this.#readyAt() <= monotonicNow();
  }

  block(): void {
    sleepUntil(this.call, this.#readyAt());
  }

  static poll(pollables: Pollable[]): Uint32Array {
    if (pollables.length === 0 || pollables.length > MAX_HANDLES) {
      throw new RangeError(`it polled ${pollables.length} things, not 1 to ${MAX_HANDLES}`);
    }
    const first = pollables.reduce((a, b) => (b.#readyAt() < a.#readyAt() ? b : a));
    first.call.charge(pollables.length * FUEL_PER_POLLABLE);
    first.block();
    const now = monotonicNow();
    return Uint32Array.from(pollables.flatMap((pollable, index) => (pollable.#readyAt() <= now ? [index] : [])));
  }
}
