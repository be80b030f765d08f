import { existsSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../system/errors.js";
import { unwritable } from "../../system/save-file.js";
import { discard, makeSessionFolder } from "../../system/session-folder.js";
import type { UserFolders } from "../../system/user-folders.js";

const CONTENT = "content.json";

/**
 * Puts files for an agent in a private folder that only the same content shares, so that a running session's never
 * change. A session may outlive its launcher, so the folder stays until it has long been unused.
 */
export function storeKeptFiles(files: Readonly<Record<string, string>>, { state }: UserFolders): string {
  const content = JSON.stringify(files);
  // Comparing is quicker than loading a hash function.
  for (let index = 0; ; index++) {
    const folder = join(state, "launches", `${content.length}-${index}`);
    if (!existsSync(folder)) make(folder, { ...files, [CONTENT]: content });
    if (attempt(() => readFileSync(join(folder, CONTENT), "utf8")) !== content) continue;
    attempt(() => utimesSync(folder, new Date(), new Date()));
    return folder;
  }
}

function make(folder: string, files: Readonly<Record<string, string>>): void {
  const draft = `${folder}.${process.pid}.draft`;
  try {
    makeSessionFolder(draft);
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), text);
    }
    renameSync(draft, folder);
  } catch (error) {
    discard(draft);
    // Another launcher may have been quicker.
    if (!existsSync(folder)) throw unwritable(folder, error);
  }
}
