// Jailed hooks that change the same file take turns, across processes, so that each sees the other's change. A turn
// only spares them a merge, so one that can't be had in time is done without.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../system/digest.js";
import { attempt, codeOf } from "../../system/errors.js";
import { lock } from "../../system/lock.js";

/** How much longer a hook will wait for others. All its runs on one event share it. */
export interface WaitAllowance {
  leftMs: number;
}

const POLL_MS = 20;
/** After `stale`, the lock of a process that was killed is taken over. */
const LOCK = { realpath: false, stale: 2_000, onCompromised: () => {} };

/** Acts with a lock in `folder` on each name, or on as many as it got before `wait` ran out. */
export async function inTurn<Result>(
  folder: string,
  names: readonly string[],
  { wait, signal }: { wait: WaitAllowance; signal?: AbortSignal },
  act: () => Promise<Result>,
): Promise<Result> {
  const releases: (() => Promise<void>)[] = [];
  attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  // In one order, so that no two wait for each other.
  for (const name of [...names].sort()) {
    for (;;) {
      const start = performance.now();
      const got = await lock(join(folder, sha256(name).slice(0, 32)), LOCK).catch(codeOf);
      if (typeof got === "function") releases.push(got);
      if (got !== "ELOCKED" || wait.leftMs <= 0 || signal?.aborted) break;
      await sleep(POLL_MS);
      wait.leftMs -= performance.now() - start;
    }
  }
  try {
    return await act();
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
  }
}

/** Whether the hook has run before and never changed a file. Such a hook neither waits nor keeps others waiting. */
export function onlyReads(writesFile: string): boolean {
  return notedIn(writesFile) === "reads";
}

export function noteWrites(writesFile: string, hasWritten: boolean): void {
  const known = notedIn(writesFile);
  if (known === "writes" || (known === "reads" && !hasWritten)) return;
  attempt(() => writeFileSync(writesFile, hasWritten ? "writes" : "reads"));
}

function notedIn(file: string): string | undefined {
  return attempt(() => readFileSync(file, "utf8"));
}
