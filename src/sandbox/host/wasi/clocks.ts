import type { Datetime } from "../../../../guest-sdk/wasi.generated.js";
import type { CurrentCall, HostImports } from "../../guest-call.js";
import { MONOTONIC_RESOLUTION, monotonicNow, NS_PER_MS, NS_PER_SECOND, wallNow } from "../time.js";
import { Pollable } from "./io-poll.js";

/** `wasi:clocks`. The time zone is always UTC. */
export function clockImports(current: CurrentCall): HostImports {
  return {
    "wasi:clocks/monotonic-clock": {
      now: monotonicNow,
      resolution: () => MONOTONIC_RESOLUTION,
      subscribeInstant: (instant: bigint) => new Pollable(current(), BigInt.asUintN(64, instant)),
      subscribeDuration: (duration: bigint) => new Pollable(current(), monotonicNow() + BigInt.asUintN(64, duration)),
    },
    "wasi:clocks/wall-clock": { now: () => toDatetime(wallNow()), resolution: () => toDatetime(NS_PER_MS) },
    "wasi:clocks/timezone": {
      display: () => ({ utcOffset: 0, name: "UTC", inDaylightSavingTime: false }),
      utcOffset: () => 0,
    },
  };
}

export function toDatetime(nanoseconds: bigint): Datetime {
  return { seconds: nanoseconds / NS_PER_SECOND, nanoseconds: Number(nanoseconds % NS_PER_SECOND) };
}
