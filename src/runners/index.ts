import type { Handler, UnsupportedHandler, WasmHandler } from "../config/hook.js";
import type { RunResult } from "../event/outcome.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { Call, Runner } from "./runner.js";

// A runner is loaded when a hook first needs it, so that a one-shot dispatch pays only for what matches.
const LOADERS: Record<Handler["type"], () => Promise<Runner<never>>> = {
  wasm: async () => runAlone,
  command: async () => (await import("./command/index.js")).runCommand,
  http: async () => (await import("./http/index.js")).runHttp,
  prompt: async () => (await import("./model/index.js")).runModel,
  agent: async () => (await import("./model/index.js")).runModel,
  unsupported: async () => skipUnsupported,
};

const loaded: Partial<Record<Handler["type"], Runner<never>>> = {};
let wasm: typeof import("./wasm/index.js") | undefined;

/** Runs a hook with the runner for its type. */
export async function runHandler(hook: AdmittedHook, call: Call): Promise<RunResult> {
  const { type } = hook.handler;
  loaded[type] ??= await LOADERS[type]();
  return (loaded[type] as Runner<Handler>)(hook, call);
}

/** Starts the Wasm hooks among `hooks` as one batch, which costs far less than `runHandler` for each. */
export function startWasmBatch(hooks: readonly AdmittedHook[], call: Call): Map<AdmittedHook, Promise<RunResult>> {
  const batch = hooks.filter((hook): hook is AdmittedHook<WasmHandler> => hook.handler.type === "wasm");
  if (batch.length === 0) return new Map();
  if (wasm) return wasm.runWasm(batch, call);
  const started = import("./wasm/index.js").then((runner) => {
    wasm = runner;
    return runner.runWasm(batch, call);
  });
  return new Map(batch.map((hook) => [hook, started.then((results) => results.get(hook) as Promise<RunResult>)]));
}

const runAlone: Runner<WasmHandler> = (hook, call) => startWasmBatch([hook], call).get(hook) as Promise<RunResult>;

const skipUnsupported: Runner<UnsupportedHandler> = async ({ handler }) => ({ status: "skipped", detail: handler.why });
