import { withGaps } from "../node/missing.js";
import { sleep } from "./performance.js";

/** Scripts use this as a blocking sleep. There is no other thread that could wake them. */
function wait(cells: Int32Array, index: number, expected: number, ms: number = Number.POSITIVE_INFINITY): string {
  if (cells[index] !== expected) return "not-equal";
  sleep(Math.max(0, Math.min(ms, 2 ** 31)));
  return "timed-out";
}

const atomics = /* @__PURE__ */ withGaps(
  "Atomics",
  { wait },
  "add and compareExchange exchange isLockFree load notify or store sub waitAsync xor",
);

export { atomics as Atomics };
