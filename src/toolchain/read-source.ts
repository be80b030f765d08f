import { setImmediate } from "node:timers/promises";
import { CACHE_VERSIONS, CompiledCache } from "../sandbox/load/cache.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import { sha256 } from "../system/digest.js";
import { InputError, messageOf } from "../system/errors.js";
import { type FileStamps, stampOf } from "../system/file-stamps.js";
import { packageFile } from "../system/package-files.js";
import type {
  BuildRecord,
  BundleJob,
  Needs,
  ScriptStart,
  SnapshotJob,
  SnapshotLimits,
  SourceKind,
  SourceRecord,
} from "./records.js";

type Program = "bundler" | "snapshotter";

const MAX_READINGS = 3;
const TURN_MS = 1;

export interface SourceOptions {
  /** Without one, nothing is cached. */
  cacheFolder?: string;
  /** For a project's source: the real path of the folder outside which nothing may be read. */
  confineTo?: string;
  /** Comes to watch every file that the result depends on, even if there is only an error. */
  stamps?: FileStamps;
  /** Ends the reading, and a later build. */
  signal?: AbortSignal;
  limits?: SnapshotLimits;
  /** For a script that was a command. */
  start?: ScriptStart;
  /** Called if the cache lacks the bundle. */
  onMiss?: () => void;
}

export interface Source extends Omit<HookModule, "bytes"> {
  kind: SourceKind;
  needs: Needs;
  /** Builds what was read, whatever has happened to the files since. `events` are those that it has handlers for. */
  build(signal?: AbortSignal): Promise<{ component: Uint8Array; events: string[] }>;
}

/** Reads and bundles a source, given by its absolute path, or finds that none of its files has changed. */
export async function readSource(entry: string, options: SourceOptions = {}): Promise<Source> {
  const { result } = await currentRecord(entry, options);
  if ("refusal" in result) throw new InputError(result.refusal);

  const { bundle, ...facts } = result;
  const cacheKey = sha256(`${CACHE_VERSIONS.snapshotter}\n${bundle.javascript}`);
  const build: Source["build"] = async (signal) => {
    const cache = cacheFor("snapshotter", options);
    let record = cache?.read("builds", cacheKey);
    if (!record) {
      const job: SnapshotJob = { bundle, limits: options.limits };
      record = await inChild<BuildRecord>("snapshotter", job, entry, { ...options, signal: signal ?? options.signal });
      cache?.write("builds", cacheKey, record);
    }
    if ("refusal" in record) throw new InputError(`${entry} can't be built. ${record.refusal}`);
    return record;
  };
  return { ...facts, cacheKey, kind: bundle.kind, size: bundle.javascript.length, build };
}

function cacheFor(program: Program, { cacheFolder }: SourceOptions): CompiledCache | undefined {
  return cacheFolder === undefined ? undefined : new CompiledCache(cacheFolder, program);
}

async function currentRecord(entry: string, options: SourceOptions): Promise<SourceRecord> {
  const cache = cacheFor("bundler", options);
  const job: BundleJob = { entry, confineTo: options.confineTo, start: options.start };
  const key = sha256(JSON.stringify([job, packageFile("")]));
  const holds = async ({ stamps }: SourceRecord): Promise<boolean> => {
    if (options.confineTo === undefined) for (const [path] of stamps) options.stamps?.watch(path);
    // A project chooses how many paths there are, and how slow each is to look up, so no event waits for them all.
    let turnEnd = performance.now() + TURN_MS;
    for (const [path, stamp] of stamps) {
      if (stampOf(path) !== stamp) return false;
      if (performance.now() < turnEnd) continue;
      await setImmediate(undefined, { signal: options.signal });
      turnEnd = performance.now() + TURN_MS;
    }
    return true;
  };
  const watched = (record: SourceRecord): SourceRecord => {
    if (options.confineTo !== undefined) options.stamps?.watchInTurns(record.stamps);
    return record;
  };
  const known = cache?.read("sources", key);
  if (known && (await holds(known))) return watched(known);
  options.onMiss?.();

  // A file that changes before the caller's stamps are taken would never be noticed, so such a reading is repeated.
  for (let reading = 1; ; reading++) {
    const record = await inChild<SourceRecord>("bundler", job, entry, options);
    if (!(await holds(record)) && reading < MAX_READINGS) continue;
    cache?.write("sources", key, record);
    cache?.prune();
    return watched(record);
  }
}

async function inChild<Answer>(program: Program, job: object, entry: string, options: SourceOptions) {
  const { runInChild } = await import("../system/run-in-child.js");
  try {
    return await runInChild<Answer>(program, job, {
      untrusted: options.confineTo !== undefined,
      signal: options.signal,
    });
  } catch (error) {
    throw new Error(`${entry} could not be built: ${messageOf(error)}.`);
  }
}
