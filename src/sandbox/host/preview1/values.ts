import { wasi } from "@bjorn3/browser_wasi_shim";
import type { FileKind, FileStat, NewTimes } from "../files/file-stat.js";
import { wallNow } from "../time.js";

export const FILETYPES: Record<FileKind, number> = {
  file: wasi.FILETYPE_REGULAR_FILE,
  folder: wasi.FILETYPE_DIRECTORY,
  link: wasi.FILETYPE_SYMBOLIC_LINK,
  special: wasi.FILETYPE_UNKNOWN,
};

/** Rights decide nothing here, but C libraries ask only for those that a folder claims. */
const ALL_RIGHTS = 2n ** 30n - 1n;

export type Answer<Fields> = { ret: number } & Fields;

export const OK: { ret: number } = { ret: wasi.ERRNO_SUCCESS };

export function fdstat(filetype: number, flags: number = 0, lacking: number = 0): Answer<{ fdstat: wasi.Fdstat }> {
  const fdstat = new wasi.Fdstat(filetype, flags);
  fdstat.fs_rights_base = ALL_RIGHTS & ~BigInt(lacking);
  fdstat.fs_rights_inherited = ALL_RIGHTS;
  return { ...OK, fdstat };
}

export function filestat(stat: FileStat): Answer<{ filestat: wasi.Filestat }> {
  return { ...OK, filestat: new Filestat(stat) };
}

export function toNewTimes(accessed: bigint, modified: bigint, flags: number): NewTimes {
  const toTime = (time: bigint, given: number, now: number): bigint | undefined => {
    if (flags & now) return wallNow();
    return flags & given ? BigInt.asUintN(64, time) : undefined;
  };
  return {
    accessed: toTime(accessed, wasi.FSTFLAGS_ATIM, wasi.FSTFLAGS_ATIM_NOW),
    modified: toTime(modified, wasi.FSTFLAGS_MTIM, wasi.FSTFLAGS_MTIM_NOW),
  };
}

/** The shim's own class writes the three times at the wrong offsets. */
class Filestat extends wasi.Filestat {
  readonly #fields: bigint[];

  constructor({ device, inode, kind, links, size, accessed, modified, changed }: FileStat) {
    super(inode, FILETYPES[kind], size);
    this.#fields = [device, inode, BigInt(FILETYPES[kind]), links, size, accessed, modified, changed];
  }

  override write_bytes(view: DataView, pointer: number): void {
    for (const [index, field] of this.#fields.entries()) view.setBigUint64(pointer + 8 * index, field, true);
  }
}
