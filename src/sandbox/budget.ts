import { defaultFuel, FUEL_PER_EVENT_BYTE } from "../event/limits.js";
import { CANCELLED, type RunStatus } from "../event/outcome.js";
import { MIB } from "../system/units.js";
import type { GuestSpec } from "./guest-call.js";

/** Thrown through the guest to end its call. Metered code has no way to catch it. */
export class CallEnded extends Error {
  constructor(
    readonly status: RunStatus,
    readonly detail: string = "",
  ) {
    super(detail);
  }
}

/** What one call may use of fuel, time and memory. The first limit that is passed decides how the call ends. */
export class Budget {
  fuelUsed = 0;
  memoryUsed = 0;
  ended?: CallEnded;
  readonly #spec: GuestSpec;
  readonly #isCancelled: () => boolean;
  #fuelLimit: number;
  #startedAt = performance.now();

  constructor(spec: GuestSpec, eventBytes: number, isCancelled: () => boolean) {
    this.#spec = spec;
    this.#isCancelled = isCancelled;
    this.#fuelLimit = spec.fuel ?? defaultFuel(eventBytes);
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  get remainingMs(): number {
    return this.#spec.timeoutMs - this.elapsedMs;
  }

  /** Gives back time that was not the hook's. */
  refund(ms: number): void {
    this.#startedAt += ms;
  }

  /** The guest has fetched more of the event, and gets the fuel to read it. */
  allowFor(eventBytes: number): void {
    if (this.#spec.fuel === undefined) this.#fuelLimit += FUEL_PER_EVENT_BYTE * eventBytes;
  }

  spend(fuel: number): void {
    this.fuelUsed += fuel;
    if (this.fuelUsed <= this.#fuelLimit) return;
    const limit = this.#fuelLimit.toLocaleString("en");
    this.end("limit", `It used up its fuel of ${limit} units. Look for an endless loop, or raise "limits.fuel".`);
  }

  reserve(bytes: number): void {
    if (this.memoryUsed + bytes > this.#spec.memoryBytes) {
      const needed = Math.ceil((this.memoryUsed + bytes) / MIB);
      const cap = this.#spec.memoryBytes / MIB;
      this.end(
        "limit",
        `It needed ${needed} MiB of memory, over its ${cap} MiB. Use less, or raise "limits.memoryMb".`,
      );
    }
    this.memoryUsed += bytes;
  }

  /** Throws if the call has ended, is cancelled or is past its deadline. */
  check(): void {
    if (this.ended) throw this.ended;
    if (this.#isCancelled()) this.end(CANCELLED.status, CANCELLED.detail);
    if (this.remainingMs <= 0) this.end("timeout", pastDeadline(this.#spec));
  }

  end(status: RunStatus, detail?: string): never {
    this.ended ??= new CallEnded(status, detail);
    throw this.ended;
  }
}

export function pastDeadline({ timeoutMs }: GuestSpec): string {
  return `It had not finished after ${timeoutMs / 1000} s. Make it quicker, or raise its "timeout".`;
}
