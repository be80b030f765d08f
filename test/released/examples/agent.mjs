import { createEngine } from "barbless";

const config = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "wasm", module: "./guard.js" }] }] } };
const engine = await createEngine({ cwd: process.cwd(), config });

for (const command of ["ls", "rm -rf build"]) {
  const { decision, reason = "" } = await engine.dispatch({ kind: "preToolUse", tool: { kind: "shell", command } });
  console.log(`${command}: ${decision}. ${reason}`);
}
await engine.close();
