// A thread for one compilation, so that jco's time and memory never fall on the dispatcher.
import { parentPort, workerData } from "node:worker_threads";
import { RefusedBinary } from "../meter/binary.js";
import { CompiledCache } from "./cache.js";
import { compile } from "./compile.js";
import type { CompilerAnswer, CompilerJob } from "./compiler-thread.js";

const { binary, cacheFolder } = workerData as CompilerJob;
const cache = new CompiledCache(cacheFolder);
let answer: CompilerAnswer;
try {
  answer = { compiled: await compile(binary, cache) };
  cache.prune();
} catch (error) {
  if (!(error instanceof RefusedBinary)) throw error;
  answer = { refusal: error.message };
}
parentPort?.postMessage(answer);
