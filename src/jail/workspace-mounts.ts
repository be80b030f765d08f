import type { Grants } from "../event/grants.js";
import type { Call } from "../runners/runner.js";
import { isInside } from "../system/project.js";
import { changedFiles } from "./changed-files.js";
import { hideSecrets } from "./hiding.js";
import { stage } from "./staging.js";

/** bubblewrap's options for the workspace, and the words that go before the program. */
export async function workspaceMounts(
  project: string,
  grants: Grants,
  { received, surroundings }: Call,
  emptyFile: string,
): Promise<{ options: string[]; wrapper: string[] }> {
  const { options, barred } = await hideSecrets(project, grants, surroundings.folders, emptyFile);
  const changed = changedFiles(received.event, project).filter((file) => !barred.some((path) => isInside(path, file)));
  const staged = stage(changed);
  return { options: ["--ro-bind", project, project, ...staged.options, ...options], wrapper: staged.wrapper };
}
