// A project that came as an archive brings its own `.git`, which can point git at any file of the user's. Git quotes
// such a file in its errors, and lists another repository as gladly as this one.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { holdsSecrets } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { HostError } from "../../../event/host-error.js";
import { destinationOf } from "../../../system/destination.js";
import { attempt } from "../../../system/errors.js";
import { type Checkout, checkoutOf, isAcknowledged } from "../../../system/git-folders.js";
import { plainLine } from "../../../system/plain-text.js";
import { readText } from "../../../system/read-file.js";
import type { CapabilityScope } from "../scope.js";
import { git, recordsOf } from "./inert-git.js";

const NAMES_FILE = "^(core\\.(excludesfile|attributesfile|worktree)|mailmap\\.file|diff\\.orderfile)$";
/** The folders from which git reads by a name that can be known. A loose object's name can't. */
const SEARCHED = /^(info|refs|logs|reftable|worktrees|rebase-\w+|sequencer)(\/|$)|^objects(\/(info|pack)(\/.*)?)?$/;
const MAX_POINTER_BYTES = 8_192;

/** For a hook that nobody has approved: refuses a repository that leads out of itself. */
export async function expectOwnRepository(root: string, scope: CapabilityScope): Promise<void> {
  if (scope.policy.answers !== "objections") return;
  const checkout = checkoutOf(join(root, ".git"));
  const fault = checkout ? await faultOf(checkout, scope) : ".git";
  if (!fault) return;
  throw new HostError("refused", `It may not ask git, since ${plainLine(fault, 160)} leads out of the repository.`);
}

async function faultOf(checkout: Checkout, scope: CapabilityScope): Promise<string | undefined> {
  const { tree, own, store } = checkout;
  const common = attempt(() => readText(join(own, "commondir"), MAX_POINTER_BYTES)?.replace(/[\r\n]+$/, "") ?? ".");
  if (common !== (own === store ? "." : "../..")) return "git's commondir";
  if (existsSync(join(store, "objects/info/alternates"))) return "git's objects/info/alternates";
  const link = await linkIn(store, scope.signal);
  if (link) return `git's ${link}`;

  const fields = recordsOf(await git(["config", "-z", "--show-scope", "--get-regexp", NAMES_FILE], tree, scope));
  let isOwn = isInside(tree, store) || isAcknowledged(checkout);
  for (let index = 0; index < fields.length; index += 2) {
    if (!/^(local|worktree)$/.test(fields[index] as string)) continue;
    const [, name, value = ""] = /^(.*)\n?([\s\S]*)$/.exec(fields[index + 1] as string) ?? [];
    // This is how a submodule's store owns to its folder.
    if (name === "core.worktree") isOwn ||= destinationOf(resolve(own, value)) === tree;
    else if (!isPlainFileOf(tree, value)) return `the setting ${name}`;
  }
  return isOwn ? undefined : ".git";
}

function isPlainFileOf(tree: string, path: string): boolean {
  const real = destinationOf(resolve(tree, path));
  return !/^[~%]|\.\.|\uFFFD/.test(path) && isInside(tree, real) && !holdsSecrets(relative(tree, real));
}

async function linkIn(store: string, signal: AbortSignal): Promise<string | undefined> {
  const folders = [""];
  for (const folder of folders) {
    signal.throwIfAborted();
    for (const entry of await readdir(join(store, folder), { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      // People link their hooks folder, which is never read here. A name that isn't UTF-8 can't be searched.
      if ((entry.isSymbolicLink() && path !== "hooks") || entry.name.includes("\uFFFD")) return path;
      if (entry.isDirectory() && SEARCHED.test(path.toLowerCase())) folders.push(path);
    }
  }
  return undefined;
}
