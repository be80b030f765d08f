import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { stampOf } from "../../system/file-stamps.js";
import type { UserFolders } from "../../system/user-folders.js";
import { GUEST_HOME } from "../guest-call.js";

/** Where the jail finds the standard tools that it uses itself. */
export const TOOLS_PATH: string = "/usr/bin:/bin:/run/current-system/sw/bin";
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/run/current-system"];
/** The rest of /etc stays out: it holds registries' tokens and, for root, every key. */
const ETC =
  /^(alternatives|ld\.so\.(?!conf).*|passwd|group|nsswitch\.conf|localtime|os-release|python3.*|perl|java.*)$/;

let known: { stamp: string; args: string[] } | undefined;

/** bubblewrap's options for the system's programs and libraries, read-only. */
export function systemMounts(folders: UserFolders): string[] {
  const stamp = `${stampOf("/")} ${stampOf("/etc")}`;
  if (known?.stamp !== stamp) known = { stamp, args: listSystem() };
  const covered = realPaths([...Object.values(folders), "/usr/local/var"]).filter((folder) => isSystem(folder));
  return [...known.args, ...covered.flatMap((folder) => ["--size", "4096", "--tmpfs", folder])];
}

function listSystem(): string[] {
  const system = SYSTEM.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    return stats.isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
  });
  const etc = readdirSync("/etc")
    .filter((name) => ETC.test(name))
    .flatMap((name) => {
      const path = `/etc/${name}`;
      // A link costs less than a mount, and that of `localtime` tells the zone's name.
      const [real = path] = realPaths([path]);
      return real.startsWith("/usr/") ? ["--symlink", real, path] : ["--ro-bind-try", path, path];
    });
  return [...system, ...etc];
}

/** A guard that compares a path with its home must find the user's path there, although not the user's files. */
export function homeIn({ home }: UserFolders): string {
  const path = resolve(home);
  return ["/", "/tmp"].includes(path) || isSystem(path) ? GUEST_HOME : path;
}

/** Whether a program has a socket open among the system's files. */
export function hasSystemSockets(): boolean {
  const open = readFileSync("/proc/self/net/unix", "utf8").match(/(?<=\d )\/.*/g) ?? [];
  return realPaths([...new Set(open)]).some(isSystem);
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
