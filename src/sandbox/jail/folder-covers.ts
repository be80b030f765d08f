// A mount on one of the host's files is gone once someone renames over that file. So a folder in which the jail hides or
// replaces something is first covered with one of the jail's own, which shows the same entries.
import { type Dirent, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { MAX_JAIL_EDIT_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { clearDraft } from "./commit-file.js";
import type { Workspace } from "./workspace-mounts.js";

/** Of the top folder, and of all other scratch folders together. Each entry costs a mount. */
export const MAX_ENTRIES: number = 300;
/** Every hook pays for the top folder, so an overlay takes over sooner there. */
const MAX_UNEDITED_ENTRIES = 100;
const SCRATCH_BYTES = 2 * MAX_JAIL_EDIT_BYTES;

/**
 * A scratch folder has each of these entries bound in, and never shows one that is made later. An overlay is a single
 * mount, but shows new entries, and needs bubblewrap 0.11 and a file system that allows it.
 */
export type Cover = Dirent[] | "overlay";

/** The first of the `edited` folders have the first claim to be scratch ones. A folder that is left out has no cover. */
export function chooseCovers(edited: string[], workspace: Workspace, mayOverlay: boolean): Map<string, Cover> {
  const covers = new Map<string, Cover>();
  let room = MAX_ENTRIES;
  for (const folder of new Set([workspace.project, ...edited, ...workspace.holders])) {
    const isEdited = edited.includes(folder);
    const wantsScratch = isEdited || folder === workspace.project || !mayOverlay;
    const listed = wantsScratch ? attempt(() => readdirSync(folder, { withFileTypes: true })) : undefined;
    const entries = listed?.filter(({ name }) => !(isEdited && clearDraft(folder, name)));
    const most = isEdited || !mayOverlay ? room : MAX_UNEDITED_ENTRIES;
    // A name that isn't UTF-8 can't be passed to bubblewrap.
    if (entries && entries.length <= most && !entries.some(({ name }) => name.includes("\uFFFD"))) {
      covers.set(folder, entries);
      // The top folder has room of its own, so that it neither loses its cover nor takes that of an edited folder.
      if (folder !== workspace.project) room -= entries.length;
    } else if (mayOverlay && (isEdited || workspace.holders.includes(folder))) covers.set(folder, "overlay");
  }
  return covers;
}

/** bubblewrap's options for a cover, which is writable. Later options fill the places of the entries that are `taken`. */
export function coverOptions(folder: string, cover: Cover, taken: Set<string>, judged: Set<string>): string[] {
  if (cover === "overlay") return ["--overlay-src", folder, "--tmp-overlay", folder];
  const binds = cover.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (taken.has(path)) return [];
    if (entry.isSymbolicLink()) return attempt(() => ["--symlink", readlinkSync(path), path]) ?? [];
    // Secrets and pipes may have come since the search, as while the hook waited for its turn.
    const isUnjudged = !judged.has(path) && isSecretPath(entry.isDirectory() ? `${entry.name}/` : entry.name);
    return isUnjudged || !(entry.isFile() || entry.isDirectory()) ? [] : ["--ro-bind-try", path, path];
  });
  return ["--size", `${SCRATCH_BYTES}`, "--tmpfs", folder, ...binds];
}
