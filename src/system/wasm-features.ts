import { setFlagsFromString } from "node:v8";

let enabled = false;

/** QuickJS uses extended constant expressions, which V8 has without a flag only since 11.4, after Node 20. */
export function enableWasmFeatures(): void {
  if (!enabled && process.versions.node.startsWith("20.")) setFlagsFromString("--experimental-wasm-extended-const");
  enabled = true;
}
