// The command that `barbless install` gives an agent, with the resident server behind it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { built, CLI, configOf, GUARD_SCRIPT, saveJson, spawning, wasmHooks } from "../contenders.js";
import { editEvent, shellEvent } from "../events.js";
import { afterPause, pace, race, reportFigure, reportRatio } from "../measure.js";

const GUARDS = ["shell-guard", "secret-scan", "protected-files", "git-policy"];
const WITH_GUARDS = "The installed client with four guards, at an agent's pace";
const users = [];

/** A user who has installed Barbless in Claude Code. `addHooks` gives them hooks, which must deny `rm -rf /`. */
function userWith(addHooks) {
  const home = mkdtempSync(resolve("user-"));
  const cwd = `${home}/project`;
  const env = { ...process.env, HOME: home, XDG_CACHE_HOME: resolve(".cache"), CLAUDE_PROJECT_DIR: cwd };
  const barbless = (...args) => execFileSync(process.execPath, [CLI, ...args], { cwd, env, encoding: "utf8" });
  mkdirSync(cwd);
  users.push(barbless);
  addHooks({ home, barbless });
  barbless("install", "claude");
  const { command } = JSON.parse(readFileSync(`${home}/.claude/settings.json`, "utf8")).hooks.PostToolUse[0].hooks[0];
  const denial = spawnSync("sh", ["-c", command], { cwd, env, input: JSON.stringify(shellEvent("rm -rf /")) });
  if (!denial.output.join("").includes("deny")) throw new Error(`The client did not deny: ${denial.output}`);
  return { barbless, client: (event, options) => spawning(["sh", "-c", command], event, { cwd, env, ...options }) };
}

const userWithHooks = (count) =>
  userWith(({ home }) =>
    saveJson(`${home}/.config/barbless/hooks.json`, configOf(wasmHooks(Array(count).fill(built())))),
  );

/** An agent runs every hook through a shell. */
const throughShell = (command, event) => spawning(["sh", "-c", 'exec "$@"', "-", ...command], event);

try {
  const guarded = userWith(({ barbless }) => GUARDS.map((name) => barbless("add", name, "--yes")));
  const shell = shellEvent("npm test -- src/app.test.ts && git status --short");
  const paced = await pace({
    ours: afterPause(guarded.client(shell)),
    bare: afterPause(spawning(["/usr/bin/true"], shell)),
    native: afterPause(throughShell(["/usr/bin/true"], shell)),
    bash: afterPause(throughShell(["/bin/bash", "-pc", ""], shell)),
    node: afterPause(throughShell([process.execPath, GUARD_SCRIPT], shell)),
  });
  reportRatio(WITH_GUARDS, paced.ours, "one spawned Node script", paced.node, { charted: true });
  reportRatio(WITH_GUARDS, paced.ours, "spawning `true`", paced.bare);
  reportRatio(WITH_GUARDS, paced.ours, "`true` through a shell, as agents run hooks", paced.native);
  reportRatio("A bash that does nothing, run in that way", paced.bash, "spawning `true`", paced.bare);
  const { memoryBytes } = JSON.parse(guarded.barbless("status", "--json"));
  reportFigure("Memory of the server with those guards", `${Math.round(memoryBytes / 1e6)} MB`);

  const edit = editEvent();
  const { client } = userWithHooks(1);
  const { one, ten, node } = await race({
    one: client(edit),
    ten: userWithHooks(10).client(edit),
    node: throughShell([process.execPath, GUARD_SCRIPT], edit),
  });
  reportRatio("The installed client, one Wasm hook, warm", one, "a spawned Node script", node);
  reportRatio("The installed client, ten Wasm hooks, warm", ten, "the same with one", one);

  const { few, many } = await race({ few: client(edit, { together: 10 }), many: client(edit, { together: 100 }) });
  reportRatio("100 installed clients at once", many, "10 at once", few);
} finally {
  for (const barbless of users) barbless("stop");
}
