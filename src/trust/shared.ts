// A linked worktree has its repository's approvals beside its own.
import { join, relative } from "node:path";
import { isInside } from "../../patterns/paths.js";
import type { FileStamps } from "../system/file-stamps.js";
import { checkoutsSharedWith } from "../system/git-folders.js";
import type { UserFolders } from "../system/user-folders.js";
import { fieldsOf } from "./definition.js";
import { fileState } from "./file-state.js";
import { type Approval, readApprovals, type StoredTrust } from "./store.js";

const PATH_FIELDS = ["folder", "level", "module", "pluginRoot"];

/** All that holds for a project, its own first. */
export function approvalsInForce(project: string, folders: UserFolders, stamps?: FileStamps): StoredTrust {
  let all = readApprovals(project, folders, stamps);
  const refused = new Set(all.declined);
  for (const sharedBy of all.fault ? [] : checkoutsSharedWith(project)) {
    const { approvals, parts = [], declined = [] } = readApprovals(sharedBy, folders, stamps);
    const moved = approvals.map((each) => ({ ...each, sharedBy, definition: movedTo(project, sharedBy, each) }));
    const given = new Set(all.parts?.map(({ digest }) => digest));
    const open = parts.filter(({ digest }) => !refused.has(digest) && !given.has(digest));
    all = {
      approvals: [...all.approvals, ...moved],
      parts: [...(all.parts ?? []), ...open.map((each) => ({ ...each, sharedBy }))],
      declined: [...(all.declined ?? []), ...declined],
    };
  }
  return all;
}

export function byDefinition(approvals: readonly Approval[]): Map<string, Approval[]> {
  const groups = new Map<string, Approval[]>();
  for (const each of approvals) groups.set(each.definition, [...(groups.get(each.definition) ?? []), each]);
  return groups;
}

/** A shared approval needs its files in both checkouts, since a command may name either's by an absolute path. */
export function areAsApproved(
  { files, sharedBy }: Pick<Approval, "files" | "sharedBy">,
  project: string,
  stamps?: FileStamps,
): boolean {
  const roots = sharedBy === undefined ? [project] : [project, sharedBy];
  return files.every(([path, state]) => roots.every((root) => fileState(root, path, stamps) === state));
}

function movedTo(project: string, from: string, { definition }: Approval): string {
  const fields = fieldsOf(definition);
  for (const key of PATH_FIELDS) {
    const path = fields[key];
    if (typeof path === "string" && isInside(from, path)) fields[key] = join(project, relative(from, path));
  }
  return JSON.stringify(fields);
}
