// A call after idleness, and many callers at once.
import { setTimeout as sleep } from "node:timers/promises";
import { built, dispatching, engineWith, nodeScript, wasmHooks } from "../contenders.js";
import { editEvent } from "../events.js";
import { reportFigure, reportRatio, summarize, time } from "../measure.js";

const THROUGHPUT_MS = 3_000;

const edit = editEvent();
const engine = await engineWith(wasmHooks([built()]));
const contenders = { ours: dispatching(engine, edit), node: nodeScript(edit) };
await contenders.ours();

// This comes first, so that V8 has seen as few calls as in a real session.
const afterIdleness = { ours: [], node: [] };
for (let round = 0; round < 15; round++) {
  for (const [key, work] of Object.entries(contenders)) {
    await sleep(1_000);
    afterIdleness[key].push(await time(work));
  }
}
const [ours, node] = [summarize(afterIdleness.ours), summarize(afterIdleness.node)];
reportRatio("Per-edit in a new engine, after a second's idleness", ours, "a spawned Node script", node);

async function callsPerSecond(callers) {
  let calls = 0;
  const end = performance.now() + THROUGHPUT_MS;
  const caller = async () => {
    for (; performance.now() < end; calls++) await contenders.ours();
  };
  const ms = await time(() => Promise.all(Array.from({ length: callers }, caller)));
  return Math.round((1000 * calls) / ms).toLocaleString("en");
}
await callsPerSecond(64);
reportFigure("Per-edit events a second, 1 caller", await callsPerSecond(1));
reportFigure("Per-edit events a second, 64 callers", await callsPerSecond(64));
await engine.close();
