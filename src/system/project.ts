import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** The real path of the project: the named folder, else the git root around `cwd`, else `cwd`. Never home or `/`. */
export function findProject(cwd: string, home: string, named?: string): string | undefined {
  const isProject = (folder: string): boolean => folder !== dirname(folder) && folder !== realPath(home);
  const start = realPath(named ?? cwd);
  if (named === undefined) {
    for (let folder = start; isProject(folder); folder = dirname(folder)) {
      if (existsSync(join(folder, ".git"))) return folder;
    }
  }
  return isProject(start) ? start : undefined;
}

/** A path that is not there stays as it is. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}
