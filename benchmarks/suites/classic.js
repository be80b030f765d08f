// What the dispatcher adds to a classic hook, and what a Node script gains as Wasm.
import {
  built,
  configOf,
  dispatching,
  engineWith,
  GUARD_SCRIPT,
  nodeScript,
  spawning,
  wasmHooks,
} from "../contenders.js";
import { editEvent, shellEvent } from "../events.js";
import { race, reportRatio } from "../measure.js";

const shell = shellEvent("ls -la");

const command = await engineWith([{ type: "command", command: "cat > /dev/null" }]);
const spawns = await race({
  ours: dispatching(command, shell),
  bare: spawning(["sh", "-c", "cat > /dev/null"], shell),
});
reportRatio("A command hook", spawns.ours, "a bare spawn", spawns.bare);

const groups = Array.from({ length: 200 }, (_, n) => ({
  matcher: [`Tool${n}`, `Tool${n}|Other${n}`, `mcp__server${n}__.*`][n % 3],
  hooks: [{ type: "command", command: `echo ${n}` }],
}));
const unmatched = await engineWith({ hooks: { PostToolUse: groups } });
const wasm = await engineWith(wasmHooks([built()]));
const edit = editEvent();
const selects = await race({ ours: dispatching(unmatched, edit, { runs: 0 }), wasm: dispatching(wasm, edit) });
reportRatio("An event that matches none of 200 hooks", selects.ours, "one Wasm call", selects.wasm);

const moved = await engineWith({
  ...configOf([{ type: "command", command: `node "${GUARD_SCRIPT}"` }]),
  nodeScriptsAsWasm: true,
});
await dispatching(moved, shellEvent("rm -rf build"), { decision: "deny" })();
const scripts = await race({ ours: dispatching(moved, shell), node: nodeScript(shell) });
reportRatio("An unchanged Node script, run as Wasm", scripts.ours, "the same, spawned", scripts.node, {
  charted: true,
});

await Promise.all([command, unmatched, wasm, moved].map((engine) => engine.close()));
