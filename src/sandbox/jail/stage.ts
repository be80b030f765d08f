// One run's own files. All that a jailed program writes lands here, in memory, and no other process shares it.

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { TOOLS_PATH } from "./system-mounts.js";

/** A folder that the program can write in. It shows the stage over `shelf` over `base`. */
export interface Area {
  kind: "tree" | "git" | "home" | "tmp" | "packages";
  path: string;
  base?: string;
  /** Where what earlier runs wrote is kept. */
  shelf?: string;
  hiddenFiles?: string[];
  hiddenFolders?: string[];
}

export interface Mount {
  /** bubblewrap's words, but for the last, which is `path`. */
  how: string[];
  path: string;
  isFile?: boolean;
}

export interface Change {
  area: Area;
  /** In the jail. */
  path: string;
  /** `newFolder`: it has none of the entries of an earlier folder at that path. */
  kind: "file" | "link" | "folder" | "newFolder" | "removed" | "other";
  /** On the stage. */
  source: string;
  stats?: fs.Stats;
}

export const STAGES: string = "/dev/shm";
/** It has its process's id, and the namespace in which that counts. */
const STAGE_NAME = /^barbless-jail-(\d+)-(\d*)/;
const NAMESPACE = `${attempt(() => fs.statSync("/proc/self/ns/pid").ino)}`;
const SWEEP_MS = 10_000;
const ABANDONED_MS = 60 * 60_000;
/** A shell doesn't read a file that is empty, and so would leave no trace. */
const STAND_IN = "\n";
const UNREAD = 1;
/**
 * Node can't read the attribute by which an overlay tells that a folder was removed and made again. But a folder that
 * was only written in inherits its mode and its access time, and a program seldom sets both.
 */
const OLD_FOLDER = { mode: 0o1755, atime: new Date("2038-01-01") };

export function makeOldFolder(path: string): void {
  fs.mkdirSync(path, OLD_FOLDER.mode);
  fs.utimesSync(path, OLD_FOLDER.atime, new Date());
}

export function isOldFolder({ mode, atimeMs }: fs.Stats): boolean {
  return (mode & 0o1000) !== 0 || atimeMs === OLD_FOLDER.atime.getTime();
}

export class Stage {
  readonly folder: string;
  /** By the clock that stamps files. */
  readonly startedMs: number;
  readonly mounts: Mount[] = [];
  /** What was put on the stage before the run, by its path there. A mount covers the entries that have no stamp. */
  readonly #placed = new Map<string, { area: Area; stamp?: string }>();
  readonly #standIns = new Map<string, string>();
  readonly #innerFirst: Area[];

  constructor(readonly areas: Area[]) {
    sweep();
    this.folder = fs.mkdtempSync(join(STAGES, `barbless-jail-${process.pid}-${NAMESPACE}-`));
    this.startedMs = fs.statSync(this.folder).ctimeMs;
    this.#innerFirst = areas.toSorted((a, b) => b.path.length - a.path.length);
    for (const area of areas) fs.mkdirSync(this.rootOf(area));
    for (const area of areas) this.#reserve(area.path, false);
  }

  rootOf(area: Area): string {
    return join(this.folder, `${this.areas.indexOf(area)}`);
  }

  areaAround(path: string): Area | undefined {
    return this.#innerFirst.find((area) => area.path !== path && isInside(area.path, path));
  }

  /** bubblewrap follows links on its way to a mount point, so each is made here, where no earlier run's link counts. */
  mount(mount: Mount): void {
    this.#reserve(mount.path, mount.isFile ?? false);
    this.mounts.push(mount);
  }

  /** Has `make` create the entry for a path of the jail, unless the place is taken. Gives its path on the stage. */
  put(path: string, make: (own: string) => void, area = this.areaAround(path)): string | undefined {
    if (!area) {
      const own = join(this.folder, `file-${this.mounts.length}`);
      make(own);
      this.mounts.push({ how: ["--bind", own], path });
      return own;
    }
    const own = join(this.rootOf(area), relative(area.path, path));
    if (this.#placed.has(own) || !this.putFolder(dirname(path), area)) return undefined;
    make(own);
    this.#placed.set(own, { area, stamp: stampOf(fs.lstatSync(own)) });
    return own;
  }

  /** Whether a folder is there now, rather than a file, a link or a mount. */
  putFolder(path: string, area: Area): boolean {
    if (path === area.path) return true;
    this.put(path, makeOldFolder, area);
    return this.#placed.get(join(this.rootOf(area), relative(area.path, path)))?.stamp === "folder";
  }

  /** Puts a blank file that tells afterwards whether it was read. */
  putStandIn(path: string): void {
    const own = this.put(path, (each) => {
      fs.writeFileSync(each, STAND_IN);
      fs.utimesSync(each, UNREAD, new Date());
    });
    if (own) this.#standIns.set(path, own);
  }

  isMountPoint(own: string): boolean {
    return this.#placed.has(own) && this.#placed.get(own)?.stamp === undefined;
  }

  /** The stand-ins that were read. Like `changes` and `close`, it must wait until the jail's last process is dead. */
  readStandIns(): string[] {
    const wasRead = (own: string): boolean => {
      const stats = attempt(() => fs.lstatSync(own));
      return stats !== undefined && stats.atimeMs > UNREAD * 1000 && stampOf(stats) === this.#placed.get(own)?.stamp;
    };
    const isRead = (own: string): boolean =>
      this.#placed.has(own) ? wasRead(own) : fs.statSync(own).atimeMs > UNREAD * 1000;
    return [...this.#standIns].flatMap(([path, own]) => (isRead(own) ? path : []));
  }

  /** A folder comes before what is in it. Nothing, if there are over `most`. */
  changes(most: number): Change[] | undefined {
    const changes: Change[] = [];
    const missing = new Map(this.#placed);
    const add = (area: Area, source: string, kind: Change["kind"], stats?: fs.Stats): unknown =>
      changes.push({ area, path: join(area.path, relative(this.rootOf(area), source)), kind, source, stats });
    const ahead = this.areas.map((area): [Area, string] => [area, this.rootOf(area)]);
    for (const [area, folder] of ahead) {
      attempt(() => fs.chmodSync(folder, 0o700));
      for (const source of (attempt(() => fs.readdirSync(folder)) ?? []).map((name) => join(folder, name))) {
        missing.delete(source);
        const stats = this.isMountPoint(source) ? undefined : attempt(() => fs.lstatSync(source));
        if (!stats) continue;
        if (stats.isDirectory()) ahead.push([area, source]);
        const kind = kindOf(stats);
        if (kind === "newFolder" || stampOf(stats) !== this.#placed.get(source)?.stamp) add(area, source, kind, stats);
        if (changes.length > most) return undefined;
      }
    }
    for (const [source, { area, stamp }] of missing) if (stamp) add(area, source, "removed");
    return changes;
  }

  close(): void {
    removeTree(this.folder);
  }

  #reserve(path: string, isFile: boolean): void {
    const area = this.areaAround(path);
    const own = area && this.put(path, (each) => (isFile ? fs.writeFileSync(each, "") : fs.mkdirSync(each)), area);
    if (area && own) this.#placed.set(own, { area });
  }
}

function kindOf(stats: fs.Stats): Change["kind"] {
  if (stats.isDirectory()) return isOldFolder(stats) ? "folder" : "newFolder";
  // An overlay notes a removal as a device.
  if (stats.isCharacterDevice()) return "removed";
  return stats.isFile() ? "file" : stats.isSymbolicLink() ? "link" : "other";
}

function stampOf(stats: fs.Stats): string {
  return stats.isDirectory() ? "folder" : `${stats.ino}:${stats.mode}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

/** A program can leave folders that are closed, or nested deeper than a path can say. */
function removeTree(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    const env = { PATH: TOOLS_PATH };
    spawnSync("/bin/sh", ["-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', folder], { env, stdio: "ignore" });
  }
}

let sweptAt = Number.NEGATIVE_INFINITY;

/** Removes the stages of processes that were killed. One in another container only looks dead, hence the long wait. */
function sweep(): void {
  if (Date.now() - sweptAt < SWEEP_MS) return;
  sweptAt = Date.now();
  for (const name of fs.readdirSync(STAGES)) {
    const [, pid, namespace] = STAGE_NAME.exec(name) ?? [];
    const stats = pid && !fs.existsSync(`/proc/${pid}`) ? attempt(() => fs.lstatSync(join(STAGES, name))) : undefined;
    const isOwn = stats?.isDirectory() && stats.uid === process.getuid?.();
    const waitMs = namespace === NAMESPACE ? SWEEP_MS : ABANDONED_MS;
    if (stats && isOwn && Date.now() - stats.mtimeMs > waitMs) removeTree(join(STAGES, name));
  }
}
