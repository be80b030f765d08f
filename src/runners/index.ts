import type { Handler, UnsupportedHandler, WasmHandler } from "../config/hook.js";
import type { RunResult } from "../event/outcome.js";
import type { AdmittedHook } from "../trust/admit.js";
import { runCommand } from "./command/index.js";
import { runHttp } from "./http/index.js";
import { runModel } from "./model/index.js";
import type { Call, Runner } from "./runner.js";
import { runWasm } from "./wasm/index.js";

const RUNNERS: Record<Handler["type"], Runner<never>> = {
  wasm: (hook, call) => runWasm([hook], call).get(hook) as Promise<RunResult>,
  command: runCommand,
  http: runHttp,
  prompt: runModel,
  agent: runModel,
  unsupported: async ({ handler }: AdmittedHook<UnsupportedHandler>) => ({ status: "skipped", detail: handler.why }),
};

/** Runs a hook with the runner for its type. */
export async function runHandler(hook: AdmittedHook, call: Call): Promise<RunResult> {
  return (RUNNERS[hook.handler.type] as Runner<Handler>)(hook, call);
}

/** Starts the Wasm hooks among `hooks` as one batch, which costs far less than `runHandler` for each. */
export function startWasmBatch(hooks: readonly AdmittedHook[], call: Call): Map<AdmittedHook, Promise<RunResult>> {
  const batch = hooks.filter((hook): hook is AdmittedHook<WasmHandler> => hook.handler.type === "wasm");
  return batch.length === 0 ? new Map() : runWasm(batch, call);
}
