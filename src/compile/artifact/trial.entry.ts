// Compiles an untrusted module in a process that may die of it. No limit reaches V8's own compilers: a module of
// a few kilobytes can make them take gigabytes, or abort the process. Only one that passes here is loaded anywhere else.
import { setFlagsFromString } from "node:v8";
import { MIB } from "../../event/limits.js";
import { sha256 } from "../../system/digest.js";
import { enableWasmFeatures } from "../../system/wasm-features.js";
import { onlyLargeFunctions } from "../meter/large-functions.js";
import { serveJob } from "../source/serve-job.js";
import { CompiledCache } from "./cache.js";
import { type CompilerAnswer, type CompilerJob, runThread, tooCostly } from "./compiler-thread.js";

const MAX_MEMORY_MB = 1024;
const WATCH_MS = 10;

serveJob((job: CompilerJob) => Promise.race([overrun(), compileAndTry(job)]));

async function compileAndTry(job: CompilerJob): Promise<CompilerAnswer> {
  const answer = await runThread(job);
  if ("refusal" in answer) return answer;
  const { cores, bindings } = answer.compiled;
  const cache = new CompiledCache(job.cacheFolder);
  const adapters = Object.values(bindings?.modules ?? {}).filter((part) => typeof part !== "number");
  const untried = [...cores, ...adapters].filter(({ bytes }) => !cache.read("trials", sha256(bytes)));

  enableWasmFeatures();
  setFlagsFromString("--no-wasm-lazy-compilation");
  try {
    for (const { bytes } of untried) await WebAssembly.compile(bytes);
    // The optimizer takes seconds over a whole language runtime, so it gets only what could be costly.
    setFlagsFromString("--no-liftoff");
    for (const { bytes } of untried) await WebAssembly.compile(onlyLargeFunctions(bytes));
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    return { refusal: tooCostly("passes a limit of V8's once it is metered") };
  }
  for (const { bytes } of untried) cache.write("trials", sha256(bytes), true);
  return answer;
}

function overrun(): Promise<CompilerAnswer> {
  return new Promise((resolve) => {
    setInterval(() => {
      if (process.memoryUsage.rss() <= MAX_MEMORY_MB * MIB) return;
      resolve({ refusal: tooCostly(`takes over ${MAX_MEMORY_MB} MiB of memory to compile`) });
    }, WATCH_MS);
  });
}
