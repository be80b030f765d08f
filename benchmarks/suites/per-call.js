// A warm `engine.dispatch`, with every limit on, beside the same logic spawned.
import { built, dispatching, engineWith, nodeScript, repoFile, spawning, wasmHooks } from "../contenders.js";
import { code, editEvent, shellEvent, writeEvent } from "../events.js";
import { secretScanScript } from "../guests/secret-scan.js";
import { race, reportRatio } from "../measure.js";

const NODE = "a spawned Node script";
const bashAndJq = (event, path, pattern) =>
  spawning(["bash", repoFile("benchmarks/guests/guard.sh"), path, pattern], event);

const one = await engineWith(wasmHooks([built()]));
const ten = await engineWith(wasmHooks(Array(10).fill(built())));
const secretScan = await engineWith(wasmHooks([built(repoFile("hooks/secret-scan/hook.ts"))]));
const scanScript = [process.execPath, await secretScanScript()];

const [edit, largeEdit, shell, write] = [
  editEvent(),
  editEvent(200_000),
  shellEvent("ls -la"),
  writeEvent(code(4096), "Pre"),
];
const withDebugger = editEvent(4096, `${code(190)} debugger;`);
const withKey = writeEvent(`${code(4000)}\nconst key = "AKIA${"Q7ZP2M4X".repeat(2)}";`, "Pre");
await dispatching(one, withDebugger, { decision: "deny" })();
await nodeScript(withDebugger, { code: 2 })();
await dispatching(secretScan, withKey, { decision: "deny" })();
await spawning(scanScript, withKey, { code: 2 })();

const edits = await race({
  ours: dispatching(one, edit),
  node: nodeScript(edit),
  bash: bashAndJq(edit, ".tool_input.new_string", "\\bdebugger\\b"),
});
reportRatio("Per-edit PostToolUse, 4 KB file", edits.ours, NODE, edits.node, { charted: true });
reportRatio("Per-edit PostToolUse, 4 KB file", edits.ours, "bash and jq", edits.bash);

const large = await race({
  ours: dispatching(one, largeEdit),
  text: dispatching(one, JSON.stringify(largeEdit)),
  node: nodeScript(largeEdit),
});
reportRatio("The same edit in a 200 KB file", large.ours, NODE, large.node, { charted: true });
reportRatio("The same, given as JSON text", large.text, NODE, large.node);

const shells = await race({
  ours: dispatching(one, shell),
  node: nodeScript(shell),
  bash: bashAndJq(shell, ".tool_input.command", "\\brm -rf\\b"),
});
reportRatio("PreToolUse shell guard", shells.ours, NODE, shells.node);
reportRatio("PreToolUse shell guard", shells.ours, "bash and jq", shells.bash);

const writes = await race({ ours: dispatching(secretScan, write), node: spawning(scanScript, write) });
reportRatio("A Write of 4 KB through the shipped secret scan", writes.ours, NODE, writes.node, { charted: true });

const tens = await race({
  ours: dispatching(ten, edit, { runs: 10 }),
  node: nodeScript(edit, { together: 10 }),
});
reportRatio("Ten hooks on the per-edit event", tens.ours, "ten spawned side by side", tens.node, { charted: true });

const text = { ...writeEvent(code(1e6)), tool_response: {} };
await dispatching(one, { ...writeEvent(`${code(1e6)} debugger;`), tool_response: {} }, { decision: "deny" })();
const regexes = await race({ ours: dispatching(one, text), node: nodeScript(text) });
reportRatio("One regex over 1 MB of new text", regexes.ours, NODE, regexes.node);

await Promise.all([one, ten, secretScan].map((engine) => engine.close()));
