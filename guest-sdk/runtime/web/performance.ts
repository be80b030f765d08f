import clock from "wasi:clocks/monotonic-clock@0.2.12";
import { dependsOnCall } from "../build-time.js";
import { isInCall, perCall } from "../call.js";
import { using } from "../wit.js";

const origin = /* @__PURE__ */ perCall("The clock", () => ({ at: clock.now() as bigint }));

/** Nanoseconds since the call first looked at the clock. The engine's own clock would count from the build. */
export function elapsed(): bigint {
  dependsOnCall();
  if (!isInCall()) return clock.now();
  const { at } = origin();
  return clock.now() - at;
}

export function sleep(ms: number): void {
  using(clock.subscribeDuration(BigInt(Math.ceil(ms * 1e6))), (pollable) => pollable.block());
}

export const performance = {
  now: (): number => Number(elapsed()) / 1e6,
  get timeOrigin(): number {
    return Date.now() - this.now();
  },
  mark(): void {},
  measure(): void {},
};
