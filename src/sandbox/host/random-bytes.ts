import { randomFillSync } from "node:crypto";
import { MAX_RANDOM_BYTES } from "../../event/limits.js";
import { MIB } from "../../system/units.js";
import type { GuestCall } from "../guest-call.js";

/** Fresh from the system's generator. Neither WASI version has a way to give fewer bytes than were asked for. */
export function randomBytes(call: GuestCall, count: number): Uint8Array {
  if (count < 0 || count > MAX_RANDOM_BYTES) {
    throw new RangeError(`it asked for over ${MAX_RANDOM_BYTES / MIB} MiB of random bytes at once`);
  }
  call.chargeBytes(count);
  return randomFillSync(new Uint8Array(count));
}
