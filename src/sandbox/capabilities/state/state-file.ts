import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { MAX_STATE_BYTES, MAX_STATE_KEYS } from "../../../event/limits.js";
import { causeOf, codeOf } from "../../../system/errors.js";
import { MIB } from "../../../system/units.js";
import { HostError } from "../../host-error.js";

const VERSION = 1;
const FILE = "state.json";
const DRAFT_SUFFIX = ".draft";

/** How long the draft of a killed process holds others up. */
const STALE_DRAFT_MS = 1_000;
const RETRY_MS = 10;

const versioned = z.object({ version: z.number() });
const stored = z.object({ version: z.literal(VERSION), entries: z.array(z.tuple([z.string(), z.string()])) });

type Entries = Map<string, string>;
type Change = (entries: Entries) => boolean;

/** The last change asked for in each folder. Changes in one process take turns, rather than poll. */
const queues = new Map<string, Promise<unknown>>();

/** Never sees half a change, since the file is only ever replaced whole. */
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

/** Lets `change` edit the entries, and saves them if it returns true. It runs again if another writer came between. */
export function changeEntries(folder: string, signal: AbortSignal, change: Change): Promise<boolean> {
  const run = (): Promise<boolean> => changeUntilSaved(folder, signal, change);
  const turn = (queues.get(folder) ?? Promise.resolve()).then(run, run).finally(() => {
    if (queues.get(folder) === turn) queues.delete(folder);
  });
  queues.set(folder, turn);
  return turn;
}

async function changeUntilSaved(folder: string, signal: AbortSignal, change: Change): Promise<boolean> {
  try {
    for (;;) {
      signal.throwIfAborted();
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const isSaved = (await isBeingWritten(folder)) ? undefined : await attempt(folder, change);
      if (isSaved !== undefined) return isSaved;
      await sleep(Math.random() * RETRY_MS);
    }
  } catch (error) {
    if (error instanceof HostError) throw error;
    throw new HostError("failed", `Its state could not be saved in ${folder} (${causeOf(error)}), and is as it was.`);
  }
}

/**
 * A writer makes its draft, removes all others, and only then reads. So of two that overlap, at least one loses its
 * draft and can't rename it: the result is `undefined` then. Unlike a lock with an expiry, this stays right however
 * long a writer stalls, and needs no signal handlers in an embedder's process.
 */
async function attempt(folder: string, change: Change): Promise<boolean | undefined> {
  const draft = join(folder, `${randomUUID()}${DRAFT_SUFFIX}`);
  try {
    await writeFile(draft, "", { mode: 0o600 });
    for (const other of await draftsIn(folder)) if (other !== draft) await rm(other, { force: true });
    const entries = await readEntries(folder);
    if (!change(entries)) return false;
    await writeFile(draft, serialize(entries), { flag: "r+", flush: true });
    await rename(draft, join(folder, FILE));
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}

/** Only a courtesy, so that writers don't keep undoing each other's work. */
async function isBeingWritten(folder: string): Promise<boolean> {
  const drafts = await Promise.all((await draftsIn(folder)).map((draft) => stat(draft).catch(() => undefined)));
  return drafts.some((draft) => draft && Math.abs(Date.now() - draft.mtimeMs) < STALE_DRAFT_MS);
}

async function draftsIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => name.endsWith(DRAFT_SUFFIX)).map((name) => join(folder, name));
}

function serialize(entries: Entries): Buffer {
  const bytes = Buffer.from(JSON.stringify({ version: VERSION, entries: [...entries] }));
  if (bytes.length > MAX_STATE_BYTES || entries.size > MAX_STATE_KEYS) {
    const quota = `${MAX_STATE_BYTES / MIB} MiB and ${MAX_STATE_KEYS.toLocaleString("en")} keys`;
    throw new HostError("limit", `Its state would pass the quota of ${quota}. Remove old keys, or store less.`);
  }
  return bytes;
}
