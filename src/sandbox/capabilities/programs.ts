import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { isExecutable } from "../../system/file-kind.js";
import type { Environment } from "../../system/user-folders.js";

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** The folders of `PATH`, without the relative ones, which would point into whichever project is open. */
export function searchPath(env: Environment): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  // To a shell, an empty PATH is the working folder.
  return folders.length > 0 ? folders : SYSTEM_PATH;
}

export function findIn(folders: readonly string[], name: string): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

/** As `findIn`, but passes over the project's programs: it can ship one of any name, and PATH often leads into it. */
export function findOutside(project: string, folders: readonly string[], name: string): string | undefined {
  return folders.map((folder) => findIn([folder], name)).find((found) => found && !isOf(project, found));
}

/** Whether a path that exists lies in the project, or leads there. */
export function isOf(project: string, path: string): boolean {
  return isInside(project, path) || isInside(project, realpathSync.native(path));
}
