import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { MAX_LINKS_IN_A_PATH } from "./destination.js";
import { attempt } from "./errors.js";

/** Linux opens no longer path. */
export const MAX_PATH_LENGTH: number = 4096;

/**
 * The other names of an absolute path: one more for each link on its way, and the real one last. Nothing need be at
 * its end. As for the system, a `..` after a link starts from the link's target.
 */
export function namesThroughLinks(path: string): string[] {
  if (path === "" || path.length > MAX_PATH_LENGTH) return [];
  // Nearly every path has no link, which the system tells at once.
  if (existsSync(path) && attempt(() => realpathSync.native(path)) === path) return [];
  const names: string[] = [];
  const ahead = path.split("/").reverse();
  for (let reached = "/"; ahead.length > 0 && names.length < MAX_LINKS_IN_A_PATH; ) {
    const next = resolve(reached, ahead.pop() as string);
    if (next === reached) continue;
    const stats = attempt(() => lstatSync(next, { throwIfNoEntry: false }));
    if (!stats) break;
    const target = stats.isSymbolicLink() ? attempt(() => readlinkSync(next)) : undefined;
    if (target === undefined) {
      reached = next;
      continue;
    }
    if (target.startsWith("/")) reached = "/";
    ahead.push(...target.split("/").reverse());
    names.push(resolve(`${reached}/${ahead.toReversed().join("/")}`));
  }
  return names;
}
