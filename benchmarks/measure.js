import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const ROUNDS = 10;
const WARM_UP_ROUNDS = 3;
const TURN_MS = 250;
const PACED_ROUNDS = 40;
export const PAUSE_MS = 400;

/**
 * Times some contenders in alternating turns, so that a change in the machine's speed falls on all alike. Each is an
 * async function that checks its own result. The answer has p50 and p99 in milliseconds, under the same keys.
 */
export async function race(contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((key) => [key, []]));
  for (const work of Object.values(contenders)) await work();
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [key, work] of Object.entries(contenders)) {
      for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
        const ms = await time(work);
        if (round >= 0) samples[key].push(ms);
      }
    }
  }
  return summarizeEach(samples);
}

/** As `race`, with one call to a turn. Each contender pauses first, as an agent does, and the processor's caches go cold. */
export async function pace(contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((key) => [key, []]));
  for (const work of Object.values(contenders)) await work();
  for (let round = 0; round < PACED_ROUNDS; round++) {
    for (const [key, work] of Object.entries(contenders)) samples[key].push(await time(work));
  }
  return summarizeEach(samples);
}

export const afterPause = (work) => () => sleep(PAUSE_MS).then(() => time(work));

/** Work that is timed in another process gives its own time. */
export async function time(work) {
  const start = performance.now();
  const own = await work();
  return typeof own === "number" ? own : performance.now() - start;
}

function summarizeEach(samples) {
  return Object.fromEntries(Object.entries(samples).map(([key, each]) => [key, summarize(each)]));
}

export function summarize(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { p50: at(0.5), p99: at(0.99) };
}

/** A row that is `charted` also gets a pair of bars in docs/performance.svg. */
export function reportRatio(work, ours, beside, baseline, { charted } = {}) {
  writeSync(3, `${JSON.stringify({ work, ours, beside, baseline, charted })}\n`);
}

export function reportFigure(work, figure) {
  writeSync(3, `${JSON.stringify({ work, figure })}\n`);
}
