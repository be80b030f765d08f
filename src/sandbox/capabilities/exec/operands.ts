import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { holdsSecrets, isProtectedPath } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { codeOf } from "../../../system/errors.js";
import type { SecretFinder } from "../../../system/secret-finder.js";
import type { UserFolders } from "../../../system/user-folders.js";

/** Where a program runs. Paths are real. */
export interface Place {
  workspace: string;
  cwd: string;
  folders: UserFolders;
  secrets: SecretFinder;
}

/** Far more than any file's path has. It bounds the look-ups for one operand. */
const MAX_DEPTH = 64;
const MAX_NAME_BYTES = 255;

/** What programs read as more than a name. Nobody knows which program reads which, so all hold for all. */
const NOT_PLAIN: [RegExp, string][] = [
  [/^[-+@]|^[\w.-]+=/, "an option or a setting"],
  [/\p{Cc}/u, "text with control characters"],
  [/^~|[=:,][/~]|(?:^|[/=:,{])\.\.(?:[/,}]|$)|\{\//, "a path outside the workspace"],
];

/** What a wildcard would stand for if it took this text, when that is more than it may; else `undefined`. */
export async function overreach(operand: string, place: Place): Promise<string | undefined> {
  const { workspace, cwd, folders, secrets } = place;
  const known = NOT_PLAIN.find(([form]) => form.test(operand));
  if (known) return known[1];
  const written = resolve(cwd, operand);
  const real = operand.split("/").length > MAX_DEPTH ? undefined : await realPathOf(written);
  const { config, cache, data, state } = folders;
  if (!real || !isInside(workspace, real) || [config, cache, data, state].some((own) => isInside(own, real))) {
    return "a path outside the workspace";
  }
  const names = [real, written].filter((path) => isInside(workspace, path)).map((path) => relative(workspace, path));
  // To git, `:.env` and `stash:.env` are copies of that file, by its path from the top or from the working folder.
  const stored = /^(?::\d|[^:]*):(.+)/.exec(operand)?.[1];
  const copies = stored ? [workspace, cwd].map((folder) => relative(workspace, join(folder, stored))) : [];
  if (names.some(holdsSecrets)) return "a secret file";
  for (const name of [relative(workspace, real), ...copies]) if (await secrets.isSecret(name)) return "a secret file";
  return names.some(isProtectedPath) ? "a protected file" : undefined;
}

/** The real path of a file that may not exist yet. `undefined` if that can't be told, as for a dangling link. */
async function realPathOf(path: string): Promise<string | undefined> {
  try {
    return await realpath(path);
  } catch (error) {
    // A long text, such as a message, is too long to be a name.
    const isAbsent =
      codeOf(error) === "ENOENT" ||
      (codeOf(error) === "ENAMETOOLONG" && Buffer.byteLength(basename(path)) > MAX_NAME_BYTES);
    if (!isAbsent || (await lstat(path).catch(() => undefined))) return undefined;
    const folder = await realPathOf(dirname(path));
    return folder && join(folder, basename(path));
  }
}
