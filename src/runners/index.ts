import type { Handler } from "../config/hook.js";
import type { RunResult } from "../event/outcome.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { Call, Runner } from "./runner.js";

// A runner is loaded when a hook first needs it, so that a one-shot dispatch pays only for what matches.
const LOADERS: Record<Handler["type"], () => Promise<Runner<never>>> = {
  wasm: async () => (await import("./wasm/index.js")).runWasm,
  command: async () => (await import("./command/index.js")).runCommand,
  http: async () => (await import("./http/index.js")).runHttp,
  prompt: async () => (await import("./model/index.js")).runModel,
  agent: async () => (await import("./model/index.js")).runModel,
  unsupported: async () => skipUnsupported,
};

const loaded: Partial<Record<Handler["type"], Runner<never>>> = {};

/** Runs a hook with the runner for its type. */
export async function runHandler(hook: AdmittedHook, call: Call): Promise<RunResult> {
  const { type } = hook.handler;
  loaded[type] ??= await LOADERS[type]();
  return (loaded[type] as Runner<Handler>)(hook, call);
}

const skipUnsupported: Runner<Handler & { type: "unsupported" }> = async ({ handler }) => ({
  status: "skipped",
  detail: handler.why,
});
