// Jailed hooks that change the same file take turns, across processes, so that each sees the other's change. A turn
// only spares them a merge, so one that can't be had in time is done without.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { safeName } from "../../system/digest.js";
import { attempt, codeOf } from "../../system/errors.js";
import { lock } from "../../system/lock.js";
import { readStored } from "../../system/read-file.js";
import { replaceFile } from "../../system/replace-file.js";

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
  if (names.length > 0) attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  // In one order, so that no two wait for each other.
  for (const name of [...names].sort()) {
    for (;;) {
      const start = performance.now();
      const got = await lock(join(folder, safeName(name)), LOCK).catch(codeOf);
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

/** What a hook did on its earlier runs. */
const Habit = z.object({
  /** Whether it has ever changed a file that the agent edited. Absent until it has run on an edit. */
  edits: z.optional(z.boolean()),
  /** The files of the layer that it rewrote last. */
  files: z.array(z.string()),
});
const MAX_HABIT_FILES = 8;

/** The names on which a hook takes turns. One that has run before and only read neither waits nor keeps others waiting. */
export function turnsFor(ownFolder: string, edited: string[]): string[] {
  const habit = habitOf(ownFolder);
  const layered = habit?.files.length === 0 ? [] : [ownFolder, ...(habit?.files ?? [])];
  return [...new Set([...(habit?.edits === false ? [] : edited), ...layered])];
}

export function noteHabit(ownFolder: string, hasEdited: boolean | undefined, rewritten: string[]): void {
  const before = habitOf(ownFolder);
  const files = rewritten.length > 0 ? rewritten.slice(0, MAX_HABIT_FILES) : (before?.files ?? []);
  const text = JSON.stringify({ edits: before?.edits || (hasEdited ?? before?.edits), files });
  if (text === JSON.stringify(before)) return;
  attempt(() => replaceFile(join(ownFolder, "jail-habit"), text, { private: true, durable: false }));
}

function habitOf(ownFolder: string): z.output<typeof Habit> | undefined {
  return readStored(join(ownFolder, "jail-habit"), Habit);
}
