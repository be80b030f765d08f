// The changes that reach real files: those to the files that the agent just edited, and those that a grant allows.

import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { isProtectedPath, isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import type { Event } from "../../event/event.js";
import { MAX_JAIL_EDIT_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import { newDraftName } from "../host/files/draft.js";
import { atEntry } from "../host/files/host-paths.js";
import { type Commit, clearDraft, commitFile, commitMode, openVersion, whyFailed } from "./commit-file.js";
import { isLog, linesAfter } from "./layer.js";
import { shown } from "./notes.js";
import type { Change, Stage } from "./stage.js";
import { inTurn } from "./turns.js";

const COMMIT_WAIT_MS = 5_000;

/** A real file as a program was given it. */
export interface Given {
  bytes: Buffer;
  mode: number;
}

/** The real paths of the files that an edit has changed, and that a jailed hook may therefore change again. */
export function editedFiles(event: Event, trees: string[]): string[] {
  // Before the tool has run, the user has yet to agree to any change.
  if (event.kind !== "postToolUse" || event.tool.kind !== "edit") return [];
  const named = new Set(event.tool.changes.map(({ path, movedTo }) => movedTo ?? path));
  return [...new Set([...named].flatMap((path) => attempt(() => writableFile(path, trees)) ?? []))];
}

/** A link, hard or symbolic, would make some other file writable. */
function writableFile(path: string, trees: string[]): string | undefined {
  const stats = fs.lstatSync(path);
  const real = fs.realpathSync.native(path);
  // A worktree may lie in a protected folder of the project, so the innermost tree counts.
  const [tree] = trees.filter((each) => isInside(each, real)).sort((a, b) => b.length - a.length);
  if (!stats.isFile() || stats.nlink > 1 || !tree) return undefined;
  const names = [real, path].filter((each) => isInside(tree, each)).map((each) => relative(tree, each));
  return names.some(isGuarded) ? undefined : real;
}

export function isGuarded(name: string): boolean {
  return isProtectedPath(name) || isSecretPath(name);
}

/** Puts copies of some files on the stage, so that a change can be merged with one that the user makes meanwhile. */
export function giveCopies(stage: Stage, paths: string[]): Map<string, Given> {
  const given = new Map<string, Given>();
  let room = MAX_JAIL_EDIT_BYTES;
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    for (const name of attempt(() => fs.readdirSync(folder)) ?? []) clearDraft(folder, name);
  }
  for (const path of paths) {
    const version = attempt(() => readReal(path));
    if (!version || version.bytes.length > room) continue;
    room -= version.bytes.length;
    stage.put(path, (own) => {
      fs.writeFileSync(own, version.bytes);
      fs.chmodSync(own, version.mode);
      fs.utimesSync(own, new Date(), version.stats.mtime);
    });
    given.set(path, version);
  }
  return given;
}

export interface Committing {
  /** Of the run. */
  startedMs: number;
  lockFolder: string;
  given?: Given;
  /** The agent edited the file. It may then be an executable, but must stay. */
  isEdited: boolean;
  /** Why the program's version can't be used, as a clause. */
  fault?: string;
}

/** Makes one change real. Gives what the user must hear, if it was not kept just as the program made it. */
export async function commitChange(change: Change, how: Committing): Promise<string[]> {
  const name = shown(relative(change.area.path, change.path));
  const warnings: string[] = [];
  const commit = await inTurn(how.lockFolder, [`commit ${change.path}`], { wait: { leftMs: COMMIT_WAIT_MS } }, () =>
    write(change, how, () => warnings.push(`It gave ${name} more permission to read or write, which was not kept.`)),
  ).catch((error): Commit => ({ result: "dropped", why: whyFailed(error) }));
  if (commit.result === "dropped") return [`Its change to ${name} was not kept, because ${shown(commit.why)}.`];
  const merged = `${name} changed while it ran, so the two changes were merged. Check the result.`;
  return commit.result === "merged" && !isLog(name) ? [...warnings, merged] : warnings;
}

async function write(change: Change, how: Committing, onWiderMode: () => void): Promise<Commit> {
  const { path, kind, source, stats } = change;
  if (how.fault) throw new Error(how.fault);
  if (how.isEdited && kind !== "file")
    throw new Error("it removed the file, or left something other than a file in its place");
  if (stats && stats.size > MAX_JAIL_EDIT_BYTES)
    throw new Error(`it made the file larger than ${MAX_JAIL_EDIT_BYTES / MIB} MiB`);
  if (kind === "file") fs.chmodSync(source, 0o600);
  const changed = kind === "file" ? fs.readFileSync(source) : undefined;
  if (!how.isEdited && !fs.lstatSync(path, { throwIfNoEntry: false })) return create(path, changed);

  const now = how.given ? undefined : readReal(path);
  const given = how.given ?? (now as Given);
  if (!how.isEdited && given.mode & 0o111) throw new Error("no grant allows changing a program");
  if (now && Number(now.stats.ctimeNs) / 1e6 > how.startedMs) {
    if (!changed || !isLog(path)) throw new Error("the file changed meanwhile");
    return commitFile(path, now.bytes, Buffer.concat([now.bytes, linesAfter(now.bytes, changed)]));
  }
  if (!changed) {
    atEntry(path, fs.unlinkSync);
    return { result: "written" };
  }

  const commit: Commit = changed.equals(given.bytes)
    ? { result: "written" }
    : await commitFile(path, given.bytes, changed);
  if (commit.result === "dropped" || !how.isEdited) return commit;
  // A hook may make a file executable, or take permissions away, but not open it to other users.
  const mode = (stats as fs.Stats).mode & 0o777;
  const keptMode = mode & (given.mode | 0o111);
  if (keptMode !== mode) onWiderMode();
  if (keptMode !== given.mode) commitMode(path, given.mode, keptMode);
  return commit;
}

/** Whole or not at all, through no link, and never over a file that has come meanwhile. */
function create(path: string, content: Buffer | undefined): Commit {
  if (!content) return { result: "written" };
  const makeFolder = (folder: string): void => {
    if (fs.existsSync(folder)) return;
    makeFolder(dirname(folder));
    atEntry(folder, (pinned) => fs.mkdirSync(pinned, { recursive: true }));
  };
  makeFolder(dirname(path));
  atEntry(path, (pinned) => {
    const draft = join(dirname(pinned), newDraftName());
    try {
      fs.writeFileSync(draft, content, { flag: "wx", flush: true });
      fs.linkSync(draft, pinned);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
  return { result: "written" };
}

function readReal(path: string): Given & { stats: fs.BigIntStats } {
  const { fd, stats, bytes } = openVersion(path);
  fs.closeSync(fd);
  return { bytes, stats, mode: (Number(stats.mode) & 0o777) | 0o400 };
}
