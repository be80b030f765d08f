import { setFlagsFromString } from "node:v8";

/** QuickJS uses extended constant expressions, which V8 has without a flag only since 11.4, after Node 20. */
let needsFlag = process.versions.node.startsWith("20.");

export function enableWasmFeatures(): void {
  if (needsFlag) setFlagsFromString("--experimental-wasm-extended-const");
  needsFlag = false;
}
