import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Checkout } from "../../../system/git-folders.js";
import { committedTips, not, type Packed, pack, packHistory, present } from "./history.js";
import { copyRecords } from "./records.js";
import { type Git, gitWith, linesOf, quoted } from "./run-git.js";
import { type Staged, withholdStaged } from "./staged.js";

export interface Repository {
  store: string;
  /** Those that lie in the project. */
  checkouts: Checkout[];
  /** Where in the store other views are mounted, as for submodules. */
  nested: string[];
}

export type View = Packed & Omit<Staged, "wanted">;

export interface Making {
  program: string;
  records: string[];
  /** Takes an absolute path. */
  isSecret(path: string): boolean;
  earlier?: Packed;
}

/**
 * Fills `view` with a copy of the store that has only what is committed, and what is staged and no secret. A pack can't
 * be hidden in part, so the objects are copied rather than covered.
 */
export async function makeView(view: string, repository: Repository, making: Making): Promise<View> {
  const { store, checkouts, nested } = repository;
  const objects = join(store, "objects");
  expectNoLinks(objects);
  // With the store as an alternate, git reads it and writes only to the view.
  const env = { GIT_DIR: view, GIT_WORK_TREE: join(view, "objects/pack") };
  const inView = gitWith(making.program, env);
  const inStore = gitWith(making.program, { ...env, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted(objects) });

  await copyRecords(store, making.records, view, inView);
  const heads = making.records.filter((record) => /^(?:worktrees\/[^/]+\/)?HEAD$/.test(record));
  const tips = await committedTips(
    heads.map((head) => Buffer.from(head).toString("latin1")),
    inStore,
  );
  const layers = await packHistory(tips, view, inStore, making.earlier);

  const made: View = { view, layers, committed: [], stamps: [] };
  const wanted = [await outlinesOfUncommitted(tips, inStore)];
  const indexes = new Map(checkouts.map(({ tree, own }) => [join(relative(store, own), "index"), tree]));
  for (const index of making.records.filter((record) => /^(?:worktrees\/[^/]+\/)?index$/.test(record))) {
    const tree = indexes.get(index);
    if (tree === undefined) {
      rmSync(join(view, index), { force: true });
      continue;
    }
    const staged = await withholdStaged(tree, join(view, index), inView, making.isSecret);
    wanted.push(staged.wanted);
    made.committed.push(...staged.committed);
    made.stamps.push(...staged.stamps);
  }
  await addMissing(wanted.flat(), view, inView, inStore);
  for (const folder of nested) mkdirSync(join(view, relative(store, folder)), { recursive: true });
  return made;
}

/** The commits and trees of stashes and reflogs, which `git log --all` and `git stash list` need, without their files. */
async function outlinesOfUncommitted(tips: string[], git: Git): Promise<string[]> {
  const list = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing"];
  const roots = ["--all", "--reflog", "ORIG_HEAD", "MERGE_HEAD", "FETCH_HEAD"];
  const outlines = await git(
    [...list, "--filter=blob:none", "--filter-provided-objects", ...roots, "--stdin"],
    tips.map(not),
  );
  return linesOf(outlines);
}

async function addMissing(ids: string[], view: string, inView: Git, inStore: Git): Promise<void> {
  const had = new Set(await present(ids, inView));
  const missing = await present([...new Set(ids.filter((id) => !had.has(id)))], inStore);
  if (missing.length > 0) await pack(view, inStore, missing);
}

/** Git would follow them to another of the user's repositories, which a stranger's `.git` may name. */
function expectNoLinks(objects: string): void {
  const hasLinks = (folder: string): boolean =>
    readdirSync(folder, { withFileTypes: true }).some(
      (entry) => entry.isSymbolicLink() || (entry.isDirectory() && hasLinks(join(folder, entry.name))),
    );
  if (lstatSync(objects).isSymbolicLink() || hasLinks(objects) || existsSync(join(objects, "info/alternates"))) {
    throw new BorrowedObjects(`it borrows objects from outside ${dirname(objects)}`);
  }
}

export class BorrowedObjects extends Error {}
