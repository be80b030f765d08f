// The kernel limits each process and each file. Only a control group could limit their sum, and few users may make
// one, so the sum is sampled.

import { lstatSync, readdirSync, readFileSync, statfsSync, statSync } from "node:fs";
import type { Jail } from "../../event/policy.js";
import { attempt, codeOf } from "../../system/errors.js";
import { MIB } from "../../system/units.js";

const SAMPLE_MS = 100;
/** What the kernel holds for a file, however small. */
const ENTRY_BYTES = 4096;

/** Calls `onOver` with a clause if the jail passes a limit. The result ends the sampling. */
export function meter(
  stage: string,
  caps: Jail,
  firstProcess: () => string | undefined,
  onOver: (why: string) => void,
): () => void {
  const usedOfAll = (): number => {
    const { blocks, bfree, bsize, files, ffree } = statfsSync(stage);
    return (blocks - bfree) * bsize + (files - ffree) * ENTRY_BYTES;
  };
  let lowest = usedOfAll();
  const sample = (): void => {
    const first = firstProcess();
    const root = `/proc/${first}/root/proc`;
    // Until the jail is set up, its first process has the host's root.
    if (!first || statSync(root).dev === statSync("/proc").dev) return;
    const processes = readdirSync(root).flatMap((name) => (/^\d+$/.test(name) ? `${root}/${name}` : []));
    const nameless = namelessBytes(processes);
    const sumOf = (file: string, fields: RegExp): number =>
      processes.reduce((sum, process) => sum + kilobytesIn(`${process}/${file}`, fields) * 1024, nameless);
    // The quick sum counts shared pages once for each process, so the slow one has the last word.
    const isOver =
      sumOf("status", /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm) > caps.allMemoryBytes &&
      sumOf("smaps_rollup", /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)/gm) > caps.allMemoryBytes;
    if (isOver) onOver(`its processes together took over ${caps.allMemoryBytes / MIB} MiB of memory`);

    // The stage is walked only once its whole file system has grown by as much.
    const used = usedOfAll();
    lowest = Math.min(lowest, used);
    if (used - lowest > caps.allFileBytes && isLarger(stage, caps.allFileBytes)) {
      onOver(`it wrote over ${caps.allFileBytes / MIB} MiB of files`);
    }
  };
  const timer = setInterval(() => attempt(sample), SAMPLE_MS).unref();
  return () => clearInterval(timer);
}

/** A process that hides its figures is judged by those that it can't hide. */
function kilobytesIn(file: string, fields: RegExp): number {
  const text = attempt(() => readFileSync(file, "latin1"));
  if (text === undefined)
    return file.endsWith("/status") ? 0 : kilobytesIn(file.replace(/\w+$/, "status"), /^VmRSS:\s*(\d+)/gm);
  return [...text.matchAll(fields)].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Of the open files that were removed, or never had a name. */
function namelessBytes(processes: string[]): number {
  const sizes = new Map<string, number>();
  for (const process of processes) {
    for (const fd of attempt(() => readdirSync(`${process}/fd`)) ?? []) {
      const stats = attempt(() => statSync(`${process}/fd/${fd}`));
      if (stats?.isFile() && stats.nlink === 0) sizes.set(`${stats.dev}:${stats.ino}`, stats.blocks * 512);
    }
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** What can't be looked at, as in a closed folder or by a name that isn't UTF-8, could be of any size. */
function isLarger(stage: string, most: number): boolean {
  let bytes = 0;
  const ahead = readdirSync(stage).flatMap((name) => (name.endsWith("-work") ? [] : `${stage}/${name}`));
  for (const path of ahead) {
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) for (const name of readdirSync(path)) ahead.push(`${path}/${name}`);
      bytes += ENTRY_BYTES + stats.blocks * 512;
    } catch (error) {
      if (codeOf(error) !== "ENOENT" || path.includes("\uFFFD")) return true;
    }
    if (bytes > most) return true;
  }
  return false;
}
