// `barbless dispatch` with no server.
import { mkdtempSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { built, CLI, saveJson, spawning, wasmHooks } from "../contenders.js";
import { editEvent, shellEvent } from "../events.js";
import { race, reportFigure, reportRatio, summarize, time } from "../measure.js";
import { duration } from "../report.js";

const guard = built();
const folder = mkdtempSync(resolve("start-up-"));
const project = mkdtempSync(resolve("project-"));
saveJson(`${folder}/barbless/hooks.json`, {
  hooks: { PostToolUse: [{ matcher: "Edit|Write", hooks: wasmHooks([guard]) }] },
});
const dispatch = (event, env = {}) =>
  spawning([process.execPath, CLI, "dispatch"], event, {
    cwd: project,
    env: { ...process.env, XDG_CONFIG_HOME: folder, ...env },
  });

const { one, none, node } = await race({
  one: dispatch(editEvent()),
  none: dispatch(shellEvent("ls")),
  node: spawning([process.execPath, "-e", "0"], {}),
});
reportRatio("`barbless dispatch`, one Wasm hook", one, "`node -e 0`", node);
reportRatio("`barbless dispatch`, none matching", none, "`node -e 0`", node);

async function firstLoads(event) {
  const times = [];
  for (let run = 0; run < 5; run++) {
    times.push(await time(dispatch(event, { XDG_CACHE_HOME: mkdtempSync(`${folder}/cache-`) })));
  }
  return summarize(times);
}
const megabytes = (statSync(guard).size / 1e6).toFixed(2);
reportFigure(`First load of a ${megabytes} MB component, cache empty`, duration((await firstLoads(editEvent())).p50));

saveJson(`${folder}/barbless/hooks.json`, { hooks: { PreToolUse: [{ hooks: wasmHooks(["barbless:shell-guard"]) }] } });
reportRatio("`barbless dispatch`, shell-guard, cache empty", await firstLoads(shellEvent("ls")), "`node -e 0`", node);
