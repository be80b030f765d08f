// Compiles an untrusted module in a process that may die of it. No limit reaches V8's own compilers: a module of
// a few kilobytes can make them take gigabytes, or abort the process. Only one that passes here is loaded anywhere else.

import { sha256 } from "../../system/digest.js";
import { serveJob } from "../../system/serve-job.js";
import { MIB } from "../../system/units.js";
import { enableWasmFeatures, skipWasmOptimizer } from "../../system/v8-flags.js";
import { onlyLargeFunctions } from "../meter/large-functions.js";
import { CompiledCache } from "./cache.js";
import {
  type CompilerJob,
  type Refusal,
  runThread,
  type TierJob,
  type TrialPlan,
  tooCostly,
} from "./compiler-thread.js";

const MAX_MEMORY_MB = 1024;
const WATCH_MS = 10;

serveJob((job: CompilerJob | TierJob) => Promise.race([overrun(), "tier" in job ? tryTier(job) : plan(job)]));

async function plan(job: CompilerJob): Promise<TrialPlan | Refusal> {
  skipWasmOptimizer();
  const answer = await runThread(job);
  if ("refusal" in answer) return answer;
  const { cores, bindings } = answer.compiled;
  const cache = new CompiledCache(job.cacheFolder);
  const adapters = Object.values(bindings?.modules ?? {}).filter((part) => typeof part !== "number");
  const parts = [...cores, ...adapters].map(({ bytes }) => ({ key: sha256(bytes), bytes }));
  return { ...answer, untried: parts.filter(({ key }) => !cache.read("trials", key)) };
}

/** The flags that this process was started with choose the compiler. */
async function tryTier({ tier, untried }: TierJob): Promise<Partial<Refusal>> {
  enableWasmFeatures();
  try {
    // The optimizer takes seconds over a whole language runtime, so it gets only what could be costly.
    for (const { bytes } of untried) await WebAssembly.compile(tier === "baseline" ? bytes : onlyLargeFunctions(bytes));
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    return { refusal: tooCostly("passes a limit of V8's once it is metered") };
  }
  return {};
}

function overrun(): Promise<Refusal> {
  return new Promise((resolve) => {
    setInterval(() => {
      if (process.memoryUsage.rss() <= MAX_MEMORY_MB * MIB) return;
      resolve({ refusal: tooCostly(`takes over ${MAX_MEMORY_MB} MiB of memory to compile`) });
    }, WATCH_MS);
  });
}
