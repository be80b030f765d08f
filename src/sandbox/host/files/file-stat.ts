import { type BigIntStats, type Dirent, lstatSync } from "node:fs";

export type FileKind = "file" | "folder" | "link" | "special";

export interface FileStat {
  kind: FileKind;
  device: bigint;
  inode: bigint;
  links: bigint;
  size: bigint;
  isExecutable: boolean;
  /** In nanoseconds since 1970, and never before. */
  accessed: bigint;
  modified: bigint;
  changed: bigint;
}

/** Times to set, in nanoseconds since 1970. An absent one stays. */
export type NewTimes = Partial<Pick<FileStat, "accessed" | "modified">>;

/** Never follows a link. */
export function statIfThere(hostPath: string): FileStat | undefined {
  const stats = lstatSync(hostPath, { bigint: true, throwIfNoEntry: false });
  return stats && toFileStat(stats);
}

export function toFileStat(stats: BigIntStats): FileStat {
  const since1970 = (time: bigint): bigint => (time < 0n ? 0n : time);
  return {
    kind: kindOf(stats),
    device: stats.dev,
    inode: stats.ino,
    links: stats.nlink,
    size: stats.size,
    isExecutable: (stats.mode & 0o111n) !== 0n,
    accessed: since1970(stats.atimeNs),
    modified: since1970(stats.mtimeNs),
    changed: since1970(stats.ctimeNs),
  };
}

export function kindOf(entry: BigIntStats | Dirent): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "special";
}

export function isSameFile(a: FileStat, b: FileStat): boolean {
  return a.device === b.device && a.inode === b.inode;
}

/** The two times in seconds, as `utimes` takes them. */
export function timesToSet(stat: FileStat, { accessed, modified }: NewTimes): [number, number] {
  return [Number(accessed ?? stat.accessed) / 1e9, Number(modified ?? stat.modified) / 1e9];
}
