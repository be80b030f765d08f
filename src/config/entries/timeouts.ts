import { COMMON, PROFILES } from "../../agents/profiles.js";
import type { Agent } from "../../event/agent.js";
import { DEFAULT_WASM_TIMEOUT_MS } from "../../event/limits.js";
import { MAX_TIMER_MS } from "../../system/units.js";
import type { Environment } from "../../system/user-folders.js";
import { type Handler, isAsync } from "../hook.js";

const BY_TYPE: Partial<Record<Handler["type"], number>> = {
  wasm: DEFAULT_WASM_TIMEOUT_MS,
  prompt: 30_000,
  agent: 60_000,
};

/** A hook's time in milliseconds. `declared` is in its agent's unit. */
export function timeoutOf(
  declared: number | undefined,
  { dialect, event, handler }: { dialect: Agent; event: string; handler: Handler },
  env: Environment,
): number {
  const { unit, usualMs, byEvent } = PROFILES[dialect].config.timeouts;
  // Nobody waits for an async hook, so the short times of some events don't bind it.
  const waited = !isAsync(handler);
  const { ms = usualMs, maxMs = MAX_TIMER_MS, variable } = (waited && byEvent.get(event)) || {};
  if (declared !== undefined) return Math.min(Math.ceil(declared * (unit === "seconds" ? 1000 : 1)), maxMs);
  if (!waited) return PROFILES[COMMON].config.timeouts.usualMs;

  const set = Number(variable && env[variable]);
  return BY_TYPE[handler.type] ?? (set > 0 ? Math.min(set, maxMs) : ms);
}
