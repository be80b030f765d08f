import type { Grants } from "../event/grants.js";
import type { Call } from "../runners/runner.js";
import { isInside } from "../system/project.js";
import { changedFiles } from "./changed-files.js";
import { hideSecrets } from "./hiding.js";

/** bubblewrap's options that hide parts of the workspace, and the files that the program may change. */
export async function workspaceMounts(
  project: string,
  grants: Grants,
  { received, surroundings }: Call,
  emptyFile: string,
): Promise<{ options: string[]; changed: string[] }> {
  const { options, barred } = await hideSecrets(project, grants, surroundings.folders, emptyFile);
  const changed = changedFiles(received.event, project).filter((file) => !barred.some((path) => isInside(path, file)));
  return { options, changed };
}
