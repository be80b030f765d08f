// Judges paths by the table of guarded files. It goes by name alone: resolve links first.
import { ABOVE_SECRETS, type Entry, GIT_STORE, IN_SECRET_FOLDERS, PROTECTED, SECRETS } from "./guarded-files.js";

const SECRET_NAMES = forSandbox(SECRETS);
const ABOVE_SECRET_NAMES = forSandbox(ABOVE_SECRETS, "$");
const GIT_STORE_NAMES = forSandbox(GIT_STORE);
const PROTECTED_NAMES = forSandbox(PROTECTED);

/** How editors and people name a copy of `a`: `a~`, `#a#`, `.a.swp`, `a.bak`. */
const BACKUP_MARK = /(?:[~#]|\.(?:bak|backup|old|orig|save|sw[op]))(?=\/|$)/;

/** Whether a path, relative to the workspace, is or lies in something that usually holds secrets. */
export function isSecretPath(path: string): boolean {
  return isOrCopies(foldPath(path), (each) => SECRET_NAMES.test(each));
}

/** As `isSecretPath`, and also true for the parts of git's folder that keep copies of secrets. */
export function holdsSecrets(path: string): boolean {
  return isSecretPath(path) || GIT_STORE_NAMES.test(foldPath(path));
}

/** Whether a folder's path could be the start of a secret's, as `.docker` is of `.docker/config.json`. */
export function isAboveSecrets(folder: string): boolean {
  return isOrCopies(foldPath(folder), (each) => ABOVE_SECRET_NAMES.test(each));
}

/** The paths, relative to a secret folder, at which its tool is known to keep secrets. */
export function keptIn(folder: string): string[] {
  return Object.entries(IN_SECRET_FOLDERS).flatMap(([name, kept]) =>
    isOrCopies(foldPath(folder), (each) => `/${each}`.endsWith(`/${name}`)) ? kept.split(" ") : [],
  );
}

/** Whether a path, relative to the workspace, is or lies in something that makes a program of the user's run code. */
export function isProtectedPath(path: string): boolean {
  return PROTECTED_NAMES.test(foldPath(path));
}

/** Whether a path, or the file that it is a backup of, passes a test. */
export function isOrCopies(path: string, test: (path: string) => boolean): boolean {
  if (test(path)) return true;
  const original = (name: string): string => name.replace(/^#|^\.(?=\..*\.sw[op]$)/s, "").replace(BACKUP_MARK, "");
  return BACKUP_MARK.test(path) && test(path.split("/").map(original).join("/"));
}

/** One spelling for all those that some file system takes for the same: `.GIT`, `.git.`, `.ſſh`, or with a joiner in it. */
export function foldPath(path: string): string {
  const plain = /^[ -~]*$/.test(path)
    ? path
    : path
        .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
        // Two dots with a joiner between them are a name, and must not become a way up.
        .replace(/(?<=^|\/)\.\.(?=\/|$)/g, "...")
        .toLowerCase()
        .toUpperCase()
        .normalize("NFC");
  return plain.toLowerCase().replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, "");
}

function forSandbox(entries: readonly Entry[], end: string = "(?:/|$)"): RegExp {
  const sources = entries.flatMap(({ names, onlyGuard }) => (onlyGuard ? [] : names.source));
  return new RegExp(`(?:^|/)(?:${sources.join("|")})${end}`, "s");
}
