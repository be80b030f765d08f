// The functions of `fs` that look at names and change them.
import { programArguments } from "../environment.js";
import { at, entriesOf, errorCodeOf, makeFolders, stat, unlessAbsent } from "../filesystem.js";
import { randomBytes } from "../random.js";
import { witString } from "../wit.js";
import { constants, readFileSync, writeFileSync } from "./fs-contents.js";
import { absolute, fail, onPath, textOf } from "./fs-errors.js";
import { Dirent, Stats } from "./fs-stats.js";
import { missing } from "./missing.js";
import { isOwn, ownFolderOf } from "./own-folders.js";
import path from "./path.js";

type Flags = Record<string, unknown> | undefined;

const MAX_LINKS = 40;

export function existsSync(name: unknown): boolean {
  try {
    return Boolean(stat(absolute(textOf(name))));
  } catch (error) {
    if (errorCodeOf(error) === undefined && !(error instanceof TypeError)) throw error;
    return false;
  }
}

export function accessSync(name: unknown, mode: number = 0): void {
  const { type } = onPath("access", name, stat);
  if (mode & constants.X_OK && type !== "directory") missing("a file's permissions");
}

export const statSync = statter("stat", true);
export const lstatSync = statter("lstat", false);

function statter(syscall: string, follows: boolean) {
  return (name: unknown, options?: Flags): Stats | undefined =>
    onPath(syscall, name, (file) => {
      const look = (): Stats => new Stats(stat(file, follows));
      return options?.throwIfNoEntry === false ? unlessAbsent(look) : look();
    });
}

export function readdirSync(name: unknown, options?: Flags): (string | Dirent)[] {
  const found: (string | Dirent)[] = [];
  const folders = [""];
  for (const folder of folders) {
    const parent = folder ? path.join(textOf(name), folder) : textOf(name);
    const entries = onPath("scandir", parent, entriesOf).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const { name: entry, type } of entries) {
      const way = folder ? `${folder}/${entry}` : entry;
      found.push(options?.withFileTypes ? new Dirent(type, entry, parent) : way);
      if (options?.recursive && type === "directory") folders.push(way);
    }
  }
  return found;
}

export function mkdirSync(name: unknown, options?: Flags): string | undefined {
  return onPath("mkdir", name, (folder) =>
    options?.recursive ? makeFolders(folder) : void at(folder, (root, way) => root.createDirectoryAt(way), "replace"),
  );
}

export function mkdtempSync(prefix: string): string {
  const folder = prefix + Array.from(randomBytes(6), (byte) => (byte % 36).toString(36)).join("");
  mkdirSync(folder);
  return folder;
}

export function unlinkSync(name: unknown): void {
  onPath("unlink", name, (file) => at(file, (root, way) => root.unlinkFileAt(way)));
}

export function rmdirSync(name: unknown, options?: Flags): void {
  if (options?.recursive) rmSync(name, options);
  else onPath("rmdir", name, (folder) => at(folder, (root, way) => root.removeDirectoryAt(way)));
}

export function rmSync(name: unknown, options?: Flags): void {
  const stats = lstatSync(name, { throwIfNoEntry: !options?.force });
  if (!stats) return;
  if (stats.isDirectory()) {
    if (!options?.recursive) onPath("rm", name, () => fail("is-directory"));
    for (const entry of readdirSync(name)) rmSync(`${textOf(name)}/${entry}`, options);
    rmdirSync(name);
  } else {
    unlinkSync(name);
  }
}

export function renameSync(from: unknown, to: unknown): void {
  onPath("rename", from, (source) =>
    at(source, (root, way) =>
      at(absolute(textOf(to)), (newRoot, newWay) => root.renameAt(way, newRoot, newWay), "replace"),
    ),
  );
}

export function copyFileSync(from: unknown, to: unknown, mode: number = 0): void {
  writeFileSync(to, readFileSync(from), { flag: mode & constants.COPYFILE_EXCL ? "wx" : "w" });
}

export function cpSync(from: unknown, to: unknown, options?: Flags): void {
  if (typeof options?.filter === "function" && !options.filter(from, to)) return;
  if (statSync(from)?.isDirectory()) {
    if (!options?.recursive) onPath("cp", from, () => fail("is-directory"));
    mkdirSync(to, { recursive: true });
    for (const entry of readdirSync(from)) cpSync(`${textOf(from)}/${entry}`, `${textOf(to)}/${entry}`, options);
  } else if (options?.force !== false || !existsSync(to)) {
    mkdirSync(path.dirname(textOf(to)), { recursive: true });
    copyFileSync(from, to);
  }
}

export function readlinkSync(name: unknown): string {
  return onPath("readlink", name, (link) => at(link, (root, way) => root.readlinkAt(way)));
}

export function symlinkSync(target: unknown, name: unknown): void {
  onPath("symlink", name, (link) => at(link, (root, way) => root.symlinkAt(witString(textOf(target)), way)));
}

export function realpathSync(name: unknown): string {
  return onPath("lstat", name, (start) => {
    // Scripts compare their own real path with argv[1], and may have no grant to look at their own file.
    if (start === programArguments()[0]) return start;
    stat(start);
    let real = ownFolderOf(start)?.[0] ?? "/";
    const rest = start.slice(real.length).split("/");
    for (let links = 0; rest.length > 0; ) {
      const next = path.resolve(real, rest.shift() as string);
      if (next === real || stat(next, false).type !== "symbolic-link") {
        real = next;
        continue;
      }
      if (++links > MAX_LINKS) fail("loop");
      const target = readlinkSync(next);
      if (target.startsWith("/")) real = "/";
      rest.unshift(...target.split("/"));
    }
    return real;
  });
}
realpathSync.native = realpathSync;

export function utimesSync(name: unknown, accessed: unknown, modified: unknown): void {
  const timestamp = (time: unknown): object => {
    const ms = time instanceof Date ? time.getTime() : Number(time) * 1000;
    return { tag: "timestamp", val: { seconds: BigInt(Math.floor(ms / 1000)), nanoseconds: ((ms % 1000) * 1e6) | 0 } };
  };
  onPath("utime", name, (file) =>
    at(
      file,
      (root, way) => root.setTimesAt({ symlinkFollow: true }, way, timestamp(accessed), timestamp(modified)),
      "edit",
    ),
  );
}

/** WASI has no permissions. A script's own folders are private already; anywhere else the user is told. */
export function chmodSync(name: unknown): void {
  accessSync(name);
  if (!isOwn(absolute(textOf(name)))) missing("fs.chmod");
}
