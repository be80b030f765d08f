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
  resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 3, stackSizeMb: 4 },
} satisfies ConstructorParameters<typeof Piscina>[0];
