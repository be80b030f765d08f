import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { MAX_LINKS_IN_A_PATH } from "../../system/destination.js";
import { attempt } from "../../system/errors.js";
import type { Reader } from "./reader.js";

/** Gives each file to the reader of its owner. */
export function readerByOwner(ownerOf: (path: string) => Reader): Reader {
  return {
    config: (file, source, format) => ownerOf(file).config(file, source, format),
    text: (file) => ownerOf(file).text(file),
    unread: (path, source) => ownerOf(path).unread(path, source),
    list: (folder, isNeeded) => ownerOf(folder).list(folder, isNeeded),
    failed: (file) => ownerOf(file).failed(file),
    report: (file, message, place) => ownerOf(file).report(file, message, place),
  };
}

/** Whether an absolute path ends in the project, or follows a link there, whose target is the project's choice. */
export function leadsThrough(root: string, path: string): boolean {
  const ahead = path.split("/").reverse();
  let here = "/";
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    here = join(here, name);
    const target = links < MAX_LINKS_IN_A_PATH ? targetOf(here) : undefined;
    if (target === undefined) continue;
    if (isInside(root, here)) return true;
    links++;
    here = isAbsolute(target) ? "/" : dirname(here);
    ahead.push(...target.split("/").reverse());
  }
  return isInside(root, here);
}

/** Nothing, too, where the path can't be looked at. Reading the file then fails as well, and reports why. */
function targetOf(path: string): string | undefined {
  return attempt(() => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined));
}
