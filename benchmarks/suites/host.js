// What an engine costs the spawns of the process that embeds it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { built, repoFile } from "../contenders.js";
import { reportFigure, reportRatio, summarize } from "../measure.js";

const hosts = [];
for (const args of [[], [built(), 1e3], [built(), 1e7]]) {
  // Each has an empty cache, so that what a first compilation leaves behind counts too.
  const env = { ...process.env, XDG_CACHE_HOME: resolve(`host-cache-${hosts.length}`) };
  const child = fork(repoFile("benchmarks/guests/host.js"), args, { env });
  child.on("exit", (code) => code === 0 || process.exit(1));
  const [resident] = await once(child, "message");
  hosts.push({ child, resident, samples: [] });
}
for (let round = 0; round < 30; round++) {
  for (const { child, samples } of hosts) {
    child.send("spawn");
    samples.push(...(await once(child, "message"))[0]);
  }
}
for (const { child } of hosts) child.disconnect();

const [bare, small, large] = hosts.map(({ samples }) => summarize(samples));
reportRatio("The host's spawn of `true`, after events of 1 KB", small, "the same with no engine", bare);
reportRatio("The host's spawn of `true`, after six events of 10 MB", large, "the same with no engine", bare);
const [none, afterSmall, afterLarge] = hosts.map(({ resident }) => `${Math.round(resident / 1e6)} MB`);
reportFigure("Memory of those hosts", `${afterSmall} and ${afterLarge}, against ${none}`);
