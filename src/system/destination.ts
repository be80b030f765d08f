import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "./errors.js";

/** Linux follows no more. */
export const MAX_LINKS_IN_A_PATH: number = 40;

/** Where a path leads with all links followed, whether or not anything is there yet. */
export function destinationOf(path: string): string {
  let linksLeft = MAX_LINKS_IN_A_PATH;
  const follow = (path: string): string => {
    const real = attempt(() => realpathSync.native(path));
    if (real !== undefined) return real;
    const entry = join(follow(dirname(path)), basename(path));
    const target = attempt(() => readlinkSync(entry));
    return target !== undefined && linksLeft-- > 0 ? follow(resolve(dirname(entry), target)) : entry;
  };
  return follow(path);
}
