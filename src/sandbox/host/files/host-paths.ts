import { closeSync, constants, existsSync, openSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../../../system/errors.js";
import { foldPath } from "../../../system/guarded-paths.js";
import { FileError } from "./file-error.js";
import { MAX_LINKS_FOLLOWED } from "./limits.js";

const DESCRIPTORS = "/proc/self/fd";

/**
 * Acts on a folder that the policy has checked, unless another process has since put a link on the way to it. Node has
 * no `openat`, but on Linux a path through an open descriptor does the same. Elsewhere a short gap remains.
 */
export function inFolder<Result>(folder: string, act: (pinnedFolder: string) => Result): Result {
  if (!existsSync(DESCRIPTORS)) {
    expectUnmoved(realpathSync.native(folder), folder);
    return act(folder);
  }
  const descriptor = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const pinned = `${DESCRIPTORS}/${descriptor}`;
    expectUnmoved(readlinkSync(pinned), folder);
    return act(pinned);
  } finally {
    closeSync(descriptor);
  }
}

/** As `inFolder`, for an entry of the folder. `act` must not follow a link in the last name. */
export function atEntry<Result>(path: string, act: (pinnedPath: string) => Result): Result {
  return inFolder(dirname(path), (folder) => act(join(folder, basename(path))));
}

/** Where a path leads with all links followed, whether or not anything is there yet. */
export function destinationOf(path: string): string {
  let linksLeft = MAX_LINKS_FOLLOWED;
  const follow = (path: string): string => {
    const real = attempt(() => realpathSync.native(path));
    if (real !== undefined) return real;
    const entry = join(follow(dirname(path)), basename(path));
    const target = attempt(() => readlinkSync(entry));
    return target !== undefined && linksLeft-- > 0 ? follow(resolve(dirname(entry), target)) : entry;
  };
  return follow(path);
}

/** Whether `path` is `folder` or lies in it. Both must be absolute and normal. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "/" || path === folder || (path.startsWith(folder) && path[folder.length] === "/");
}

function expectUnmoved(actual: string, expected: string): void {
  if (actual !== expected && foldPath(actual) !== foldPath(expected)) throw new FileError("EACCES");
}
