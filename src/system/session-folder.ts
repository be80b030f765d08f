import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { safeName } from "./digest.js";
import { attempt } from "./errors.js";
import type { UserFolders } from "./user-folders.js";

const MAX_SESSIONS = 500;
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;

/** The format's version is in the path, so a release never reads what another wrote in another form. */
export function sessionFolder({ state }: UserFolders, session: string): string {
  return join(state, "sessions", "v1", safeName(session));
}

/** Each new session clears away those whose end was never announced. */
export function makeSessionFolder(folder: string): void {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) === undefined) return;
  const root = dirname(folder);
  const newestFirst = readdirSync(root)
    .map((name) => join(root, name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const [index, { path, time }] of newestFirst.entries()) {
    if (path !== folder && (index >= MAX_SESSIONS || Date.now() - time > MAX_AGE_MS)) discard(path);
  }
}

/** What can't be removed now goes with a later sweep. */
export function discard(path: string): void {
  if (existsSync(path)) attempt(() => rmSync(path, { recursive: true, force: true }));
}
