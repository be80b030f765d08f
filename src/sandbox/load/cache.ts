import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { pack } from "msgpackr/pack";
import { unpack } from "msgpackr/unpack";
import { attempt } from "../../system/errors.js";
import { packageFile } from "../../system/package-files.js";
import { replaceFile } from "../../system/replace-file.js";
import { MIB } from "../../system/units.js";
import type { Shelves } from "./records.js";

/** For each program whose results are kept, a hash of all that shapes them. scripts/build-versions.js makes it. */
export const CACHE_VERSIONS: Record<"bundler" | "snapshotter" | "compiler" | "readyMade" | "gitViews", string> =
  JSON.parse(readFileSync(packageFile("dist/cache-versions.json"), "utf8"));
/** Compressed entries that come with the package, for every Node. src/toolchain/precompiler.entry.ts makes them. */
export const SHIPPED_CACHE: string = packageFile("dist/compiled");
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
    return attempt(() => valueIn(name, readFileSync(join(this.#folder, name)))) ?? attempt(() => this.#unship(name));
  }

  write<Shelf extends keyof Shelves>(shelf: Shelf, key: string, value: Shelves[Shelf]): void {
    const name = `${shelf}-${this.#version}-${key}`;
    this.#keep(name, entryOf(name, value));
  }

  /** The entry, which is made and kept if there is none. */
  async obtain<Shelf extends keyof Shelves>(
    shelf: Shelf,
    key: string,
    make: () => Shelves[Shelf] | Promise<Shelves[Shelf]>,
  ): Promise<Shelves[Shelf]> {
    const known = this.read(shelf, key);
    if (known) return known;
    const made = await make();
    this.write(shelf, key, made);
    return made;
  }

  /** Writes an entry into the package, and gives its name. */
  ship<Shelf extends keyof Shelves>(shelf: Shelf, key: string, value: Shelves[Shelf]): string {
    const name = `${shelf}-${this.#version}-${key}`;
    replaceFile(join(SHIPPED_CACHE, name), gzipSync(entryOf(name, value), { level: 9 }), { durable: false });
    return name;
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

  /** The copy spares each later process the inflating. */
  #unship(name: string) {
    const entry = gunzipSync(readFileSync(join(SHIPPED_CACHE, name)));
    const value = valueIn(name, entry);
    if (value) this.#keep(name, entry);
    return value;
  }

  #keep(name: string, entry: Buffer): void {
    attempt(() => replaceFile(join(this.#folder, name), entry, { private: true, durable: false }));
  }
}

function entryOf(name: string, value: unknown): Buffer {
  const record = pack(value);
  return Buffer.concat([checksum(name, record), record]);
}

function valueIn(name: string, entry: Buffer) {
  const record = entry.subarray(CHECKSUM_BYTES);
  return checksum(name, record).equals(entry.subarray(0, CHECKSUM_BYTES)) ? unpack(record) : undefined;
}

/** It covers the entry's name too, so that a whole entry under another's name counts as damaged. */
function checksum(name: string, record: Uint8Array): Buffer {
  return createHash("sha256").update(name).update(record).digest();
}
