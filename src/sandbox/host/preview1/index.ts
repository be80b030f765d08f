import type { CurrentCall } from "../../guest-call.js";

/** The `wasi_snapshot_preview1` functions for one instance, which serves one call. */
export function preview1Imports(_current: CurrentCall, _memory: () => WebAssembly.Memory): WebAssembly.ModuleImports {
  return {};
}
