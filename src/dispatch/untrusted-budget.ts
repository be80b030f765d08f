import { setMaxListeners } from "node:events";
import { UNTRUSTED_BUDGET_MS, UNTRUSTED_FIRST_BUILD_MS } from "../event/limits.js";
import type { RunResult } from "../event/outcome.js";
import { runHandler } from "../runners/index.js";
import type { Call } from "../runners/runner.js";
import type { AdmittedHook } from "../trust/admit.js";

const OUT_OF_TIME: RunResult = {
  status: "skipped",
  detail:
    `An untrusted project's hooks share ${UNTRUSTED_BUDGET_MS / 1000} s on each event, builds included, and that was ` +
    "used up. A first build goes on, for the next event. `barbless trust` gives each hook its own time.",
};

/** The time that all of an untrusted project's hooks share on one event. It starts with the first of them. */
export class UntrustedBudget {
  #spent?: Promise<RunResult>;
  #timer?: NodeJS.Timeout;
  #controller?: AbortController;
  #expire?: () => void;
  #calls?: Map<Call, Call>;
  #building = false;

  run(hook: AdmittedHook, call: Call): Promise<RunResult> {
    this.#spent ??= this.#start(call);
    return Promise.race([runHandler(hook, this.#bounded(call)), this.#spent]);
  }

  end(): void {
    clearTimeout(this.#timer);
  }

  #start({ surroundings }: Call): Promise<RunResult> {
    this.#controller = new AbortController();
    return new Promise((resolve) => {
      this.#expire = (): void => {
        resolve(OUT_OF_TIME);
        this.#controller?.abort();
      };
      // A one-shot process can't finish a build for the next event, so it waits longer for one.
      this.#timer = setTimeout(() => {
        if (!(surroundings.oneShot && this.#building)) return this.#expire?.();
        this.#timer = setTimeout(() => this.#expire?.(), UNTRUSTED_FIRST_BUILD_MS - UNTRUSTED_BUDGET_MS);
      }, UNTRUSTED_BUDGET_MS);
    });
  }

  /** One call object for all hooks, so that they travel to a worker together. */
  #bounded(call: Call): Call {
    this.#calls ??= new Map();
    let bounded = this.#calls.get(call);
    if (!bounded) {
      const own = (this.#controller as AbortController).signal;
      const signal = call.signal ? AbortSignal.any([call.signal, own]) : own;
      setMaxListeners(0, signal);
      bounded = { ...call, signal, onFirstBuild: () => (this.#building = true) };
      this.#calls.set(call, bounded);
    }
    return bounded;
  }
}
