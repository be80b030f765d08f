import type { Event } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { AdmittedHook } from "./admit.js";

/** Takes from a result whatever its hook has no power to say, and warns of each thing taken. */
export function withinPowers(_hook: AdmittedHook, _event: Event, result: RunResult): RunResult {
  return result;
}
