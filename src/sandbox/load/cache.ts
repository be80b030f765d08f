import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pack } from "msgpackr/pack";
import { unpack } from "msgpackr/unpack";
import { replaceFile } from "../../system/replace-file.js";
import { MIB } from "../../system/units.js";
import type { Shelves } from "./records.js";

/** Change this with the metering, the checks on a component, the records or the version of jco. */
const FORMAT = "compiled-5";
/** A trial speaks only for the compilers that it tried, and a build takes its list of Node's modules from this Node. */
const NODE = `node${Number.parseInt(process.versions.node, 10)}`;
const MAX_CACHE_BYTES = 512 * MIB;
const CHECKSUM_BYTES = 32;

/** Compiled hooks on disk. It is only ever a shortcut: an entry that is damaged, or can't be written, is a miss. */
export class CompiledCache {
  readonly #folder: string;

  constructor(cacheFolder: string) {
    this.#folder = join(cacheFolder, `${FORMAT}-${NODE}`);
  }

  read<Shelf extends keyof Shelves>(shelf: Shelf, key: string): Shelves[Shelf] | undefined {
    try {
      const file = readFileSync(join(this.#folder, `${shelf}-${key}`));
      const record = file.subarray(CHECKSUM_BYTES);
      return checksum(shelf, key, record).equals(file.subarray(0, CHECKSUM_BYTES)) ? unpack(record) : undefined;
    } catch {
      return undefined;
    }
  }

  write<Shelf extends keyof Shelves>(shelf: Shelf, key: string, value: Shelves[Shelf]): void {
    const record = pack(value);
    const entry = Buffer.concat([checksum(shelf, key, record), record]);
    bestEffort(() => replaceFile(join(this.#folder, `${shelf}-${key}`), entry, { private: true, durable: false }));
  }

  /** Removes the oldest entries past the size limit, with those of other formats and of V8's code. */
  prune(): void {
    bestEffort(() => {
      const inside = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));
      const entries = inside(dirname(this.#folder))
        .filter((folder) => basename(folder).startsWith("compiled-"))
        .flatMap(inside)
        .map((path) => ({ path, stats: statSync(path) }))
        .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
      let total = 0;
      for (const { path, stats } of entries) {
        total += stats.size;
        if (total > MAX_CACHE_BYTES) rmSync(path, { force: true });
      }
    });
  }
}

/** It covers the entry's name too, so that a whole entry under another's name counts as damaged. */
function checksum(shelf: string, key: string, record: Uint8Array): Buffer {
  return createHash("sha256").update(`${shelf}-${key}`).update(record).digest();
}

function bestEffort(work: () => void): void {
  try {
    work();
  } catch {}
}
