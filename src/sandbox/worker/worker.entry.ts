// What piscina loads in a worker.
import { keepCompiledCode, requireBundle } from "../../system/code-cache.js";
import type { GuestResult, Task } from "../protocol.js";

const { default: runTask } = requireBundle<typeof import("./run-task.entry.js")>("run-task");

export default function work(task: Task): GuestResult[] {
  const results = runTask(task);
  keepCompiledCode();
  return results;
}
