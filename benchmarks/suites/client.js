// The command that `barbless install` gives an agent, with the resident server behind it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { built, CLI, configOf, GUARD_SCRIPT, saveJson, spawning, wasmHooks } from "../contenders.js";
import { editEvent, shellEvent } from "../events.js";
import { race, reportRatio } from "../measure.js";

const edit = editEvent();
const users = [];

/** A user with some hooks, who has installed Barbless in Claude Code. */
function clientWith(count) {
  const home = mkdtempSync(resolve("user-"));
  const cwd = `${home}/project`;
  const env = { ...process.env, HOME: home, XDG_CACHE_HOME: resolve(".cache"), CLAUDE_PROJECT_DIR: cwd };
  const options = { cwd, env };
  users.push(options);
  mkdirSync(options.cwd);
  saveJson(`${home}/.config/barbless/hooks.json`, configOf(wasmHooks(Array(count).fill(built()))));
  execFileSync(process.execPath, [CLI, "install", "claude"], options);
  const { command } = JSON.parse(readFileSync(`${home}/.claude/settings.json`, "utf8")).hooks.PostToolUse[0].hooks[0];
  const denial = spawnSync("sh", ["-c", command], { ...options, input: JSON.stringify(shellEvent("rm -rf build")) });
  if (!denial.output.join("").includes("Use the trash")) throw new Error(`The client did not deny: ${denial.output}`);
  return spawning(["sh", "-c", command], edit, 0, options);
}

try {
  // An agent runs both through a shell.
  const { one, ten, node } = await race({
    one: clientWith(1),
    ten: clientWith(10),
    node: spawning(["sh", "-c", 'exec "$0" "$1"', process.execPath, GUARD_SCRIPT], edit),
  });
  reportRatio("The installed client, one Wasm hook", one, "a spawned Node script", node, { charted: true });
  reportRatio("The installed client, ten Wasm hooks", ten, "the same with one", one);

  const client = clientWith(1);
  const crowd = (size) => () => Promise.all(Array.from({ length: size }, client));
  const { few, many } = await race({ few: crowd(10), many: crowd(100) });
  reportRatio("100 installed clients at once", many, "10 at once", few);
} finally {
  for (const options of users) execFileSync(process.execPath, [CLI, "stop"], options);
}
