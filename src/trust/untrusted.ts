import type { CommandHandler, Hook, WasmHandler } from "../config/hook.js";
import {
  DEFAULT_WASM_MEMORY_MB,
  DEFAULT_WASM_TIMEOUT_MS,
  defaultFuel,
  MAX_UNTRUSTED_COMMANDS_LENGTH,
  MAX_UNTRUSTED_HOOKS_PER_EVENT,
  MAX_UNTRUSTED_NAME_LENGTH,
} from "../event/limits.js";
import { plainLine } from "../system/plain-text.js";
import type { AdmitOptions, AdmittedHook } from "./admit.js";
import { withPolicy } from "./policy.js";
import type { moveToWasm } from "./scripts/move-to-wasm.js";

/** Admits one project's unapproved hooks, and bounds what they can cost together. */
export class UntrustedHooks {
  readonly #options: AdmitOptions;
  readonly #running = new Map<string, number>();
  #parsed = 0;

  constructor(options: AdmitOptions) {
    this.#options = options;
  }

  /** As Wasm that may only object, or skipped. `why` says why the hook has no approval. */
  async admit(hook: Hook, why: string): Promise<AdmittedHook> {
    const { handler } = hook;
    if (handler.type === "unsupported") return { ...untrusted(hook), skipped: plainLine(handler.why, 300) };
    if (handler.type !== "wasm" && handler.type !== "command") return skipUntrusted(hook, why);
    if (!this.#options.settings.runUntrustedWasm) {
      return skipUntrusted(hook, `${why} Your setting runUntrustedWasm lets nothing run before that.`);
    }
    const moved = handler.type === "wasm" ? { handler } : await this.#move({ ...hook, handler });
    if ("whyNot" in moved) return skipUntrusted(hook, `${why} It can't run as Wasm: ${moved.whyNot}.`);

    const count = (this.#running.get(hook.event) ?? 0) + 1;
    this.#running.set(hook.event, count);
    if (count <= MAX_UNTRUSTED_HOOKS_PER_EVENT) return asWasm({ ...hook, ...moved });
    return skipUntrusted(
      hook,
      `At most ${MAX_UNTRUSTED_HOOKS_PER_EVENT} of a project's unapproved hooks run on one event.`,
    );
  }

  async #move(hook: Hook<CommandHandler>): Promise<ReturnType<typeof moveToWasm>> {
    const mayParse = (length: number): boolean => {
      const fits = this.#parsed + length <= MAX_UNTRUSTED_COMMANDS_LENGTH;
      if (fits) this.#parsed += length;
      return fits;
    };
    if (!mayParse(hook.handler.command.length))
      return { whyNot: "the project's commands are too long to look through" };
    return (await import("./scripts/move-to-wasm.js")).moveToWasm(hook, this.#options, mayParse);
  }
}

export function skipUntrusted(hook: Hook, why: string): AdmittedHook {
  const cure = hook.handler.type === "command" ? "`barbless trust`, or `barbless trust --jailed`" : "`barbless trust`";
  return { ...untrusted(hook), skipped: `${why} Review the untrusted hooks with ${cure}.` };
}

/** A limit may be lowered, and never raised. */
function asWasm(hook: Hook<WasmHandler>): AdmittedHook {
  const { handler } = hook;
  const { fuel, memoryMb } = handler.limits;
  const limits = {
    fuel: fuel !== undefined && fuel < defaultFuel() ? fuel : undefined,
    memoryMb: memoryMb !== undefined && memoryMb < DEFAULT_WASM_MEMORY_MB ? memoryMb : undefined,
  };
  const timeoutMs = Math.min(hook.timeoutMs, DEFAULT_WASM_TIMEOUT_MS);
  return untrusted({ ...hook, handler: { ...handler, limits }, timeoutMs });
}

/** Without `block`, a failure can't deny where the hook itself may not, or in words that nobody has capped. */
function untrusted(hook: Hook): AdmittedHook {
  const name = plainLine(hook.name, MAX_UNTRUSTED_NAME_LENGTH);
  const limited: Hook = { ...hook, name, onFailure: "continue", sequential: undefined, statusMessage: undefined };
  return withPolicy(limited, "untrusted");
}
