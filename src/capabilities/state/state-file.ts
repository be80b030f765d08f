import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import * as z from "zod/mini";
import { HostError } from "../../event/host-error.js";
import { MIB } from "../../event/limits.js";
import { codeOf, messageOf } from "../../system/errors.js";

const VERSION = 1;
const FILE = "state.json";
const DRAFT_SUFFIX = ".draft";

const MAX_BYTES = 1 * MIB;
const MAX_KEYS = 10_000;

/** How long the lock of a killed process holds others up. It is well under a Wasm hook's default deadline. */
const STALE_LOCK_MS = 2_000;
const LOCK_RETRY_MS = 10;

const versioned = z.object({ version: z.number() });
const stored = z.object({ version: z.literal(VERSION), entries: z.array(z.tuple([z.string(), z.string()])) });

type Entries = Map<string, string>;

/** The last change asked for in each folder. Changes in one process take turns, rather than poll for the lock. */
const queues = new Map<string, Promise<unknown>>();

/** Needs no lock, since the file is only ever replaced whole. */
export async function readEntries(folder: string): Promise<Entries> {
  const file = join(folder, FILE);
  let content: unknown;
  try {
    content = JSON.parse(await readFile(file, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return new Map();
    if (!(error instanceof SyntaxError)) throw error;
  }
  const entries = stored.safeParse(content).data?.entries;
  if (entries) return new Map(entries);
  const isNewer = (versioned.safeParse(content).data?.version ?? 0) > VERSION;
  const trouble = isNewer ? "is from a newer Barbless. Upgrade Barbless" : "is damaged. Repair it";
  throw new HostError("failed", `Its state in ${file} ${trouble}, or delete the file to start afresh.`);
}

/** Lets `change` edit the entries while nobody else can, and saves them if it returns true. */
export function changeEntries(
  folder: string,
  signal: AbortSignal,
  change: (entries: Entries) => boolean,
): Promise<boolean> {
  const run = (): Promise<boolean> => changeLocked(folder, signal, change);
  const turn = (queues.get(folder) ?? Promise.resolve()).then(run, run).finally(() => {
    if (queues.get(folder) === turn) queues.delete(folder);
  });
  queues.set(folder, turn);
  return turn;
}

async function changeLocked(
  folder: string,
  signal: AbortSignal,
  change: (entries: Entries) => boolean,
): Promise<boolean> {
  const draft = join(folder, `${randomUUID()}${DRAFT_SUFFIX}`);
  let unlock: (() => Promise<void>) | undefined;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    unlock = await acquire(folder, signal);
    await claim(folder, draft);
    const entries = await readEntries(folder);
    if (!change(entries)) return false;
    // Not write-file-atomic, which takes a write cut short by a full disk for a whole one.
    await writeFile(draft, serialize(entries), { flag: "r+", flush: true });
    await rename(draft, join(folder, FILE));
    return true;
  } catch (error) {
    if (error instanceof HostError) throw error;
    const cause = codeOf(error) ?? messageOf(error);
    throw new HostError("failed", `Its state could not be saved in ${folder} (${cause}), and is as it was.`);
  } finally {
    await rm(draft, { force: true }).catch(() => {});
    await unlock?.().catch(() => {});
  }
}

async function acquire(folder: string, signal: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await lock(join(folder, FILE), { realpath: false, stale: STALE_LOCK_MS, onCompromised: () => {} });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
    }
    await sleep(Math.random() * LOCK_RETRY_MS);
  }
}

/**
 * Makes this writer's draft, and removes all others. That clears up after a killed writer, and makes one that only
 * stalled until its lock went stale fail, where it would have overwritten a newer change.
 */
async function claim(folder: string, draft: string): Promise<void> {
  await writeFile(draft, "", { mode: 0o600 });
  for (const name of await readdir(folder)) {
    if (name.endsWith(DRAFT_SUFFIX) && join(folder, name) !== draft) await rm(join(folder, name), { force: true });
  }
}

function serialize(entries: Entries): Buffer {
  const bytes = Buffer.from(JSON.stringify({ version: VERSION, entries: [...entries] }));
  if (bytes.length > MAX_BYTES || entries.size > MAX_KEYS) {
    const quota = `${MAX_BYTES / MIB} MiB and ${MAX_KEYS.toLocaleString("en")} keys`;
    throw new HostError("limit", `Its state would pass the quota of ${quota}. Remove old keys, or store less.`);
  }
  return bytes;
}
