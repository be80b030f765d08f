import type { GuestCall } from "../guest-call.js";

export const NS_PER_MS: bigint = 1_000_000n;
export const NS_PER_SECOND: bigint = 1_000_000_000n;

/** A finer clock would only help a guest to time the processor's caches. */
export const MONOTONIC_RESOLUTION: bigint = 100_000n;

/** In nanoseconds. */
export function monotonicNow(): bigint {
  const now = process.hrtime.bigint();
  return now - (now % MONOTONIC_RESOLUTION);
}

/** In nanoseconds since 1970. */
export function wallNow(): bigint {
  return BigInt(Date.now()) * NS_PER_MS;
}

/** Waits for an instant of the monotonic clock, or ends the call at its deadline. */
export function sleepUntil(call: GuestCall, instant: bigint): void {
  for (let now = monotonicNow(); now < instant; now = monotonicNow()) {
    call.sleep(Number(instant - now + MONOTONIC_RESOLUTION) / Number(NS_PER_MS));
  }
}
