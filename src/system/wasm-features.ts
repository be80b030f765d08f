import { setFlagsFromString } from "node:v8";

/** QuickJS uses extended constant expressions, which V8 has without a flag only since 11.4, after Node 20. */
let needsFlag = process.versions.node.startsWith("20.");

export function enableWasmFeatures(): void {
  if (needsFlag) setFlagsFromString("--experimental-wasm-extended-const");
  needsFlag = false;
}

/** For a process of our own that runs jco once: optimizing jco takes four times as long as running it. */
export function skipWasmOptimizer(): void {
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
}
