import type { Worker } from "node:worker_threads";
import { onTestFinished } from "vitest";

/** Follows the sandbox workers that start during a test. They are the threads that piscina gives a message to. */
export function watchWorkers() {
  const alive = new Set<Worker>();
  let ended = 0;
  const onWorker = (worker: Worker) =>
    worker.once("message", (message) => {
      if (!("port" in Object(message))) return;
      alive.add(worker);
      worker.once("exit", () => {
        alive.delete(worker);
        ended++;
      });
    });
  process.on("worker", onWorker);
  onTestFinished(() => void process.off("worker", onWorker));
  return {
    /** Throws if none was seen, since a count of 0 would then prove nothing. */
    ended() {
      if (alive.size + ended === 0) throw new Error("No worker was seen.");
      return ended;
    },
    killAll: () => Promise.all([...alive].map((worker) => worker.terminate())),
  };
}
