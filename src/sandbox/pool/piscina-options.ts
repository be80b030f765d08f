import type { Piscina } from "piscina";

/** Piscina's heap limit doesn't cover Wasm memory, which is why the store counts that. */
export const PISCINA_OPTIONS = {
  minThreads: 1,
  maxThreads: 1,
  idleTimeout: Number.POSITIVE_INFINITY,
  atomics: "disabled",
  recordTiming: false,
  env: {},
  execArgv: [],
  // QuickJS's own stack must end first. V8's frames grow as it optimizes, and a hook's depth must not depend on that.
  resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 3, stackSizeMb: 16 },
} satisfies ConstructorParameters<typeof Piscina>[0];
