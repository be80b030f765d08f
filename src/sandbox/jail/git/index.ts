import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { messageOf } from "../../../system/errors.js";
import { type Checkout, checkoutOf, isAcknowledged } from "../../../system/git-folders.js";
import { BorrowedObjects } from "./make-view.js";
import { findGit } from "./run-git.js";
import { type Viewer, viewOf } from "./views.js";

const MAX_STORES = 1_000;

export interface GitMounts {
  /** Each store, an outer before an inner, with the view that takes its place. One that has none is hidden whole. */
  stores: { store: string; view?: string; isOwn?: boolean }[];
  /** Files with a secret's name that hold just what is committed. */
  committed: string[];
}

/** What the jail shows of the repositories that the `.git` entries in some working trees lead to. The project is first. */
export async function gitMounts(trees: string[], gits: string[], viewer: Omit<Viewer, "program">): Promise<GitMounts> {
  const byStore = new Map<string, Checkout[]>();
  for (const checkout of gits.flatMap((dotGit) => checkoutOf(dotGit) ?? [])) {
    const { store } = checkout;
    const isWithin = trees.some((tree) => isInside(tree, store));
    const mayShow = !trees.some((tree) => isInside(store, tree)) && (isWithin || isAcknowledged(checkout));
    if (mayShow) byStore.set(store, [...(byStore.get(store) ?? []), checkout]);
  }

  if (byStore.size > MAX_STORES) throw new Error(`the project has over ${MAX_STORES} git repositories.`);

  const mounts: GitMounts = { stores: [], committed: [] };
  const program = byStore.size > 0 ? findGit(trees[0] as string) : undefined;
  const stores = [...byStore.keys()].sort();
  for (const store of stores) {
    if (mounts.stores.some((outer) => !outer.view && isInside(outer.store, store))) continue;
    const checkouts = byStore.get(store) ?? [];
    const isOwn = checkouts.some(({ tree }) => trees.includes(tree));
    const nested = stores.filter((other) => other.startsWith(`${store}/`));
    const isRepository = program && ["HEAD", "objects", "refs"].every((name) => existsSync(join(store, name)));
    try {
      const made = isRepository ? await viewOf({ store, checkouts, nested }, { ...viewer, program }) : undefined;
      mounts.stores.push({ store, view: made?.view, isOwn });
      mounts.committed.push(...(made?.committed ?? []));
    } catch (error) {
      // A guard that asks git would pass in silence. A broken repository among the fixtures must not stop every hook.
      if (isOwn && !(error instanceof BorrowedObjects)) {
        throw new Error(`${store} can't be copied without its secrets: ${messageOf(error)}. Try \`git fsck\`.`);
      }
      mounts.stores.push({ store });
    }
  }
  return mounts;
}
