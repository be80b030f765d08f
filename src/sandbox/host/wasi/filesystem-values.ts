// The values of wasi:filesystem/types, as jco's bindings spell them.
import type { Datetime, DescriptorStat, DescriptorType } from "../../../../guest-sdk/wasi.generated.js";
import type { FileKind, FileStat, NewTimes } from "../files/file-stat.js";
import { NS_PER_SECOND, wallNow } from "../time.js";
import { toDatetime } from "./clocks.js";

export interface PathFlags {
  symlinkFollow: boolean;
}

export type OpenFlags = Record<"create" | "directory" | "exclusive" | "truncate", boolean>;

export type DescriptorFlags = Record<"read" | "write" | "mutateDirectory", boolean>;

export type NewTimestamp = { tag: "no-change" | "now" } | { tag: "timestamp"; val: Datetime };

export interface MetadataHash {
  lower: bigint;
  upper: bigint;
}

export const DESCRIPTOR_TYPES: Record<FileKind, DescriptorType> = {
  file: "regular-file",
  folder: "directory",
  link: "symbolic-link",
  special: "unknown",
};

export function toDescriptorStat(stat: FileStat): DescriptorStat {
  return {
    type: DESCRIPTOR_TYPES[stat.kind],
    linkCount: stat.links,
    size: stat.size,
    dataAccessTimestamp: toDatetime(stat.accessed),
    dataModificationTimestamp: toDatetime(stat.modified),
    statusChangeTimestamp: toDatetime(stat.changed),
  };
}

/** C libraries take `lower` for the inode. */
export function toMetadataHash({ inode, device }: FileStat): MetadataHash {
  return { lower: inode, upper: device };
}

export function toNewTimes(accessed: NewTimestamp, modified: NewTimestamp): NewTimes {
  const toTime = (time: NewTimestamp): bigint | undefined => {
    if (time.tag === "timestamp") return time.val.seconds * NS_PER_SECOND + BigInt(time.val.nanoseconds);
    return time.tag === "now" ? wallNow() : undefined;
  };
  return { accessed: toTime(accessed), modified: toTime(modified) };
}
