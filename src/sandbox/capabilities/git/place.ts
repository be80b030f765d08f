import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { worktreeAround } from "../../../system/git-folders.js";
import { plainLine } from "../../../system/plain-text.js";
import { findProject } from "../../../system/project.js";
import { HostError } from "../../host-error.js";
import type { CapabilityScope } from "../scope.js";

/** Where a question is asked. Paths are real. */
export interface GitPlace {
  cwd: string;
  /** The top of the working tree around it, if there is one. */
  root?: string;
  /** The folder whose files the hook may know: the workspace, or another working tree of its repository. */
  bounds: string;
}

/** Takes a real path, which need not exist. */
export function placeOf(cwd: string, { project, folders }: CapabilityScope): GitPlace {
  const rootAround = (folder: string): string | undefined => {
    const found = findProject(folder, folders.home);
    return found && existsSync(join(found, ".git")) ? found : undefined;
  };
  const root = rootAround(cwd);
  const own = project && rootAround(project);
  const isWorktree = root && own && worktreeAround(root, own) === root;
  const bounds = project && isInside(project, cwd) ? project : isWorktree ? root : undefined;
  // Hooks go to the top of the repository first, which may lie above the workspace.
  if (!bounds && project && cwd === own) return { cwd, root, bounds: project };
  if (!bounds || isInStore(cwd, root ?? cwd)) {
    throw new HostError(
      "refused",
      `It may not ask git in ${plainLine(cwd, 160)}, only in the workspace and in its repository's worktrees. No grant allows that.`,
    );
  }
  return { cwd, root, bounds };
}

/** Git takes any folder with these files for a repository, and such a folder can be committed. */
function isInStore(folder: string, top: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  if (has("HEAD") && (has("objects") || has("commondir"))) return true;
  return folder !== top && isInStore(dirname(folder), top);
}
