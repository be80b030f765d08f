// Sorts the changes that reach no real file: which of them last, and what the user hears of them.

import { readFileSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { attempt } from "../../system/errors.js";
import { literalGlob } from "../host/files/globs.js";
import { isLog, realEntry } from "./layer.js";
import { listed, type Note, RUN_FREE, shown, toGrant } from "./notes.js";
import { isGuarded } from "./real-changes.js";
import type { Change } from "./stage.js";

/** If these lasted, git would go on answering from a history that is not the user's. */
const GITS_OWN =
  /^(?:worktrees\/[^/]+\/)?(?:objects|refs|reftable|logs\/(?:HEAD|refs)|sequencer|rebase-\w+|(?:shared)?index[.\w]*|packed-refs|config[.\w]*|shallow|[A-Z_]*(?:HEAD|MSG|MERGE)\w*)(?:\.lock)?(?:\/|$)/;
/** What tools keep for themselves, and nobody misses. */
const CACHE =
  /(?:^|\/)(?:__pycache__|\.cache|\.local\/(?:share|state)\/(?:uv|mise)|\.npm|\.bun|\.[a-z]+_?cache|node-compile-cache|tsx-\d+)(?:\/|$)|\.(?:lock|pid|tsbuildinfo)$/;
const LOG_FOLDER = /(?:^|[/._-])logs?\//;
/** Of a git index: its signature, its version and the number of its entries. */
const INDEX_HEADER_BYTES = 12;

const nameOf = ({ area, path }: Change): string => relative(area.path, path);

export function lasts(change: Change): boolean {
  return change.area.shelf !== undefined && !(change.area.kind === "git" && GITS_OWN.test(nameOf(change)));
}

export function isCache(change: Change): boolean {
  return CACHE.test(nameOf(change));
}

/** `mayGrant`: a `write` grant would make such a change real. */
export function notesOnHeldBack(changes: Change[], mayGrant: boolean): Note[] {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const key = groupOf(change);
    if (key && !groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return [...groups].map(([key, group]): Note => {
    const { kind, shelf = "" } = (group[0] as Change).area;
    const names = group.map(nameOf);
    if (key === "git")
      return { key, text: `It staged or committed in a copy of the repository, so yours is as it was. ${RUN_FREE}` };
    const where = `${shown(shelf)}, where only jailed hooks see it`;
    if (kind !== "tree") {
      const paths = listed(names.map((name) => join(kind === "home" ? "~" : ".git", name)));
      return { key, isMinor: true, text: `What it wrote to ${paths} is held back in ${where}. ${RUN_FREE}` };
    }
    const globs = new Set(names.map((name) => (key === "changed" ? literalGlob(name) : globFor(name))));
    const cure = mayGrant && !names.some(isGuarded) ? toGrant("write", [...globs]) : RUN_FREE;
    const what = key === "changed" ? `Its change to ${listed(names)}` : `What it wrote to ${listed(names)}`;
    return { key, isMinor: key === "logs", text: `${what} is held back in ${where}. ${cure}` };
  });
}

function groupOf(change: Change): string | undefined {
  const { area, kind, path } = change;
  const name = nameOf(change);
  if (["folder", "newFolder", "other"].includes(kind) || ["tmp", "packages"].includes(area.kind)) return undefined;
  if (area.kind === "git" && !lasts(change)) return hasChangedRepository(change) ? "git" : undefined;
  if (CACHE.test(name) && !/^[^/]*\w\.lock$/.test(name)) return undefined;
  if (area.kind !== "tree") return kind === "removed" || name.endsWith(".lock") ? undefined : `${area.kind} files`;
  const real = realEntry(path);
  if (kind === "removed" && !real) return undefined;
  if (isLog(name) || LOG_FOLDER.test(name)) return "logs";
  if (!real) return name.endsWith(".lock") ? undefined : "made";
  const isSame = real.isFile() && real.size === change.stats?.size && isCopy(change, path);
  return isSame && real.mode === change.stats?.mode ? undefined : "changed";
}

/** Git rewrites its index even to answer a question, so that alone says little. */
function hasChangedRepository(change: Change): boolean {
  const name = nameOf(change);
  if (/(?:^|\/)index$/.test(name)) return !isCopy(change, join(change.area.base ?? "", name), INDEX_HEADER_BYTES);
  return !name.endsWith(".lock") && !name.includes("sharedindex");
}

/** Anything but a plain file could lead to a pipe, or to a device that never ends. */
function isCopy({ kind, source }: Change, original: string, length?: number): boolean {
  if (kind !== "file") return false;
  const [copy, first] = [source, original].map((path) => attempt(() => readFileSync(path).subarray(0, length)));
  return copy !== undefined && first !== undefined && copy.equals(first);
}

/** The next backup or log has another name. */
function globFor(name: string): string {
  const [top = "", ...rest] = name.split("/");
  if (rest.length > 0 && /^\.?(?:logs?|backups?|state|te?mp)$/.test(top)) return `${top}/**`;
  return /^\.(?:bak|backup|orig)$/.test(extname(name)) ? `**/*${extname(name)}` : literalGlob(name);
}
