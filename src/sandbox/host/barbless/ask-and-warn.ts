import { MAX_REQUEST_BYTES } from "../../../event/limits.js";
import { MIB } from "../../../system/units.js";
import type { CurrentCall, GuestCall } from "../../guest-call.js";
import { HostError } from "../../host-error.js";

/** What it costs to copy one more value, however small. */
const BYTES_PER_VALUE = 64;

/** As a call's `ask`, but the guest pays for the answer, and the user hears of a refusal or a limit that it may swallow. */
export function askAndWarn(current: CurrentCall): GuestCall["ask"] {
  return (name, ...args) => {
    const call = current();
    try {
      if (weigh(args) > MAX_REQUEST_BYTES) {
        throw new HostError("limit", `It passed the host over ${MAX_REQUEST_BYTES / MIB} MiB at once. Pass less.`);
      }
      const answer = call.ask(name, ...args);
      call.chargeBytes(weigh(answer));
      return answer;
    } catch (error) {
      if (error instanceof HostError && error.payload.tag !== "failed") call.warn(error.message);
      throw error;
    }
  };
}

function weigh(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return BYTES_PER_VALUE + value.length;
  if (typeof value !== "object" || value === null) return BYTES_PER_VALUE;
  return Object.values(value).reduce((bytes: number, item) => bytes + weigh(item), BYTES_PER_VALUE);
}
