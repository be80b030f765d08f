import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "./errors.js";
import { isFolder } from "./file-kind.js";
import { readText } from "./read-file.js";

/** Of a file in which git names a folder or a ref. */
export const MAX_POINTER_BYTES: number = 8_192;

/** A working tree and git's folders for it. Paths are real. */
export interface Checkout {
  tree: string;
  /** Has its HEAD and its index. */
  own: string;
  /** Has the objects, the refs and the config. Only a linked worktree's differs from `own`. */
  store: string;
}

/** Follows a `.git`, be it a folder, a link or a file that names a folder. `undefined` if it leads nowhere. */
export function checkoutOf(dotGit: string): Checkout | undefined {
  const tree = dirname(dotGit);
  try {
    const own = statSync(dotGit).isDirectory() ? realpathSync.native(dotGit) : pointedAt(dotGit, "gitdir: ");
    const isLinked = basename(dirname(own)) === "worktrees" && existsSync(join(own, "commondir"));
    return { tree, own, store: isLinked ? dirname(dirname(own)) : own };
  } catch {
    return undefined;
  }
}

/** Whether git takes this `.git` for a repository. It looks further out if not, and so do the agents. */
export function isRepository(dotGit: string): boolean {
  const { own, store = "" } = checkoutOf(dotGit) ?? {};
  const head = own && attempt(() => readText(join(own, "HEAD"), MAX_POINTER_BYTES));
  return (
    /^(ref: refs\/|[\da-f]{40})/.test(head ?? "") && ["objects", "refs"].every((name) => isFolder(join(store, name)))
  );
}

/** Whether the folder is itself git's, with no working tree. */
export function isBare(folder: string): boolean {
  return isRepository(folder) && !isRepository(join(folder, ".git"));
}

/** Whether the repository says that this worktree is one of its own. A project can name any folder in its `.git`. */
export function isAcknowledged({ tree, own, store }: Checkout): boolean {
  return own !== store && attempt(() => dirname(pointedAt(join(own, "gitdir"), ""))) === tree;
}

/**
 * For a linked worktree that its repository owns to: the main checkout, or the other worktrees of a bare repository.
 * Each of them leads to the same repository by its own `.git`.
 */
export function checkoutsSharedWith(tree: string): string[] {
  const checkout = existsSync(join(tree, ".git")) ? checkoutOf(join(tree, ".git")) : undefined;
  if (!checkout || !isAcknowledged(checkout)) return [];
  const { store, own } = checkout;
  if (store === join(dirname(store), ".git")) return [dirname(store)];
  return (attempt(() => readdirSync(dirname(own))) ?? []).flatMap((name) => {
    const other = attempt(() => checkoutOf(pointedAt(join(dirname(own), name, "gitdir"), "")));
    return other && other.store === store && other.tree !== tree && isAcknowledged(other) ? other.tree : [];
  });
}

/** The other working tree of the project's repository that a path lies in, if the repository owns to both. */
export function worktreeAround(path: string, project: string): string | undefined {
  const storeOf = (tree: string): string | undefined => {
    const checkout = existsSync(join(tree, ".git")) ? checkoutOf(join(tree, ".git")) : undefined;
    return checkout && (checkout.store === join(tree, ".git") || isAcknowledged(checkout)) ? checkout.store : undefined;
  };
  let tree = path === project ? project : (attempt(() => realpathSync.native(path)) ?? project);
  for (; tree !== project && tree !== dirname(tree); tree = dirname(tree)) {
    const store = storeOf(tree);
    if (store && store === storeOf(project)) return tree;
  }
  return undefined;
}

function pointedAt(file: string, prefix: string): string {
  const text = readText(file, MAX_POINTER_BYTES)?.trimEnd();
  if (!text?.startsWith(prefix)) throw new Error(`${file} names no folder.`);
  return realpathSync.native(resolve(dirname(file), text.slice(prefix.length)));
}
