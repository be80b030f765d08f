import { realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { MAX_MODULE_BYTES } from "../event/limits.js";
import { sha256 } from "../system/digest.js";
import { codeOf } from "../system/errors.js";
import type { FileStamps } from "../system/file-stamps.js";
import { readBytes } from "../system/read-file.js";

export const ABSENT: string = "absent";
/** Never stored, so it matches no approval. */
export const UNREADABLE: string = "unreadable";

/**
 * What stands at a path of the project, as a text that changes when it does: a file's SHA-256, with the target if a link
 * leads to it. A file outside the project is not the repository's to change, so only its path counts.
 */
export function fileState(project: string, relativePath: string, stamps?: FileStamps): string {
  const path = join(project, relativePath);
  stamps?.watch(path);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return ABSENT;
    const real = realpathSync.native(path);
    if (!isInside(project, real)) return `outside ${real}`;
    const bytes = stats.isDirectory() ? undefined : readBytes(real, MAX_MODULE_BYTES);
    const content = bytes ? sha256(bytes) : "folder";
    return real === path ? content : `${content} ${relative(project, real)}`;
  } catch (error) {
    return codeOf(error) === "ENOTDIR" || codeOf(error) === "ENAMETOOLONG" ? ABSENT : UNREADABLE;
  }
}
