import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../system/digest.js";
import { codeOf, messageOf } from "../../system/errors.js";
import type { UserFolders } from "../../system/user-folders.js";

const MAX_SESSIONS = 500;
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_UNSAVED = 10_000;

/**
 * Small facts about sessions, shared by all of a user's processes. Each is a file that is only created, appended to or
 * removed, so no lock is needed and no crash leaves one half-written.
 */
export class SessionStore {
  readonly #folders: UserFolders;
  /** Facts that the disk refused. They last as long as this process. */
  readonly #unsaved = new Map<string, string>();

  constructor(folders: UserFolders) {
    this.#folders = folders;
  }

  read(session: string, fact: string): string | undefined {
    const path = this.#path(session, fact);
    return this.#unsaved.get(path) ?? readIfPresent(path);
  }

  /** Returns a message for the user if the fact could not be saved. */
  append(session: string, fact: string, text: string = ""): string | undefined {
    const path = this.#path(session, fact);
    try {
      if (!this.#unsaved.has(path)) {
        makeSessionFolder(dirname(path));
        appendFileSync(path, text, { mode: 0o600 });
        return undefined;
      }
      this.#unsaved.set(path, this.#unsaved.get(path) + text);
      return undefined;
    } catch (error) {
      if (this.#unsaved.size >= MAX_UNSAVED) this.#unsaved.clear();
      this.#unsaved.set(path, (readIfPresent(path) ?? "") + text);
      return `Barbless: ${this.#folders.state} can't be written (${codeOf(error) ?? messageOf(error)}), so skills' hooks, "once" and the cap on Stop loops are forgotten when this process ends. Free some space, or check its permissions.`;
    }
  }

  forget(session: string, fact: string): void {
    const path = this.#path(session, fact);
    this.#unsaved.delete(path);
    remove(path);
  }

  end(session: string): void {
    const folder = sessionFolder(this.#folders, session);
    for (const path of this.#unsaved.keys()) if (dirname(path) === folder) this.#unsaved.delete(path);
    remove(folder);
  }

  #path(session: string, fact: string): string {
    return join(sessionFolder(this.#folders, session), digest(fact));
  }
}

/** The format's version is in the path, so a release never reads what another wrote in another form. */
export function sessionFolder({ state }: UserFolders, session: string): string {
  return join(state, "sessions", "v1", digest(session));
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
    if (path !== folder && (index >= MAX_SESSIONS || Date.now() - time > MAX_AGE_MS)) remove(path);
  }
}

/** Whether there is something at `path`. Unlike a failed open, this costs no exception. */
export function isPresent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

export function remove(path: string): void {
  try {
    if (isPresent(path)) rmSync(path, { recursive: true, force: true });
  } catch {
    // What can't be removed now goes with a later sweep.
  }
}

function readIfPresent(path: string): string | undefined {
  try {
    return isPresent(path) ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

/** Ids and names come from outside, and must not choose a path. */
function digest(name: string): string {
  return sha256(name).slice(0, 32);
}
