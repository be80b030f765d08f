import { existsSync, lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../../system/errors.js";
import { isUndecodable } from "../../system/project.js";

/** Why a config that someone has put there can't be found, and the path that is at fault. */
export function obstacleTo(path: string): { at: string; message: string } | undefined {
  if (isUndecodable(path)) {
    return { at: path, message: "A name in its path is not UTF-8, so it can't be opened. Rename that folder or file." };
  }
  for (let at = path; at !== dirname(at); at = dirname(at)) {
    const stats = entryAt(at);
    if (!stats) continue;
    if (stats.isSymbolicLink() && !existsSync(at)) {
      return { at, message: "It is a link that leads nowhere. Mend the link, or remove it." };
    }
    // An agent's sandbox may leave an empty file in the place of a folder that it protects.
    const isFile = at !== path && stats.isFile() && stats.size > 0;
    return isFile ? { at, message: FILE_FOR_FOLDER } : undefined;
  }
  return undefined;
}

export const FILE_FOR_FOLDER: string =
  "It is a file where a folder belongs. Make the folder, and move the file into it.";

export function isAbsent(path: string): boolean {
  return attempt(() => !lstatSync(path, { throwIfNoEntry: false })) === true && !isUndecodable(path);
}

function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}
