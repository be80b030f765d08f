// Builds guard.ts, and has it judge events that Claude Code and Grok really sent. It touches none of your files.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createEngine } from "barbless";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const recorded = (name) => JSON.parse(readFileSync(here(`../test/fixtures/payloads/${name}.json`), "utf8"));

const claudeShell = (command) => ({ ...recorded("claude-code/PreToolUse-Bash"), tool_input: { command } });
const grokShell = (command) => ({
  ...recorded("grok/PreToolUse-run_terminal_command"),
  toolInput: { command },
  tool_input: { command },
});
function claudeEdit(text) {
  const event = recorded("claude-code/PostToolUse-Edit");
  return { ...event, tool_input: { ...event.tool_input, new_string: text } };
}

const home = mkdtempSync(join(tmpdir(), "barbless-demo-"));
const env = { PATH: process.env.PATH, HOME: home };
const module = join(home, "guard.wasm");
execFileSync(process.execPath, [here("../dist/cli.cjs"), "build", here("guard.ts"), "-o", module], {
  env,
  stdio: "inherit",
});

const groups = [{ hooks: [{ type: "wasm", module }] }];
const config = { hooks: { PreToolUse: groups, PostToolUse: groups } };
const engine = await createEngine({ cwd: home, env, config, onProgress: console.log });
await engine.dispatch(claudeShell("true"));

console.log("\nEach time is the median of 1,000 calls to engine.dispatch.\n");
for (const [label, event] of [
  ["Claude Code runs   rm -rf build", claudeShell("rm -rf build")],
  ["Claude Code runs   ls", claudeShell("ls")],
  ["Grok runs          rm -rf build", grokShell("rm -rf build")],
  ["Grok runs          ls", grokShell("ls")],
  ["Claude Code wrote  debugger;", claudeEdit("debugger;")],
  ["Claude Code wrote  return 1;", claudeEdit("return 1;")],
]) {
  const times = [];
  for (let call = 0; call < 1000; call++) {
    const start = performance.now();
    await engine.dispatch(event);
    times.push(performance.now() - start);
  }
  const median = `${Math.round(1000 * times.sort((a, b) => a - b)[500])} µs`;
  const { decision, reason = "", messages } = await engine.dispatch(event);
  console.log(label.padEnd(33), decision, median.padStart(8), "", reason, ...messages);
}

await engine.close();
rmSync(home, { recursive: true });
