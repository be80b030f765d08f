import type { Hook, WasmHandler } from "../config/hook.js";
import { type Grants, NO_GRANTS } from "../event/grants.js";
import { DEFAULT_WASM_MEMORY_MB, DEFAULT_WASM_TIMEOUT_MS } from "../event/limits.js";
import { defaultFuel } from "../sandbox/budget.js";
import { plainLine } from "../system/plain-text.js";
import type { AdmitOptions, AdmittedHook } from "./admit.js";

/** A wildcard names no secret, so those stay hidden. */
export const UNTRUSTED_GRANTS: Readonly<Grants> = Object.freeze({ ...NO_GRANTS, read: ["**"] });
export const MAX_UNTRUSTED_PER_EVENT: number = 64;
const MAX_NAME_LENGTH = 80;

/** A project's hook with no approval: as Wasm that may only object, or skipped. `why` says why it has none. */
export async function admitUntrusted(hook: Hook, why: string, options: AdmitOptions): Promise<AdmittedHook> {
  const { handler } = hook;
  if (handler.type === "unsupported") return { ...untrusted(hook), skipped: plainLine(handler.why, 300) };
  if (handler.type !== "wasm" && handler.type !== "command") return skipUntrusted(hook, why);
  if (!options.settings.runUntrustedWasm) {
    return skipUntrusted(hook, `${why} Your setting runUntrustedWasm lets nothing run before that.`);
  }
  if (handler.type === "wasm") return asWasm(hook, handler);

  const moved = (await import("./move-to-wasm.js")).moveToWasm({ ...hook, handler }, options);
  if ("whyNot" in moved) return skipUntrusted(hook, `${why} It can't run as Wasm: ${moved.whyNot}.`);
  return { ...asWasm(hook, moved.handler), movedFrom: moved.movedFrom };
}

export function skipUntrusted(hook: Hook, why: string): AdmittedHook {
  const cure = hook.handler.type === "command" ? "`barbless trust`, or `barbless trust --jailed`" : "`barbless trust`";
  return { ...untrusted(hook), skipped: `${why} Review the untrusted hooks with ${cure}.` };
}

/** Makes a filter that lets only so many untrusted hooks run on each event. */
export function bounded(): (hook: AdmittedHook) => AdmittedHook {
  const counts = new Map<string, number>();
  return (hook) => {
    if (hook.skipped) return hook;
    const count = (counts.get(hook.event) ?? 0) + 1;
    counts.set(hook.event, count);
    if (count <= MAX_UNTRUSTED_PER_EVENT) return hook;
    return skipUntrusted(hook, `At most ${MAX_UNTRUSTED_PER_EVENT} of a project's unapproved hooks run on one event.`);
  };
}

/** A limit may be lowered, and never raised. */
function asWasm(hook: Hook, handler: WasmHandler): AdmittedHook {
  const { fuel, memoryMb } = handler.limits;
  const limits = {
    fuel: fuel !== undefined && fuel < defaultFuel() ? fuel : undefined,
    memoryMb: memoryMb !== undefined && memoryMb < DEFAULT_WASM_MEMORY_MB ? memoryMb : undefined,
  };
  return {
    ...untrusted(hook),
    handler: { ...handler, limits },
    grants: UNTRUSTED_GRANTS,
    timeoutMs: Math.min(hook.timeoutMs, DEFAULT_WASM_TIMEOUT_MS),
  };
}

/** Without `block`, a failure can't deny where the hook itself may not, or in words that nobody has capped. */
function untrusted(hook: Hook): AdmittedHook {
  return {
    ...hook,
    name: plainLine(hook.name, MAX_NAME_LENGTH),
    standing: "untrusted",
    grants: NO_GRANTS,
    onFailure: "continue",
    sequential: undefined,
    statusMessage: undefined,
  };
}
