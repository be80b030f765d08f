// A project that came as an archive brings its own `.git`, which can point git at any file of the user's. Git quotes
// such a file in its errors, and lists another repository as gladly as this one.
import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { holdsSecrets } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { destinationOf } from "../../../system/destination.js";
import { attempt } from "../../../system/errors.js";
import { type Checkout, checkoutOf, isAcknowledged, MAX_POINTER_BYTES } from "../../../system/git-folders.js";
import { plainLine } from "../../../system/plain-text.js";
import { firstLine, readText } from "../../../system/read-file.js";
import { HostError } from "../../host-error.js";
import type { CapabilityScope } from "../scope.js";
import { git, recordsOf } from "./inert-git.js";

const NAMES_FILE =
  "^(include(if\\..*)?\\.path|core\\.(excludesfile|attributesfile|worktree)|mailmap\\.file|diff\\.orderfile)$";
/** Where git reads files by name. Any other file in its folder it reads only if asked for a ref of that name. */
const READ_BY_GIT =
  /^(info|refs|logs|reftable|worktrees|rebase-\w+|sequencer|branches|remotes|objects)\/|^(?!hooks$)[^/]+$/i;
const LIKE_REF = /^(ref:|[\da-f]{40})/i;
/** Pathspecs for the absolute names in an index, and those that go up. Git would resolve them if they were plain. */
const LEAVES_TREE = ["[/]*", "[.][.]/*", "*/[.][.]/*"];

/** For a hook that nobody has approved: refuses a repository that leads out of itself. */
export async function expectOwnRepository(root: string, scope: CapabilityScope): Promise<void> {
  if (scope.policy.answers !== "objections") return;
  const checkout = checkoutOf(join(root, ".git"));
  const fault = checkout ? await faultOf(checkout, scope) : ".git";
  if (fault) throw ledOutBy(fault);
}

/** Git never writes such a name into an index, but opens the file if it finds one there. */
export async function expectOwnIndex(root: string, scope: CapabilityScope): Promise<void> {
  if (scope.policy.answers !== "objections") return;
  if ((await git(["ls-files", "-z", "--", ...LEAVES_TREE], root, scope)).length > 0) throw ledOutBy("git's index");
}

function ledOutBy(fault: string): HostError {
  return new HostError("refused", `It may not ask git, since ${plainLine(fault, 160)} leads out of the repository.`);
}

async function faultOf(checkout: Checkout, scope: CapabilityScope): Promise<string | undefined> {
  const { tree, own, store } = checkout;
  const common = attempt(() => readText(join(own, "commondir"), MAX_POINTER_BYTES)?.replace(/[\r\n]+$/, "") ?? ".");
  if (common !== (own === store ? "." : "../..")) return "git's commondir";
  if (existsSync(join(store, "objects/info/alternates"))) return "git's objects/info/alternates";
  const link = await linkIn(store, scope.signal);
  if (link) return `git's ${link}`;

  const fields = recordsOf(
    await git(["config", "-z", "--show-scope", "--show-origin", "--get-regexp", NAMES_FILE], tree, scope),
  );
  let isOwn = isInside(tree, store) || isAcknowledged(checkout);
  for (let index = 0; index < fields.length; index += 3) {
    if (!/^(local|worktree)$/.test(fields[index] as string)) continue;
    const [, name = "", value = ""] = /^(.*)\n?([\s\S]*)$/.exec(fields[index + 2] as string) ?? [];
    const origin = resolve(tree, (fields[index + 1] as string).replace(/^file:/, ""));
    // This is how a submodule's store owns to its folder.
    if (name === "core.worktree") isOwn ||= destinationOf(resolve(own, value)) === tree;
    else if (!(name.startsWith("include") ? isOwnInclude(checkout, value, origin) : isPlainFileOf(tree, value))) {
      return `the setting ${name}`;
    }
  }
  return isOwn ? undefined : ".git";
}

/** The path counts from the file that has it, as in the usual `../.gitconfig`. Git quotes nothing of a config. */
function isOwnInclude({ tree, store }: Checkout, path: string, origin: string): boolean {
  if (/^[~%]|\.\.|\uFFFD/.test(path.replace(/^(\.\.\/)+/, "")) || origin.includes("\uFFFD")) return false;
  const real = destinationOf(resolve(destinationOf(dirname(origin)), path));
  return isInside(tree, real) || isInside(basename(store) === ".git" ? dirname(store) : store, real);
}

function isPlainFileOf(tree: string, path: string): boolean {
  const real = destinationOf(resolve(tree, path));
  return !/^[~%]|\.\.|\uFFFD/.test(path) && isInside(tree, real) && !holdsSecrets(relative(tree, real));
}

async function linkIn(store: string, signal: AbortSignal): Promise<string | undefined> {
  const folders = [""];
  const linked: string[] = [];
  for (const folder of folders) {
    signal.throwIfAborted();
    for (const entry of await readdir(join(store, folder), { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      const isLink = entry.isSymbolicLink();
      // A name that isn't UTF-8 can't be searched.
      if ((isLink && READ_BY_GIT.test(path)) || entry.name.includes("\uFFFD")) return path;
      // People link their hooks, and the folder of them.
      const isFolder = isLink ? attempt(() => statSync(join(store, path)).isDirectory()) : entry.isDirectory();
      const isBehindLink = linked.some((each) => path.startsWith(each));
      if (isFolder && isLink && (entry.name !== "hooks" || isBehindLink)) return path;
      if (isFolder && isLink) linked.push(`${path}/`);
      if (isFolder) folders.push(path);
      else if ((isLink || isBehindLink) && LIKE_REF.test(firstLine(join(store, path)))) return path;
    }
  }
  return undefined;
}
