import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import type { UserFolders } from "../../system/user-folders.js";

export const LOG_VERSION: number = 1;
export const SEGMENT_BYTES: number = 2 * MIB;
export const OLD_SEGMENTS: number = 4;

/** Events have files of their own, so that large ones don't push the runs out. */
export type Journal = "runs" | "events";

/** Appends lines of JSON. Processes need no lock: each call is one write to the end of the file. */
export function append(folders: UserFolders, journal: Journal, lines: readonly string[]): void {
  const folder = logFolder(folders);
  const current = join(folder, `${journal}.jsonl`);
  // The first line break ends a line that a crash or a full disk cut short.
  const bytes = Buffer.from(`\n${lines.join("\n")}\n`);
  const size = statSync(current, { throwIfNoEntry: false })?.size;
  if (size === undefined) mkdirSync(folder, { recursive: true, mode: 0o700 });
  else if (size + bytes.length > SEGMENT_BYTES) retire(folder, journal);
  appendFileSync(current, bytes, { mode: 0o600 });
}

/** A journal's files, oldest first. The last may not exist. */
export function segmentsOf(folders: UserFolders, journal: Journal): string[] {
  const folder = logFolder(folders);
  return existsSync(folder) ? [...oldSegments(folder, journal), join(folder, `${journal}.jsonl`)] : [];
}

export function logFolder({ state }: UserFolders): string {
  return join(state, "log");
}

let retired = 0;

/** Each name is new, so two processes that retire a file at once overwrite nothing. */
function retire(folder: string, journal: Journal): void {
  const name = `${journal}-${Date.now()}-${process.pid}-${String(retired++).padStart(6, "0")}.jsonl`;
  try {
    renameSync(join(folder, `${journal}.jsonl`), join(folder, name));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  for (const file of oldSegments(folder, journal).slice(0, -OLD_SEGMENTS)) rmSync(file, { force: true });
}

function oldSegments(folder: string, journal: Journal): string[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(`${journal}-`))
    .sort()
    .map((name) => join(folder, name));
}
