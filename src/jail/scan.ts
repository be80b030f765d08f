import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Grants } from "../event/grants.js";
import { Globs, globNames } from "../sandbox/host/files/globs.js";
import { codeOf } from "../system/errors.js";
import { isProtectedPath, isSecretPath } from "../system/guarded-paths.js";

export interface Scan {
  /** Secrets, and sockets and pipes, which a read-only mount leaves usable. */
  hiddenFiles: string[];
  hiddenFolders: string[];
  /** Links such as `.claude`, which make whatever they lead to a protected file. */
  protectedLinks: string[];
}

/** Large, and filled by tools rather than by the user. */
const NOT_SEARCHED = /(^|\/)(node_modules|site-packages|__pycache__|\.git\/objects)$/;
const MAX_ENTRIES = 500_000;
const MAX_HIDDEN = 1_500;

/** Walks the workspace. `personal` are folders in it that are hidden whole. Throws if it can't find everything. */
export async function scanWorkspace(project: string, grants: Grants, personal: readonly string[]): Promise<Scan> {
  const scan: Scan = { hiddenFiles: [], hiddenFolders: [], protectedLinks: [] };
  const named = new Globs(grants.read, (glob) => globNames(glob, isSecretPath));
  let seen = 0;

  const visit = async (folder: string): Promise<void> => {
    const entries = await entriesOf(join(project, folder));
    if (!entries) return void scan.hiddenFolders.push(join(project, folder));
    seen += entries.length;
    if (seen > MAX_ENTRIES) throw new Error(`the project has over ${MAX_ENTRIES} files to search for secrets.`);

    const inner: string[] = [];
    for (const entry of entries) {
      const name = folder ? `${folder}/${entry.name}` : entry.name;
      const path = `${project}/${name}`;
      if (entry.isSymbolicLink()) {
        if (isProtectedPath(name)) scan.protectedLinks.push(path);
      } else if (!entry.isDirectory()) {
        if (!entry.isFile() || (isSecretPath(name) && !named.reach(name, false))) scan.hiddenFiles.push(path);
      } else if (personal.includes(path) || (isSecretPath(`${name}/`) && !named.reach(name, true))) {
        scan.hiddenFolders.push(path);
      } else if (!NOT_SEARCHED.test(name)) inner.push(name);
    }
    await Promise.all(inner.map(visit));
  };
  await visit("");
  if (scan.hiddenFiles.length + scan.hiddenFolders.length > MAX_HIDDEN) {
    throw new Error(`the project has over ${MAX_HIDDEN} secrets to hide.`);
  }
  return scan;
}

/** `undefined` for a folder that can't be listed, although files in it may open by name. */
async function entriesOf(folder: string): Promise<Dirent[] | undefined> {
  try {
    return await readdir(folder, { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) === "EACCES") return undefined;
    // A name that isn't UTF-8 only looks as if it were gone.
    if (codeOf(error) === "ENOENT" && !folder.includes("\uFFFD")) return [];
    throw error;
  }
}
