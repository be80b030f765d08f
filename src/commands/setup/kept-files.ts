import { existsSync, mkdirSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../system/errors.js";
import { unwritable } from "../../system/save-file.js";
import { discard, makeSessionFolder, safeName } from "../../system/session-folder.js";
import type { UserFolders } from "../../system/user-folders.js";

/**
 * Puts files for an agent in a private folder that is named by their content, so that a running session's never
 * change. A session may outlive its launcher, so the folder stays until it has long been unused.
 */
export function storeKeptFiles(files: Readonly<Record<string, string>>, { state }: UserFolders): string {
  const folder = join(state, "launches", safeName(JSON.stringify(files)));
  if (existsSync(folder)) {
    attempt(() => utimesSync(folder, new Date(), new Date()));
    return folder;
  }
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
  return folder;
}
