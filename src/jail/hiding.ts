import type { Grants } from "../event/grants.js";
import { isInside } from "../system/project.js";
import type { UserFolders } from "../system/user-folders.js";
import { scanWorkspace } from "./scan.js";
import { realPaths } from "./system-mounts.js";

export interface Hiding {
  /** bubblewrap's options. They go after all other mounts of the workspace. */
  options: string[];
  /** Files and folders that must not be made writable. */
  barred: string[];
}

/** Keeps a workspace's secrets from a jailed hook. */
export async function hideSecrets(
  project: string,
  grants: Grants,
  folders: UserFolders,
  emptyFile: string,
): Promise<Hiding> {
  const personal = realPaths(Object.values(folders)).filter((folder) => isInside(project, folder));
  const { hiddenFiles, hiddenFolders, protectedLinks } = await scanWorkspace(project, grants, personal);
  return {
    options: [
      ...hiddenFiles.flatMap((file) => ["--ro-bind", emptyFile, file]),
      ...hiddenFolders.flatMap((folder) => ["--tmpfs", folder, "--remount-ro", folder]),
    ],
    barred: [
      ...hiddenFolders,
      ...realPaths(protectedLinks).filter((path) => path !== project && isInside(project, path)),
    ],
  };
}
