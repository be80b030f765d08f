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

/**
 * For a process of our own that lives long and gets an event now and then. V8 would leave such code in its interpreter,
 * drop it between events, and optimize QuickJS only after hundreds of calls.
 */
export function compileEarly(): void {
  const flags = [
    "--always-sparkplug",
    "--no-lazy-feedback-allocation",
    "--no-flush-bytecode",
    "--wasm-tiering-budget=20000",
  ];
  for (const flag of flags) setFlagsFromString(flag);
}
