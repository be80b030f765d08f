import { createHash } from "node:crypto";

/** `npm run soak` multiplies the runs, and may pick another seed. */
export const SEED = Number(process.env.BARBLESS_FUZZ_SEED ?? 1);
export const runs = (count: number) => count * Number(process.env.BARBLESS_FUZZ_SCALE ?? 1);

/** Options for `fc.assert`. */
export const seeded = (count: number) => ({ seed: SEED, numRuns: runs(count) });

export const seededBytes = (label: string, length: number) =>
  createHash("shake256", { outputLength: length }).update(`${SEED} ${label}`).digest();
