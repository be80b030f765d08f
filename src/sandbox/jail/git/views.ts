// Keeps the views of git's stores in the user's cache. A view never changes once it is made, so jails can share it.

import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { safeName, sha256 } from "../../../system/digest.js";
import { attempt } from "../../../system/errors.js";
import { stampOf } from "../../../system/file-stamps.js";
import { Line } from "../../../system/line.js";
import { readStored } from "../../../system/read-file.js";
import { replaceFile } from "../../../system/replace-file.js";
import { CACHE_VERSIONS } from "../../load/cache.js";
import { type Making, makeView, type Repository, type View } from "./make-view.js";
import { listRecords } from "./records.js";

const FORMAT = "git-views-1";
/** Since its last use. A jail may still be reading an outdated view. */
const VIEW_LIFE_MS = 60 * 60_000;
const STORE_LIFE_MS = 14 * 24 * 60 * 60_000;

const texts = z.array(z.string());
const Note = z.object({
  /** Changes when objects that were committed all along arrive, as when a shallow clone is deepened. */
  depth: z.string(),
  state: z.string(),
  view: z.string(),
  layers: z.array(z.object({ tips: texts, pack: z.string() })),
  committed: texts,
  stamps: z.array(z.tuple([z.string(), z.string()])),
});
type Note = z.output<typeof Note>;

/** The requests for a store take turns, as the next one mostly finds its view made. */
const lines = new Map<string, Line>();

export interface Viewer extends Pick<Making, "program" | "isSecret"> {
  cacheFolder: string;
  /** All that `isSecret` depends on. */
  scope: unknown;
}

/** A view of the repository as it is now. If nothing has changed since the last, this starts no process. */
export function viewOf(repository: Repository, viewer: Viewer): Promise<View> {
  const folder = join(viewer.cacheFolder, FORMAT, safeName(repository.store));
  const line = lines.get(folder) ?? new Line(1);
  lines.set(folder, line);
  return line.run(() => currentView(folder, repository, viewer));
}

async function currentView(folder: string, repository: Repository, viewer: Viewer): Promise<View> {
  const { store } = repository;
  const records = listRecords(store);
  const packs = attempt(() => readdirSync(join(store, "objects/pack"))) ?? [];
  const depth = sha256(`${stampOf(join(store, "shallow"))} ${packs.filter((name) => name.endsWith(".promisor"))}`);
  const state = sha256(JSON.stringify([depth, records.map((record) => [record, stampOf(join(store, record))])]));
  // A view that an earlier Barbless made may hold a file that now counts as a secret.
  const key = sha256(JSON.stringify([repository, viewer.scope, CACHE_VERSIONS.gitViews]));
  const noteFile = join(folder, `${key.slice(0, 32)}.json`);
  const known = readNote(noteFile);
  if (known?.state === state && known.stamps.every(([path, stamp]) => stampOf(path) === stamp)) {
    for (const path of [folder, noteFile, known.view]) utimesSync(path, new Date(), new Date());
    return known;
  }

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const notes = [known, ...readdirSync(folder).map((name) => readNote(join(folder, name)))];
  const earlier = notes.find((note) => note?.depth === depth);
  const draft = mkdtempSync(join(folder, "view-"));
  try {
    const view = await makeView(draft, repository, { ...viewer, records, earlier });
    replaceFile(noteFile, JSON.stringify({ ...view, depth, state }), { private: true, durable: false });
    removeUnused(folder, VIEW_LIFE_MS);
    removeUnused(dirname(folder), STORE_LIFE_MS);
    return view;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
}

function readNote(file: string): Note | undefined {
  const note = readStored(file, Note);
  return note && existsSync(join(note.view, "HEAD")) ? note : undefined;
}

export function removeUnused(folder: string, lifeMs: number): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    attempt(() => Date.now() - lstatSync(path).mtimeMs > lifeMs && rmSync(path, { recursive: true, force: true }));
  }
}
