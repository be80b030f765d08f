// Does without overlays, which need bubblewrap 0.11 and a file system that allows them. The folders in which a program
// is likely to write are copied to the stage, and the others are mounted read-only.

import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { MAX_JAIL_MOUNTS } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import type { Area, Stage } from "./stage.js";

/** Of one folder that is copied, and of all those together that are copied in case they are needed. */
const MAX_ENTRIES = 300;
const MAX_ALL_ENTRIES = 1_000;
/** A larger file is mounted. */
const MAX_COPIED_BYTES = 256 * 1024;

/** Where programs write without having done so before. */
const LIKELY: Partial<Record<Area["kind"], RegExp>> = {
  tree: /^(?:\.(?!venv|github|yarn|next)[^/]+(?:\/(?!worktrees|skills|agents|commands)[^/]+){0,2}|(?:logs?|te?mp|state|backups?)(?:\/[^/]+)?)$/,
  git: /^(?:worktrees(?:\/[^/]+)?|hooks|info)$/,
};
/** What the package managers only read of their caches. They lock and rewrite the small rest. */
const UNPACKED = /\/(?:archive-v\d+\/[^/]+|content-v\d+|node_modules)$/;

interface Folder {
  area: Area;
  name: string;
  /** False below a link or a hidden folder, where the base must not be looked at. */
  hasBase: boolean;
  isInCopy: boolean;
}

/** Call it when all else is on the stage. Gives what is mounted over a real file or folder, which a rename uncovers. */
export function mountCopies(stage: Stage): string[] {
  for (const area of stage.areas) {
    for (const path of area.hiddenFolders ?? []) stage.putFolder(path, area);
    for (const path of area.hiddenFiles ?? []) stage.put(path, (own) => fs.writeFileSync(own, ""), area);
  }
  const hidden = new Set(stage.areas.flatMap((area) => area.hiddenFolders ?? []));
  const needed = stage.areas.map((area): Folder => ({ area, name: "", hasBase: !!area.base, isInCopy: false }));
  const likely: Folder[] = [];
  const covering: string[] = [];
  let copied = 0;

  const show = ({ area, name, hasBase, isInCopy }: Folder, room: number): void => {
    const [path, own, base] = [area.path, stage.rootOf(area), area.base].map((root) => join(root ?? "", name)) as [
      string,
      string,
      string,
    ];
    const real = hasBase ? entriesOf(base) : new Map<string, fs.Dirent>();
    const placed = entriesOf(own);
    const lacking = [...real.values()].filter((entry) => !placed.has(entry.name));
    // A name that isn't UTF-8 can't be passed on.
    const isCopy =
      (area.kind === "packages" || lacking.length <= Math.max(0, room)) &&
      !lacking.some((entry) => entry.name.includes("\uFFFD"));
    const inner = (entry: string): Folder => ({
      area,
      name: join(name, entry),
      hasBase: !!real.get(entry)?.isDirectory() && !hidden.has(join(path, entry)),
      isInCopy: isCopy,
    });

    if (!isCopy) {
      if (isInCopy || name === "") stage.mounts.push({ how: ["--ro-bind", base], path });
      for (const [entry, dirent] of placed) {
        const under = real.get(entry);
        if (!under || under.isSymbolicLink() || stage.isMountPoint(join(own, entry))) continue;
        if (dirent.isDirectory() && under.isDirectory()) needed.push(inner(entry));
        else if (dirent.isFile() && !under.isDirectory()) {
          stage.mounts.push({ how: ["--bind", join(own, entry)], path: join(path, entry) });
          covering.push(join(path, entry));
        }
      }
      return;
    }
    if (area.kind !== "packages") copied += lacking.length;
    if (!isInCopy) stage.mounts.push({ how: ["--bind", own], path });
    if (!isInCopy && hidden.has(path)) covering.push(path);
    const kept = area.shelf ? entriesOf(join(area.shelf, name)) : new Map<string, fs.Dirent>();
    for (const [entry, dirent] of new Map([...real, ...kept, ...placed])) {
      const [at, from] = [join(path, entry), join(kept.has(entry) ? join(area.shelf ?? "", name) : base, entry)];
      if (stage.isMountPoint(join(own, entry))) continue;
      if (!dirent.isDirectory()) {
        // A file may be gone by now.
        if (!placed.has(entry)) attempt(() => copyEntry(stage, area, from, at, kept.has(entry)));
      } else if (placed.has(entry) || kept.has(entry) || (area.kind === "packages" && !UNPACKED.test(at))) {
        stage.putFolder(at, area);
        needed.push(inner(entry));
      } else if (LIKELY[area.kind]?.test(relative(area.path, at))) {
        stage.putFolder(at, area);
        likely.push(inner(entry));
      } else stage.mount({ how: ["--ro-bind-try", from], path: at });
    }
  };

  for (const folder of needed)
    show(folder, folder.name ? Math.min(MAX_ENTRIES, MAX_ALL_ENTRIES - copied) : MAX_ALL_ENTRIES);
  const before = copied;
  for (const folder of likely) show(folder, MAX_ENTRIES - (copied - before));
  if (stage.mounts.length > MAX_JAIL_MOUNTS) {
    throw new Error(
      `the project needs over ${MAX_JAIL_MOUNTS} mounts, as for ${dirname(covering[0] ?? "/")}. With bubblewrap 0.11 it needs none.`,
    );
  }
  return covering;
}

function entriesOf(folder: string): Map<string, fs.Dirent> {
  const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return new Map(entries.map((entry) => [entry.name, entry]));
}

/** Sockets and pipes stay out, and so does what the layer notes as removed. */
function copyEntry(stage: Stage, area: Area, from: string, path: string, isKept: boolean): void {
  const stats = fs.lstatSync(from);
  if (stats.isSymbolicLink()) stage.put(path, (own) => fs.symlinkSync(fs.readlinkSync(from), own), area);
  if (!stats.isFile()) return;
  const copy = (own: string): void => {
    fs.copyFileSync(from, own);
    fs.utimesSync(own, stats.atime, stats.mtimeMs / 1000);
  };
  const own = isKept || stats.size <= MAX_COPIED_BYTES ? stage.put(path, copy, area) : undefined;
  // Some systems run no program from /dev/shm.
  const cannotRun = own && stats.mode & 0o100 && attempt(() => fs.accessSync(own, fs.constants.X_OK) ?? true) !== true;
  if (!own || cannotRun) stage.mount({ how: ["--ro-bind-try", from], path, isFile: true });
}
