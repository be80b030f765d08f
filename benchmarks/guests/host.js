// An agent's process. Each message has it spawn `true` a few times, and it answers with the times.
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { time } from "../measure.js";

const [module, bytes] = process.argv.slice(2);
if (module) {
  const { dispatching, engineWith } = await import("../contenders.js");
  const { code, editEvent, writeEvent } = await import("../events.js");
  const engine = await engineWith([{ type: "wasm", module, timeout: 60 }]);
  const call = dispatching(engine, { ...writeEvent(code(Number(bytes))), tool_response: {} });
  for (let round = 0; round < 3; round++) await Promise.all([call(), call()]);
  // A session's further events, after which the engine has rehearsed in full.
  const small = dispatching(engine, editEvent());
  for (let round = 0; round < 8; round++) await sleep(1000).then(small);
  // About as long as a model takes to answer.
  await sleep(2000);
}

process.on("message", async () => {
  const samples = [];
  while (samples.length < 20) samples.push(await time(spawnTrue));
  process.send(samples);
});
process.send(process.memoryUsage.rss());

function spawnTrue() {
  if (spawnSync("true").status !== 0) throw new Error("`true` failed.");
}
