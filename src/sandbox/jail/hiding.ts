import { dirname, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Grants } from "../../event/grants.js";
import { MAX_JAIL_MOUNTS } from "../../event/limits.js";
import type { UserFolders } from "../../system/user-folders.js";
import { gitMounts } from "./git/index.js";
import { isUnder, scanWorkspace } from "./scan.js";
import { realPaths } from "./system-mounts.js";

export interface Hiding {
  /** bubblewrap's options. They go after all other mounts of the workspace. */
  options: string[];
  /** What the options mount something on. */
  hidden: string[];
  /** The project's folders in which a secret is hidden, the shortest first. */
  holders: string[];
  /** All that had a secret's name when the project was searched, hidden or not. */
  judged: string[];
  /** Files and folders that must not be made writable. */
  barred: string[];
}

/** Keeps a workspace's secrets from a jailed hook. What is committed is the repository's own, and stays. */
export async function hideSecrets(
  project: string,
  grants: Grants,
  folders: UserFolders,
  emptyFile: string,
): Promise<Hiding> {
  const personal = realPaths(Object.values(folders)).filter((folder) => isInside(project, folder));
  const { isSecret, scope, ...scan } = await scanWorkspace(project, grants, personal);
  const unseen = new Set(scan.hiddenFolders);
  const gits = scan.gits.filter((dotGit) => !isUnder(unseen, dotGit));
  const { stores, committed } = await gitMounts(project, gits, { cacheFolder: folders.cache, isSecret, scope });

  // What a store's view or a hidden folder covers needs no mount of its own, and has no place for one.
  const views = stores.filter(({ view }) => view !== undefined);
  const covers = new Set([...unseen, ...stores.map(({ store }) => store)]);
  const viewed = new Set(views.map(({ store }) => store));
  const emptied = [...covers].filter((folder) => !viewed.has(folder) && !isUnder(covers, folder));
  const shown = new Set(committed);
  const files = [...new Set(scan.hiddenFiles)].filter((file) => !shown.has(file) && !isUnder(covers, file));
  const restored = committed.filter((file) => isUnder(covers, file));
  const configs = views.map(({ store }) => join(store, "config"));
  const granted = configs.filter((file) => isInside(project, file) && !isSecret(file));
  if (files.length + emptied.length + restored.length + stores.length > MAX_JAIL_MOUNTS) {
    throw new Error(`the project has over ${MAX_JAIL_MOUNTS} secrets to hide.`);
  }
  const holders = new Set([...files, ...emptied].map((path) => dirname(path)));
  return {
    hidden: [...files, ...covers],
    holders: [...holders].filter((folder) => isInside(project, folder)).sort((a, b) => a.length - b.length),
    judged: scan.judged,
    options: [
      ...files.flatMap((file) => ["--ro-bind", emptyFile, file]),
      ...emptied.flatMap((folder) => ["--tmpfs", folder]),
      ...restored.flatMap((file) => ["--ro-bind", file, file]),
      ...views.flatMap(({ store, view }) => ["--ro-bind", view as string, store]),
      ...granted.flatMap((file) => ["--ro-bind-try", file, file]),
      ...emptied.flatMap((folder) => ["--remount-ro", folder]),
    ],
    barred: [
      ...files,
      ...committed,
      ...covers,
      ...realPaths(scan.protectedLinks).filter((path) => path !== project && isInside(project, path)),
    ],
  };
}
