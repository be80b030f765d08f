import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import type { UserFolders } from "../../system/user-folders.js";
import { GUEST_HOME } from "../guest-call.js";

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
  const covered = realPaths([...Object.values(folders), "/usr/local/var"]).filter((folder) => isSystem(folder));
  return [...system, ...etc, ...covered.flatMap((folder) => ["--tmpfs", folder])];
}

/** A guard that compares a path with its home must find the user's path there, although not the user's files. */
export function homeIn({ home }: UserFolders): string {
  const path = resolve(home);
  return ["/", "/tmp"].includes(path) || isSystem(path) ? GUEST_HOME : path;
}

/** Whether a program has a socket open among the system's files, or in one of these mounts. */
export function hasHostSockets(mounts: { path: string }[]): boolean {
  const open = readFileSync("/proc/self/net/unix", "utf8").match(/(?<=\d )\/.*/g) ?? [];
  const shown = realPaths(mounts.map(({ path }) => path));
  return realPaths([...new Set(open)]).some((path) => isSystem(path) || shown.some((each) => isInside(each, path)));
}

/** The real paths of those that exist. */
export function realPaths(paths: readonly string[]): string[] {
  return paths.flatMap((path) => (existsSync(path) && attempt(() => realpathSync.native(path))) || []);
}

export function isSystem(path: string): boolean {
  return SYSTEM.some((folder) => isInside(folder, path));
}

export function isOfEtc(path: string): boolean {
  return path.startsWith("/etc/") && ETC.test(path.split("/")[2] ?? "");
}

function readOnly(path: string): string[] {
  return ["--ro-bind-try", path, path];
}
