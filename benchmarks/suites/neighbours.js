// Beside other ways to call into a worker.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createPlugin } from "@extism/extism";
import { built, dispatching, emptyPool, engineWith, wasmHooks } from "../contenders.js";
import { code, editEvent } from "../events.js";
import { extismPlugin, typedComponent } from "../guests/compiled.js";
import { race, reportRatio } from "../measure.js";

const edit = editEvent();
const withDebugger = `${code(190)} debugger;`;

writeFileSync("compiled.wasm", await typedComponent());
const compiled = await engineWith(wasmHooks([resolve("compiled.wasm")]));
const plugin = await createPlugin({ wasm: [{ data: await extismPlugin() }] }, { runInWorker: true, timeoutMs: 5000 });
const extism = (text, expected) => async () => {
  if ((await plugin.call("scan", text)).bytes()[0] !== expected) throw new Error("Extism gave the wrong answer.");
};
await dispatching(compiled, editEvent(4096, withDebugger), { decision: "deny" })();
await extism(withDebugger, 1)();

const guests = await race({ ours: dispatching(compiled, edit), extism: extism(edit.tool_input.new_string, 0) });
reportRatio("Per-edit, AssemblyScript guest", guests.ours, "Extism, in a worker with a timeout", guests.extism);
await Promise.all([compiled.close(), plugin.close()]);

const pool = await emptyPool();
const engine = await engineWith(wasmHooks([built()]));
const trips = await race({ ours: dispatching(engine, edit), piscina: () => pool.run() });
reportRatio("Per-edit, TypeScript guest", trips.ours, "a piscina round trip that does nothing", trips.piscina);
await Promise.all([engine.close(), pool.destroy()]);
