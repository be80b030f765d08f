// What the jail withheld is told once, by whichever process meets it first.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { safeName } from "../../system/digest.js";
import { attempt, codeOf } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { makeSessionFolder, sessionFolder } from "../../system/session-folder.js";
import type { UserFolders } from "../../system/user-folders.js";

export interface Note {
  /** Notes with the same key are one piece of news. */
  key: string;
  text: string;
  /** It can't have changed a verdict, so one telling does for all sessions. */
  isMinor?: boolean;
}

export const RUN_FREE: string = "`barbless trust` would run it without the jail.";
const MAX_LISTED = 3;
const MAX_SHOWN_LENGTH = 300;

/** The texts of the notes that the user has yet to hear of this hook. */
export function untold(notes: Note[], ownFolder: string, folders: UserFolders, session: string): string[] {
  return notes.flatMap(({ key, text, isMinor }) => {
    const folder = isMinor ? join(ownFolder, "jail-told") : sessionFolder(folders, session);
    const mark = join(folder, safeName(`jail ${ownFolder} ${key}`));
    if (existsSync(mark)) return [];
    attempt(() => (isMinor ? mkdirSync(folder, { recursive: true, mode: 0o700 }) : makeSessionFolder(folder)));
    try {
      writeFileSync(mark, "", { flag: "wx" });
      return text;
    } catch (error) {
      return codeOf(error) === "EEXIST" ? [] : text;
    }
  });
}

export function shown(text: string): string {
  return plainLine(text, MAX_SHOWN_LENGTH);
}

export function listed(names: string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  return names.slice(0, MAX_LISTED).map(shown).join(", ") + more;
}

/** The cure that is a grant. */
export function toGrant(grant: string, value: string[] | true): string {
  const asked = JSON.stringify({ [grant]: value === true ? value : value.slice(0, MAX_LISTED) });
  return `To allow it, give the hook "grants": ${shown(asked)}, and run \`barbless trust --jailed\` again.`;
}
