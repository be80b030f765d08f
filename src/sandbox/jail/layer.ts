// What jailed programs wrote, kept between runs on a shelf for each area. Only Barbless writes here, after a run, and
// it keeps links in a record instead of on the shelves, so that no path here ever leads elsewhere.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { isInside } from "../../../patterns/paths.js";
import { MAX_JAIL_LAYER } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { readStored } from "../../system/read-file.js";
import { replaceFile } from "../../system/replace-file.js";
import { newDraftName } from "../host/files/draft.js";
import { type Area, type Change, isOldFolder, makeOldFolder } from "./stage.js";
import { TOOLS_PATH } from "./system-mounts.js";
import { inTurn } from "./turns.js";

const LOCK_WAIT_MS = 5_000;
const LOG = /\.(?:log|jsonl|ndjson)$/;
const LINE_FEED = 0x0a;
const MAX_ADDITIONS = 16;

const pairs = z.array(z.tuple([z.string(), z.string()]));
const Additions = z.array(z.tuple([z.number(), z.number()]));
const Stored = z.object({
  version: z.literal(1),
  stamps: pairs,
  links: pairs,
  logs: z.optional(z.array(z.tuple([z.string(), Additions]))),
});

/** By paths on the shelves. `stamps` tell how the real file looked when the program's version was kept. */
interface Record {
  stamps: Map<string, string>;
  links: Map<string, string>;
  /** When each log was last added to, and how long it was before. */
  logs: Map<string, [atMs: number, length: number][]>;
}

export interface Kept {
  /** Paths in the jail that another run changed meanwhile, and whose change is now lost. */
  overwritten: Set<string>;
  hasEvicted: boolean;
}

export class Layer {
  constructor(readonly folder: string) {}

  /** Drops all that would hide a newer real file, and gives the links to put on the stage, each with its target. */
  async open(areas: Area[]): Promise<[path: string, target: string][]> {
    for (const { shelf } of areas) if (shelf) fs.mkdirSync(shelf, { recursive: true, mode: 0o700 });
    let record = this.#read();
    if (outdated(areas, record).length > 0) {
      record = await this.#change((current) => {
        for (const path of outdated(areas, current)) remove(path, current);
        return current;
      });
    }
    return areas.flatMap(({ shelf, path }) =>
      [...record.links].flatMap(([at, target]): [string, string][] =>
        shelf && isInside(shelf, at) ? [[join(path, relative(shelf, at)), target]] : [],
      ),
    );
  }

  /** Takes in the changes of a run that started at `sinceMs`. */
  keep(changes: Change[], sinceMs: number): Promise<Kept> {
    return this.#change((record) => {
      const overwritten = new Set<string>();
      for (const change of changes) if (keepOne(change, sinceMs, record)) overwritten.add(change.path);
      return { overwritten, hasEvicted: this.#evict(record) };
    });
  }

  #change<Result>(act: (record: Record) => Result): Promise<Result> {
    return inTurn(join(this.folder, "locks"), ["layer"], { wait: { leftMs: LOCK_WAIT_MS } }, async () => {
      const record = this.#read();
      try {
        return act(record);
      } finally {
        const [stamps, links, logs] = [record.stamps, record.links, record.logs].map((map: Map<string, unknown>) =>
          [...map].map(([at, value]) => [relative(this.folder, at), value]),
        );
        const text = JSON.stringify({ version: 1, stamps, links, logs });
        replaceFile(join(this.folder, "record.json"), text, { private: true, durable: false });
      }
    });
  }

  #read(): Record {
    const stored = readStored(join(this.folder, "record.json"), Stored);
    const map = <Value>(all: [string, Value][] = []) =>
      new Map(all.map(([at, value]) => [join(this.folder, at), value]));
    return { stamps: map(stored?.stamps), links: map(stored?.links), logs: map(stored?.logs) };
  }

  /** The oldest go first, since to refuse the newest would break every hook that logs, and for good. */
  #evict(record: Record): boolean {
    const shelves = fs.readdirSync(join(this.folder, "shelves")).map((name) => join(this.folder, "shelves", name));
    const entries = shelves.flatMap(pathsIn).flatMap((path) => {
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      return stats ? { path, stats, bytes: stats.isFile() ? stats.size : 0 } : [];
    });
    let bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
    let count = entries.length + record.links.size;
    const fits = (): boolean => bytes <= MAX_JAIL_LAYER.bytes && count <= MAX_JAIL_LAYER.entries;
    if (fits()) return false;
    for (const { path, stats, bytes: size } of entries.sort((a, b) => a.stats.ctimeMs - b.stats.ctimeMs)) {
      if (fits()) break;
      if (stats.isDirectory() && fs.readdirSync(path).length > 0) continue;
      remove(path, record);
      bytes -= size;
      count--;
    }
    for (const link of record.links.keys()) if (!fits() && count--) remove(link, record);
    return true;
  }
}

export function shelfIn(layerFolder: string, name: string): string {
  return join(layerFolder, "shelves", name);
}

export function isLog(path: string): boolean {
  return LOG.test(path);
}

/** Two runs appended to one log: what the second has after the lines that they share. */
export function linesAfter(first: Buffer, second: Buffer): Buffer {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  return second.subarray(same === 0 ? 0 : second.lastIndexOf(LINE_FEED, same - 1) + 1);
}

/** Whether it overwrote what another run wrote meanwhile. */
function keepOne({ area, path, kind, source, stats }: Change, sinceMs: number, record: Record): boolean {
  const shelf = area.shelf as string;
  const at = join(shelf, relative(area.path, path));
  const real = hasRealFiles(area) ? realEntry(path) : undefined;
  const isFolder = kind === "folder" || kind === "newFolder";
  const before = attempt(() => fs.lstatSync(at));
  const isContested = !!before?.isFile() && before.ctimeMs > sinceMs;
  if (kind === "other" || (real && !real.isDirectory() && real.ctimeMs > sinceMs)) return false;

  // Nothing may take the place of a real folder, in which the user can make a file at any time.
  if (!isFolder && (real?.isDirectory() || (kind === "removed" && !real))) {
    if (!isContested) remove(at, record);
    return false;
  }
  const makeFolder = (folder: string, inJail: string): void => {
    if (folder === shelf || attempt(() => fs.lstatSync(folder).isDirectory())) return;
    makeFolder(dirname(folder), dirname(inJail));
    remove(folder, record);
    makeOldFolder(folder);
    if (hasRealFiles(area)) record.stamps.set(folder, realStamp(inJail));
  };
  if (isFolder) {
    if (kind === "newFolder" && before?.isDirectory() && isOldFolder(before)) empty(at, sinceMs, record);
    makeFolder(at, path);
    return false;
  }

  makeFolder(dirname(at), dirname(path));
  if (kind !== "file" || !before?.isFile()) remove(at, record);
  if (hasRealFiles(area)) record.stamps.set(at, realStamp(path));
  if (kind === "link") record.links.set(at, fs.readlinkSync(source));
  else if (kind === "removed") fs.linkSync(removalMark(join(shelf, "../../removed")), at);
  else {
    fs.chmodSync(source, ((stats as fs.Stats).mode & 0o777) | 0o400);
    const additions = record.logs.get(at) ?? [];
    if (isContested && isLog(path)) {
      // Two runs may add the very same line, so only what the log held when this one took its copy is shared.
      const [, shared] = additions.find(([atMs]) => atMs > (stats?.birthtimeMs || Number.POSITIVE_INFINITY)) ?? [];
      fs.appendFileSync(at, linesAfter(fs.readFileSync(at).subarray(0, shared), fs.readFileSync(source)));
    } else copyWhole(source, at, stats as fs.Stats, join(shelf, "../..", newDraftName()));
    if (isLog(path)) {
      additions.push([fs.lstatSync(at).ctimeMs, before?.isFile() ? before.size : 0]);
      record.logs.set(at, additions.slice(-MAX_ADDITIONS));
    }
  }
  return isContested && !isLog(path);
}

/** To an overlay, this device means that there is no file. Node can't make one, so all are links to the first. */
function removalMark(path: string): string {
  const env = { PATH: TOOLS_PATH };
  if (!fs.existsSync(path)) execFileSync("mknod", [path, "c", "0", "0"], { env, stdio: "pipe" });
  return path;
}

function copyWhole(source: string, to: string, { atime, mtimeMs }: fs.Stats, draft: string): void {
  try {
    fs.copyFileSync(source, draft);
    fs.utimesSync(draft, atime, mtimeMs / 1000);
    fs.renameSync(draft, to);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Spares what other runs have kept since this one started. */
function empty(folder: string, sinceMs: number, record: Record): void {
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name))) {
    if (fs.lstatSync(path).ctimeMs <= sinceMs) remove(path, record);
  }
  if (fs.lstatSync(folder).birthtimeMs > sinceMs) return;
  for (const link of record.links.keys()) if (isInside(folder, link)) remove(link, record);
}

function remove(path: string, { stamps, links, logs }: Record): void {
  const stats = attempt(() => fs.lstatSync(path));
  if (stats) fs.rmSync(path, { recursive: true, force: true });
  for (const map of [stamps, links, logs]) {
    map.delete(path);
    if (stats?.isDirectory()) for (const each of map.keys()) if (each.startsWith(`${path}/`)) map.delete(each);
  }
}

function hasRealFiles({ kind }: Area): boolean {
  return kind === "tree" || kind === "git";
}

/** An entry that the record lacks, as after a kill, counts as outdated. */
function outdated(areas: Area[], { stamps, links }: Record): string[] {
  return areas.filter(hasRealFiles).flatMap(({ path, shelf = "" }) =>
    [...pathsIn(shelf), ...[...links.keys()].filter((link) => isInside(shelf, link))].filter((at) => {
      const [then, now] = [stamps.get(at), realStamp(path + at.slice(shelf.length))];
      return then !== now && !(then === "absent" && now === "folder" && attempt(() => fs.lstatSync(at).isDirectory()));
    }),
  );
}

/** A program can put a folder in the place of one of the project's links. What that leads to is none of its business. */
export function realEntry(path: string): fs.Stats | undefined {
  return attempt(() => {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    return stats && fs.realpathSync.native(dirname(path)) === dirname(path) ? stats : undefined;
  });
}

function realStamp(path: string): string {
  const stats = realEntry(path);
  if (!stats) return "absent";
  return stats.isDirectory() ? "folder" : `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

/** Other processes may be changing the folder. */
function pathsIn(folder: string): string[] {
  return (attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? [path, ...pathsIn(path)] : [path];
  });
}
