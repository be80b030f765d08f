// Many callers at once.
import { built, dispatching, engineWith, wasmHooks } from "../contenders.js";
import { editEvent } from "../events.js";
import { reportFigure, time } from "../measure.js";

const THROUGHPUT_MS = 3_000;

const engine = await engineWith(wasmHooks([built()]));
const call = dispatching(engine, editEvent());

async function callsPerSecond(callers) {
  let calls = 0;
  const end = performance.now() + THROUGHPUT_MS;
  const caller = async () => {
    for (; performance.now() < end; calls++) await call();
  };
  const ms = await time(() => Promise.all(Array.from({ length: callers }, caller)));
  return Math.round((1000 * calls) / ms).toLocaleString("en");
}
await callsPerSecond(64);
reportFigure("Per-edit events a second, 1 caller", await callsPerSecond(1));
reportFigure("Per-edit events a second, 64 callers", await callsPerSecond(64));
await engine.close();
