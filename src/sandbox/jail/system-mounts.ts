import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import type { Mount } from "./stage.js";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/run/current-system"];
/** The rest of /etc stays out: it holds registries' tokens and, for root, every key. */
const ETC = /^(alternatives|ld\.so\..*|passwd|group|nsswitch\.conf|localtime|os-release|python3.*|perl|java.*)$/;

/** bubblewrap's options for the system's programs and libraries, read-only. */
export function systemMounts(folders: UserFolders): string[] {
  const system = SYSTEM.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    return stats.isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
  });
  const etc = readdirSync("/etc")
    .filter((name) => ETC.test(name))
    .flatMap((name) => readOnly(`/etc/${name}`));
  const covered = realPaths(Object.values(folders)).filter((folder) => isSystem(folder));
  return [...system, ...etc, ...covered.flatMap((folder) => ["--tmpfs", folder])];
}

/** Options for the Node that runs Barbless, and for the toolchains on PATH that lie outside the home. */
export function toolMounts(env: Environment, project: string, folders: UserFolders): Mount[] {
  const personal = [project, ...realPaths([...Object.values(folders), "/root", "/home"])];
  const isShared = (folder: string): boolean =>
    !isSystem(folder) && !personal.some((other) => isInside(other, folder) || isInside(folder, other));
  const bins = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && basename(folder) === "bin" && existsSync(folder));
  const tools = [...new Set(bins.flatMap((bin) => [bin, join(bin, "../lib")]))].filter(
    (folder) => !isSystem(folder) && realPaths([folder]).some(isShared),
  );
  return [...nodeFiles(folders.home).filter((path) => !isSystem(path)), ...tools]
    .filter((path) => existsSync(path))
    .map((path) => ({ how: ["--ro-bind-try", path], path, isFile: path === process.execPath }));
}

/** A version manager keeps each Node, with its global packages, in a folder of its own, often under the home. */
function nodeFiles(home: string): string[] {
  const prefix = dirname(dirname(process.execPath));
  const isOwnFolder = existsSync(join(prefix, "lib/node_modules")) && ![home, join(home, ".local")].includes(prefix);
  return isOwnFolder ? [dirname(process.execPath), join(prefix, "lib")] : [process.execPath];
}

/** The real paths of those that exist. */
export function realPaths(paths: readonly string[]): string[] {
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
}

export function isSystem(path: string): boolean {
  return SYSTEM.some((folder) => isInside(folder, path));
}

function readOnly(path: string): string[] {
  return ["--ro-bind-try", path, path];
}
