import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { attempt } from "./errors.js";
import { isRepository } from "./git-folders.js";

/** Barbless's folder in a project. */
export const OWN_FOLDER: string = ".barbless";

/**
 * The real path of the project: the named folder, else the git root around `cwd`, else the outermost folder around it
 * in which the user has a `.barbless`, else `cwd`. Never home or `/`.
 */
export function findProject(cwd: string, home: string, named?: string): string | undefined {
  const realHome = realPath(home);
  const isProject = (folder: string): boolean => folder !== dirname(folder) && folder !== realHome;
  const start = realPath(named ?? cwd);
  const around: string[] = [];
  for (let folder = start; named === undefined && isProject(folder); folder = dirname(folder)) around.push(folder);
  const roots = around.filter((folder) => existsSync(join(folder, ".git")) || isUndecodable(join(folder, ".git")));
  if (roots.length === 1) return roots[0];
  if (roots.length > 1) return roots.find((folder) => isRepository(join(folder, ".git"))) ?? roots[0];
  return around.slice(1).findLast(isMarked) ?? (isProject(start) ? start : undefined);
}

/** Anyone may make a folder in a place such as /tmp, and must not widen another's project so. */
function isMarked(folder: string): boolean {
  const own = join(folder, OWN_FOLDER);
  const isMarker = (path: string): unknown => attempt(() => statSync(path).uid === process.getuid?.());
  return (existsSync(own) && Boolean(isMarker(own) && isMarker(folder))) || isUndecodable(own);
}

/** The folders from a project's root down to `start`. */
export function levelsOf(project: string, start: string): string[] {
  const levels: string[] = [];
  for (let folder = start; folder !== project && isInside(project, folder); folder = dirname(folder)) {
    levels.unshift(folder);
  }
  return [project, ...levels];
}

/** A path that is not there stays as it is. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** Whether a path stands for one that is not UTF-8. Node and the agents put U+FFFD for the bytes, and can't open that. */
export function isUndecodable(path: string): boolean {
  return path.includes("\uFFFD") && !existsSync(path) && spellingsOf(path).some((bytes) => existsSync(bytes));
}

function spellingsOf(path: string): Buffer[] {
  if (!path.includes("\uFFFD")) return [Buffer.from(path)];
  const name = basename(path);
  return spellingsOf(dirname(path)).flatMap((folder) => {
    const names = name.includes("\uFFFD") ? attempt(() => readdirSync(folder, "buffer")) : [Buffer.from(name)];
    const alike = (names ?? []).filter((each) => each.toString() === name);
    return alike.map((each) => Buffer.concat([folder, Buffer.from("/"), each]));
  });
}
