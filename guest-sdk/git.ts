import { gitBranch, gitBranchIn, gitRoot, gitStaged, gitStatus } from "./host.js";
import type { FileStatus } from "./host-types.js";

/** Facts about the workspace's repository, gathered without running any of its code. Needs the `git` grant. */
export const git = {
  /** `undefined` outside a repository. */
  root: (): string | undefined => gitRoot(),
  /** `undefined` outside a repository, and on a detached head. */
  branch: (): string | undefined => gitBranch(),
  /** The branch in a folder of the repository, of one inside it, or of a linked worktree. `undefined` elsewhere. */
  branchIn: (folder: string): string | undefined => gitBranchIn(folder),
  status: (): FileStatus[] => gitStatus(),
  /** Paths relative to the root. */
  staged: (): string[] => gitStaged(),
};
