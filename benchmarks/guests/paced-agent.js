// An agent's process, which is new, so that V8 has seen as few calls as in a real session. It times one call a message.
import { setTimeout as sleep } from "node:timers/promises";
import { built, dispatching, emptyPool, engineWith, wasmHooks } from "../contenders.js";
import { editEvent, sessionEvents } from "../events.js";
import { PAUSE_MS, time } from "../measure.js";

const work = process.argv[2];
let calls;
if (work === "piscina") {
  const pool = await emptyPool();
  calls = [() => pool.run()];
} else {
  const engine = await engineWith(wasmHooks([built()]), { rehearse: work !== "unrehearsed" });
  calls = (work === "session" ? sessionEvents() : [editEvent()]).map((event) => dispatching(engine, event));
}

let count = 0;
process.on("disconnect", () => process.exit());
process.on("message", async () => {
  await sleep(PAUSE_MS);
  const ms = await time(calls[count++ % calls.length]);
  const { user, system } = process.cpuUsage();
  process.send({ ms, cpuMs: (user + system) / 1000, resident: process.memoryUsage.rss() });
});
process.send("ready");
