import { payloadFor, toolResultOf } from "../../agents/index.js";
import type { WasmHandler } from "../../config/hook.js";
import { MAX_JAIL_WAIT_MS } from "../../event/limits.js";
import type { CapabilityScope } from "../../sandbox/capabilities/scope.js";
import type { Guest } from "../../sandbox/protocol.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { agentVariables } from "../command/variables.js";
import { hookCallOf } from "../hook-call.js";
import type { Call } from "../runner.js";
import { homeVariables, overriddenDefaults } from "./moved-script.js";

/** The part of a scope that lasts for a whole call. */
export type CallScope = Omit<CapabilityScope, "signal" | "warn">;

export function scopeOf(guest: Guest, hook: AdmittedHook<WasmHandler>, call: Call): CallScope {
  const { received } = call;
  const own = hook.script && {
    ...homeVariables(hook, call),
    ...hook.handler.env,
    ...overriddenDefaults(hook, call).variables,
  };
  return {
    ...hookCallOf(hook, call, guest.spec.ownFolder),
    ...(own && { ownEnv: own }),
    absent: new Set(),
    guest,
    allowedPrivateHosts: call.surroundings.settings.allowedPrivateHosts,
    // A guest's clock runs while it waits for its turn, so it waits for a small part of its time.
    wait: { leftMs: Math.min(MAX_JAIL_WAIT_MS, hook.timeoutMs / 4) },
    payload: () => payloadFor(received.event.session.agent, received),
    stdin: () => payloadFor(hook.dialect, received),
    toolResult: () => toolResultOf(received),
    classicEnv: () => (guest.artifact.kind === "typed" ? {} : agentVariables(hook, call)),
  };
}
