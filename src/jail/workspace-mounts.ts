import type { Grants } from "../event/grants.js";
import type { Call } from "../runners/runner.js";
import { isInside } from "../system/project.js";
import { changedFiles } from "./changed-files.js";
import { scanWorkspace } from "./scan.js";
import { stage } from "./staging.js";
import { realPaths } from "./system-mounts.js";

/** bubblewrap's options for the workspace, and the words that go before the program. */
export async function workspaceMounts(
  project: string,
  grants: Grants,
  { received, surroundings }: Call,
  emptyFile: string,
): Promise<{ options: string[]; wrapper: string[] }> {
  const personal = realPaths(Object.values(surroundings.folders)).filter((folder) => isInside(project, folder));
  const { hiddenFiles, hiddenFolders, protectedLinks } = await scanWorkspace(project, grants, personal);
  const barred = [
    ...hiddenFolders,
    ...realPaths(protectedLinks).filter((path) => path !== project && isInside(project, path)),
  ];
  const changed = changedFiles(received.event, project).filter(
    (file) => !barred.some((folder) => isInside(folder, file)),
  );
  const staged = stage(changed);
  const options = [
    ...["--ro-bind", project, project],
    ...staged.options,
    ...hiddenFiles.flatMap((file) => ["--ro-bind", emptyFile, file]),
    ...hiddenFolders.flatMap((folder) => ["--tmpfs", folder, "--remount-ro", folder]),
  ];
  return { options, wrapper: staged.wrapper };
}
