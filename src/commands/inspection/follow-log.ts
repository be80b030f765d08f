import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { segmentsOf } from "../../engine/log/journal.js";
import { callsIn, type LogFilter, type LoggedRun, runsOf } from "../../engine/log/reader.js";
import { attempt } from "../../system/errors.js";
import type { UserFolders } from "../../system/user-folders.js";

const POLL_MS = 250;

/** The runs that the log holds, and then each batch of new ones, without end. */
export async function* followLog(folders: UserFolders, filter: LogFilter): AsyncGenerator<LoggedRun[]> {
  // By the file's identity, since a full file is renamed.
  let offsets = new Map<string, number>();
  for (; ; await setTimeout(POLL_MS)) {
    const seen = new Map<string, number>();
    const files = segmentsOf(folders, "runs");
    const calls = files.flatMap((file) => {
      const descriptor = attempt(() => openSync(file, "r"));
      if (descriptor === undefined) return [];
      try {
        const { ino, birthtimeMs, size } = fstatSync(descriptor);
        const identity = `${ino} ${birthtimeMs}`;
        const known = offsets.get(identity) ?? 0;
        const from = known > size ? 0 : known;
        const bytes = Buffer.alloc(size - from);
        const end = bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from)).lastIndexOf("\n") + 1;
        seen.set(identity, from + end);
        return callsIn(bytes.toString("utf8", 0, end), file, filter);
      } finally {
        closeSync(descriptor);
      }
    });
    // A file that was renamed meanwhile has been missed, and must not count as new next time.
    const isSettled = segmentsOf(folders, "runs").join() === files.join();
    offsets = isSettled ? seen : new Map([...offsets, ...seen]);
    yield calls.sort((a, b) => a.time - b.time).flatMap(runsOf);
  }
}
