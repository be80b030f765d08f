import { closeSync, constants, existsSync, openSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { foldPath } from "../../../../patterns/guarded-paths.js";
import { FileError } from "./file-error.js";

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

function expectUnmoved(actual: string, expected: string): void {
  if (actual !== expected && foldPath(actual) !== foldPath(expected)) throw new FileError("EACCES");
}
