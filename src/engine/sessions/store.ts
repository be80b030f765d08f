import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { safeName } from "../../system/digest.js";
import { attempt, causeOf } from "../../system/errors.js";
import { discard, makeSessionFolder, sessionFolder } from "../../system/session-folder.js";
import type { UserFolders } from "../../system/user-folders.js";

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
      if (this.#unsaved.has(path)) this.#unsaved.set(path, this.#unsaved.get(path) + text);
      else {
        makeSessionFolder(dirname(path));
        appendFileSync(path, text, { mode: 0o600 });
      }
      return undefined;
    } catch (error) {
      if (this.#unsaved.size >= MAX_UNSAVED) this.#unsaved.clear();
      this.#unsaved.set(path, (readIfPresent(path) ?? "") + text);
      return `Barbless: ${this.#folders.state} can't be written (${causeOf(error)}), so skills' hooks, "once" and the cap on Stop loops are forgotten when this process ends. Free some space, or check its permissions.`;
    }
  }

  forget(session: string, fact: string): void {
    const path = this.#path(session, fact);
    this.#unsaved.delete(path);
    discard(path);
  }

  end(session: string): void {
    const folder = sessionFolder(this.#folders, session);
    for (const path of this.#unsaved.keys()) if (dirname(path) === folder) this.#unsaved.delete(path);
    discard(folder);
  }

  #path(session: string, fact: string): string {
    return join(sessionFolder(this.#folders, session), safeName(fact));
  }
}

/** Most facts are absent, and asking first costs no exception. */
function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? attempt(() => readFileSync(path, "utf8")) : undefined;
}
