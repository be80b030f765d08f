import { setMaxListeners } from "node:events";
import { UNTRUSTED_BUDGET_MS, UNTRUSTED_FIRST_BUILD_MS } from "../event/limits.js";
import type { RunResult } from "../event/outcome.js";
import { runHandler } from "../runners/index.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";

const OUT_OF_TIME: RunResult = {
  status: "skipped",
  cause: "outOfTime",
  detail:
    `An untrusted project's hooks share ${UNTRUSTED_BUDGET_MS / 1000} s on each event, builds included, and that was ` +
    "used up. A first build goes on, for the next event. `barbless trust` gives each hook its own time.",
};

/** The time that all of an untrusted project's hooks share on one event, and again on a rewritten input. It starts with the first of them. */
export class UntrustedBudget {
  #clock?: { spent: Promise<RunResult>; signal: AbortSignal };
  #timer?: NodeJS.Timeout;
  #building = false;

  run(hook: AdmittedHook, call: Call): Promise<RunResult> {
    this.#clock ??= this.#start(call);
    const { spent, signal } = this.#clock;
    const onFirstBuild = (): void => {
      this.#building = true;
    };
    return Promise.race([spent, runHandler(hook, { ...call, signal, onFirstBuild })]);
  }

  end(): void {
    clearTimeout(this.#timer);
  }

  #start(call: Call): { spent: Promise<RunResult>; signal: AbortSignal } {
    const controller = new AbortController();
    const signal = call.signal ? AbortSignal.any([call.signal, controller.signal]) : controller.signal;
    setMaxListeners(0, signal);
    const spent = new Promise<RunResult>((resolve) => {
      const expire = (): void => {
        resolve(OUT_OF_TIME);
        controller.abort();
      };
      // A one-shot process can't finish a build for the next event, so it waits longer for one.
      this.#timer = setTimeout(() => {
        if (!(call.surroundings.oneShot && this.#building)) return expire();
        this.#timer = setTimeout(expire, UNTRUSTED_FIRST_BUILD_MS - UNTRUSTED_BUDGET_MS);
      }, UNTRUSTED_BUDGET_MS);
    });
    return { spent, signal };
  }
}
