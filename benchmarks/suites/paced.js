// An embedded engine at an agent's pace. The process is new, so V8 has seen as few calls as in a real session.
import { built, dispatching, emptyPool, engineWith, nodeScript, wasmHooks } from "../contenders.js";
import { editEvent } from "../events.js";
import { pace, reportRatio } from "../measure.js";

const WORK = "Per-edit hook in a new engine, at an agent's pace";

const edit = editEvent();
const engine = await engineWith(wasmHooks([built()]));
const pool = await emptyPool();
const { ours, piscina, node } = await pace({
  ours: dispatching(engine, edit),
  piscina: () => pool.run(),
  node: nodeScript(edit),
});
reportRatio(WORK, ours, "a spawned Node script", node, { charted: true });
reportRatio(WORK, ours, "a piscina round trip that does nothing", piscina);
await Promise.all([engine.close(), pool.destroy()]);
