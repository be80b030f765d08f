import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pack } from "msgpackr/pack";
import { unpack } from "msgpackr/unpack";
import { MIB } from "../../event/limits.js";
import type { Shelves } from "./records.js";

/** Change this with the metering, the checks on a component, the records or the version of jco. */
const FORMAT = "compiled-1";
const MAX_CACHE_BYTES = 512 * MIB;
const CHECKSUM_BYTES = 32;

/** Compiled hooks on disk. It is only ever a shortcut: an entry that is damaged, or can't be written, is a miss. */
export class CompiledCache {
  readonly #folder: string;

  constructor(cacheFolder: string) {
    this.#folder = join(cacheFolder, FORMAT);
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
    const draft = join(this.#folder, `draft-${randomUUID()}`);
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([checksum(shelf, key, record), record]), { mode: 0o600 });
      renameSync(draft, join(this.#folder, `${shelf}-${key}`));
    } catch {
      bestEffort(() => rmSync(draft, { force: true }));
    }
  }

  /** Removes the oldest entries past the size limit. */
  prune(): void {
    bestEffort(() => {
      const entries = readdirSync(this.#folder)
        .map((name) => join(this.#folder, name))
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
