// How time and memory grow with the number of hooks and the size of an event.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  built,
  CLI,
  configOf,
  dispatching,
  engineWith,
  repoFile,
  saveJson,
  spawning,
  wasmHooks,
} from "../contenders.js";
import { code, editEvent, writeEvent } from "../events.js";
import { race, reportFigure } from "../measure.js";
import { duration } from "../report.js";

const edit = editEvent();

/** Hooks that differ in their own code, as real ones do. Changing a built one's text spares a hundred builds. */
function distinctModules(count) {
  const bytes = readFileSync(built(repoFile("examples/guard.ts")), "latin1");
  if (!bytes.includes("the debugger.")) throw new Error("The guard's reason is not in its binary.");
  return Array.from({ length: count }, (_, n) => {
    const path = resolve(`scale-${n}.wasm`);
    writeFileSync(path, bytes.replaceAll("the debugger.", `debugger ${1000 + n}`), "latin1");
    return path;
  });
}

async function residentMegabytes() {
  gc();
  await sleep(500);
  return process.memoryUsage.rss() / 1e6;
}

const hooks = wasmHooks(distinctModules(100));
// Another process fills the cache, so that the compiler's memory is not counted here.
await spawning([process.execPath, CLI, "dispatch", "--config", saveJson("scale.json", configOf(hooks))], edit)();

// One at a time, so that one worker holds them all.
const alone = [];
const resident = {};
for (const hook of hooks) {
  const engine = await engineWith([hook]);
  const call = dispatching(engine, edit);
  for (let warm = alone.push(engine) === 1 ? 5000 : 20; warm > 0; warm--) await call();
  if (alone.length === 10 || alone.length === 100) resident[alone.length] = await residentMegabytes();
}
await Promise.all(alone.map((engine) => engine.close()));

const engines = [];
const times = [];
for (const count of [1, 10, 100]) {
  const engine = await engineWith(hooks.slice(0, count));
  engines.push({ count, engine, call: dispatching(engine, edit, { runs: count }) });
}
for (const { count, call } of engines) times.push(`${duration((await race({ call })).call.p50)} for ${count}`);
reportFigure("An event for 1, 10 and 100 hooks", times.join("; "));
reportFigure(
  "Memory of the whole process, for each further idle hook",
  `${((resident[100] - resident[10]) / 90).toFixed(2)} MB`,
);

const [{ engine }] = engines;
for (const [label, bytes] of Object.entries({ "1 KB": 1e3, "100 KB": 1e5, "1 MB": 1e6, "10 MB": 1e7 })) {
  const event = { ...writeEvent(code(bytes)), tool_response: {} };
  const { call } = await race({ call: dispatching(engine, event) });
  const [{ memoryBytes }] = (await engine.dispatch(event)).runs;
  reportFigure(`One regex over a Write of ${label}`, `${duration(call.p50)}, in ${(memoryBytes / 1e6).toFixed(1)} MB`);
}
await Promise.all(engines.map((each) => each.engine.close()));
