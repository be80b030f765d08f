import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pack } from "msgpackr/pack";
import { unpack } from "msgpackr/unpack";
import { attempt } from "../../system/errors.js";
import { packageFile } from "../../system/package-files.js";
import { replaceFile } from "../../system/replace-file.js";
import { MIB } from "../../system/units.js";
import type { Shelves } from "./records.js";

/** For each program whose results are kept, a hash of all that shapes them. scripts/build-versions.js makes it. */
export const CACHE_VERSIONS: Record<"bundler" | "snapshotter" | "compiler" | "gitViews", string> = JSON.parse(
  readFileSync(packageFile("dist/cache-versions.json"), "utf8"),
);
/** A trial speaks only for the compilers that it tried, and a build takes its list of Node's modules from this Node. */
const NODE = `node${Number.parseInt(process.versions.node, 10)}`;
const MAX_CACHE_BYTES = 512 * MIB;
const CHECKSUM_BYTES = 32;

/** Compiled hooks on disk. It is only ever a shortcut: an entry that is damaged, or can't be written, is a miss. */
export class CompiledCache {
  readonly #folder: string;
  readonly #version: string;

  constructor(cacheFolder: string, madeBy: keyof typeof CACHE_VERSIONS = "compiler") {
    this.#folder = join(cacheFolder, `compiled-${NODE}`);
    this.#version = CACHE_VERSIONS[madeBy];
  }

  read<Shelf extends keyof Shelves>(shelf: Shelf, key: string): Shelves[Shelf] | undefined {
    const name = `${shelf}-${this.#version}-${key}`;
    return attempt(() => {
      const file = readFileSync(join(this.#folder, name));
      const record = file.subarray(CHECKSUM_BYTES);
      return checksum(name, record).equals(file.subarray(0, CHECKSUM_BYTES)) ? unpack(record) : undefined;
    });
  }

  write<Shelf extends keyof Shelves>(shelf: Shelf, key: string, value: Shelves[Shelf]): void {
    const name = `${shelf}-${this.#version}-${key}`;
    const record = pack(value);
    const entry = Buffer.concat([checksum(name, record), record]);
    attempt(() => replaceFile(join(this.#folder, name), entry, { private: true, durable: false }));
  }

  /** Removes the oldest entries past the size limit, whichever version of Barbless or of Node made them. */
  prune(): void {
    attempt(() => {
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
function checksum(name: string, record: Uint8Array): Buffer {
  return createHash("sha256").update(name).update(record).digest();
}
