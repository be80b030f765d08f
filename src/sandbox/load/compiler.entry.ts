// A process or a thread for one compilation, so that jco's time and memory never fall on the dispatcher.
import { parentPort, workerData } from "node:worker_threads";
import { serveJob } from "../../system/serve-job.js";
import { skipWasmOptimizer } from "../../system/v8-flags.js";
import { RefusedBinary } from "../meter/binary.js";
import { CompiledCache } from "./cache.js";
import { compile, needsJco } from "./compile.js";
import type { CompilerAnswer, CompilerJob } from "./compiler-thread.js";

if (parentPort) {
  parentPort.postMessage(await answer(workerData));
} else {
  skipWasmOptimizer();
  serveJob(answer);
}

async function answer({ binary, cacheFolder, withoutJco }: CompilerJob): Promise<CompilerAnswer | null> {
  const cache = new CompiledCache(cacheFolder);
  try {
    if (withoutJco && needsJco(binary, cache)) return null;
    const compiled = await compile(binary, cache);
    cache.prune();
    return { compiled };
  } catch (error) {
    if (!(error instanceof RefusedBinary)) throw error;
    return { refusal: error.message };
  }
}
