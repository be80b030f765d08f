import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { FileStatus } from "../../../../guest-sdk/wit.generated.js";
import { isInside } from "../../../../patterns/paths.js";
import { refusal } from "../../../event/grants.js";
import { checkoutOf } from "../../../system/git-folders.js";
import { MAX_PATH_LENGTH } from "../../../system/links.js";
import { findProject } from "../../../system/project.js";
import { HostError } from "../../host-error.js";
import type { CapabilityScope } from "../scope.js";
import { filtersOff, git, NO_PROGRAMS, recordsOf, SUBMODULES_SHALLOW } from "./inert-git.js";
import { expectOwnIndex, expectOwnRepository } from "./own-repository.js";

export async function gitRoot(scope: CapabilityScope): Promise<string | undefined> {
  const { policy, project, folders } = scope;
  if (!policy.grants.git) throw new HostError("refused", refusal("ask about the git repository", { git: true }));
  const root = project && findProject(project, folders.home);
  if (!root || !existsSync(join(root, ".git"))) return undefined;
  await expectOwnRepository(root, scope);
  return root;
}

export async function gitBranch(scope: CapabilityScope): Promise<string | undefined> {
  const root = await gitRoot(scope);
  return root && branchOf(root, scope);
}

export async function gitBranchIn(scope: CapabilityScope, folder: string): Promise<string | undefined> {
  const root = await gitRoot(scope);
  if (!root || folder.length > MAX_PATH_LENGTH) return undefined;
  const tree = findProject(resolve(scope.project ?? root, folder), scope.folders.home);
  const checkout = tree && checkoutOf(join(tree, ".git"));
  if (!checkout) return undefined;
  // A `.git` in the project may point at any repository of the user's.
  const isOwn = isInside(root, checkout.store) || checkout.store === checkoutOf(join(root, ".git"))?.store;
  if (!isOwn) return undefined;
  if (tree !== root) await expectOwnRepository(tree, scope);
  return branchOf(root, scope, [`--git-dir=${checkout.own}`]);
}

async function branchOf(root: string, scope: CapabilityScope, options: string[] = []): Promise<string | undefined> {
  // Not --short, which says "heads/main" when a tag has the same name.
  const ref = (await git([...options, "symbolic-ref", "--quiet", "HEAD"], root, scope)).toString().trim();
  return ref ? ref.replace(/^refs\/heads\//, "") : undefined;
}

export async function gitStatus(scope: CapabilityScope): Promise<FileStatus[]> {
  const root = await gitRoot(scope);
  if (!root) return [];
  await expectOwnIndex(root, scope);
  const args = ["status", "--porcelain=v1", "-z", "--untracked-files=all", SUBMODULES_SHALLOW];
  const records = recordsOf(await git([...(await filtersOff(root, scope)), ...args], root, scope)).values();
  const files: FileStatus[] = [];
  for (const record of records) {
    const code = record.slice(0, 2);
    files.push({ path: record.slice(3), code });
    // The old name of a renamed or copied file is a record of its own.
    if (/[RC]/.test(code)) records.next();
  }
  return files;
}

/** A rename counts as both of its paths. */
export async function gitStaged(scope: CapabilityScope): Promise<string[]> {
  const root = await gitRoot(scope);
  if (!root) return [];
  const plain = ["--no-renames", "--no-relative", ...NO_PROGRAMS];
  const args = [...(await filtersOff(root, scope)), "diff", "--cached", "--name-only", "-z", ...plain];
  return recordsOf(await git(args, root, scope));
}
