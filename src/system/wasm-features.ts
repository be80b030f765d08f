import { setFlagsFromString } from "node:v8";

/** QuickJS uses extended constant expressions, which V8 has without a flag only since 11.4, after Node 20. */
const NEEDS_FLAG = process.versions.node.startsWith("20.");
let enabled = false;

export function enableWasmFeatures(): void {
  if (NEEDS_FLAG && !enabled) setFlagsFromString("--experimental-wasm-extended-const");
  enabled = true;
}

/**
 * Compiles modules for a process that ends after one event, and in which no other thread compiles. An exit waits for
 * V8's optimizer, so only long work may wake it. The flags are put back, since V8 takes no cached code while one is
 * changed, and a worker then takes twice as long to start.
 */
export function compileForOneEvent<Result>(compile: () => Result): Result {
  if (enabled || !NEEDS_FLAG) return compile();
  setFlagsFromString("--experimental-wasm-extended-const --wasm-tiering-budget=500000000");
  try {
    return compile();
  } finally {
    setFlagsFromString("--no-experimental-wasm-extended-const --wasm-tiering-budget=1800000");
  }
}
