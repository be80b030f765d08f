import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceFile } from "../../src/system/replace-file.js";
import { SEED } from "../support/fuzz.js";
import { buildGuest } from "../support/guests.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { watchWorkers } from "../support/workers.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

const DISPATCHES = Number(process.env.BARBLESS_SOAK_DISPATCHES ?? 10_000);
const CALLERS = 64;
const STAGES = 20;
const STATUS = { loop: "limit", trap: "failed", memoryBomb: "limit" };

test(`${DISPATCHES} dispatches, with misbehaving hooks, killed workers and edits`, { timeout: 3_600_000 }, async () => {
  const echo = await buildGuest(`import { defineHook, deny } from "barbless/guest";
    export default defineHook({ preToolUse: ({ tool, config }) => deny(tool.command + " @" + config.edition) });`);
  const misbehaving = [];
  for (const name of Object.keys(STATUS)) {
    const limits = { fuel: 2_000_000, memoryMb: 16 };
    misbehaving.push(wasm(await typedGuest(name, BODIES[name]), { if: `Bash(${name} *)`, limits, timeout: 60 }));
  }

  const world = makeWorld();
  const workers = watchWorkers();
  let edition = 0;
  const edit = () => {
    const guard = wasm(echo, { config: { edition: ++edition }, timeout: 60 });
    const config = JSON.stringify(hooksOn("PreToolUse", [...misbehaving, guard]));
    replaceFile(`${world.home}/.config/barbless/hooks.json`, config);
  };
  edit();
  const engine = await world.engine({ rehearse: true });

  const dice = fc.sample(fc.noBias(fc.nat(299)), { seed: SEED, numRuns: 9_973 });
  const template = shellEvent("");
  const wrong = [];
  const usage = [];
  let [sent, answered, misbehaved, newestSeen] = [0, 0, 0, 0];

  async function caller(id: number) {
    while (sent < DISPATCHES) {
      const serial = ++sent;
      const program = Object.keys(STATUS)[dice[serial % dice.length]] ?? "echo";
      const command = `${program} ${id} ${serial}`;
      const oldestRight = newestSeen;
      const underWay = engine.dispatch({ ...template, session_id: `s${serial >> 8}`, tool_input: { command } });
      if (serial % (DISPATCHES / STAGES) === 0) {
        usage.push({
          megabytes: Math.round(process.memoryUsage.rss() / 1e6),
          descriptors: readdirSync("/dev/fd").length,
        });
        if (usage.length % 2 === 0) edit();
        else void workers.killAll();
      }
      const outcome = await underWay;
      answered++;

      const [echoed, used] = (outcome.reason ?? "").split(" @");
      const statuses = program === "echo" ? ["ok"] : [STATUS[program], "ok"];
      const isRight =
        echoed === command &&
        Number(used) >= oldestRight &&
        String(outcome.runs.map(({ status }) => status)) === String(statuses) &&
        outcome.messages.length === statuses.length - 1;
      if (!isRight && wrong.length < 5) wrong.push({ command, outcome });
      newestSeen = Math.max(newestSeen, Number(used) || 0);
      misbehaved += statuses.length - 1;
    }
  }
  await Promise.all(Array.from({ length: CALLERS }, (_, id) => caller(id)));

  expect(wrong).toEqual([]);
  expect(answered).toBe(DISPATCHES);
  expect(misbehaved).toBeGreaterThan(DISPATCHES / 200);
  expect(newestSeen).toBeGreaterThan(STAGES / 4);
  expect(workers.ended()).toBeGreaterThan(STAGES / 4);

  const peak = (key: string, from: number, to: number) => Math.max(...usage.slice(from, to).map((each) => each[key]));
  const [half, end] = [STAGES / 2, STAGES];
  console.log(`${misbehaved} misbehaved, ${workers.ended()} workers were killed, ${edition - 1} edits.`);
  for (const key of ["megabytes", "descriptors"]) console.log(`${key}: ${usage.map((each) => each[key]).join(" ")}`);
  expect(peak("descriptors", half, end)).toBeLessThanOrEqual(peak("descriptors", 0, half) + 16);
  expect(peak("megabytes", half, end)).toBeLessThan(peak("megabytes", 0, half) * 1.5);
});
