import { lutimesSync, mkdirSync, opendirSync, renameSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";
import type { GuestCall } from "../../guest-call.js";
import { perCall } from "../per-call.js";
import { DRAFT_NAME } from "./draft.js";
import { FileError, refuse } from "./file-error.js";
import { FilePolicy, type GuestPath } from "./file-policy.js";
import { type FileKind, type FileStat, kindOf, type NewTimes, timesToSet } from "./file-stat.js";
import type { Place } from "./guest-tree.js";
import { atEntry, inFolder } from "./host-paths.js";
import { MAX_LISTED_ENTRIES, MAX_OPEN_FILES, SYSTEM_CALL_FUEL } from "./limits.js";
import { OpenFile } from "./open-file.js";
import { never } from "./workspace-rules.js";
import { WriteBudget } from "./write-budget.js";

export interface OpenOptions {
  follow: boolean;
  read: boolean;
  write: boolean;
  create: boolean;
  exclusive: boolean;
  truncate: boolean;
  directory: boolean;
}

/** An open folder is only its path, which is walked again on each use. It gives no more than `/` does. */
export interface OpenFolder {
  path: string;
}

export interface FolderEntry {
  name: string;
  kind: FileKind;
}

/** About what a listed entry takes of the host's memory, besides its name. */
const ENTRY_BYTES = 64;

/** How often an open starts again because another call made or replaced the file just then. */
const MAX_OPEN_RETRIES = 16;

/** The files of the running call. Both versions of WASI do all that they do through this. */
export const filesOf: (call: GuestCall) => GuestFiles = perCall((call) => new GuestFiles(call));

export class GuestFiles {
  readonly #call: GuestCall;
  readonly #policy: FilePolicy;
  readonly #budget: WriteBudget;
  /** The files that this call has opened to write anew, by their paths on the host. */
  readonly #rewritten = new Map<string, OpenFile>();
  #openFiles = 0;

  constructor(call: GuestCall) {
    this.#call = call;
    this.#policy = new FilePolicy(call);
    this.#budget = new WriteBudget(call, this.#policy.tree);
  }

  stat(path: GuestPath, follow: boolean): FileStat {
    return existing(this.#locateShown(path, follow));
  }

  readLink(path: GuestPath): string {
    return this.#policy.tree.targetOf(this.#locateShown(path, false));
  }

  open(path: GuestPath, options: OpenOptions): OpenFile | OpenFolder {
    for (let retries = 0; ; retries++) {
      try {
        return this.#open(path, options);
      } catch (error) {
        const lostRace = codeOf(error) === "ESTALE" || (codeOf(error) === "EEXIST" && !options.exclusive);
        if (!lostRace || retries === MAX_OPEN_RETRIES) throw error;
      }
    }
  }

  /** The entries that the guest may know of, by name. */
  list({ path }: OpenFolder): FolderEntry[] {
    const place = this.#locateShown({ from: path, path: "." }, true);
    this.#policy.expectListable(place);
    return inFolder(place.host, (pinned) => this.#entriesOf(place, pinned));
  }

  makeFolder(path: GuestPath): void {
    const place = this.#locate(path, "write", false);
    if (place.stat && this.#policy.shows(place)) throw new FileError("EEXIST");
    this.#prepareChange(place, "folder");
    atEntry(place.host, (pinned) => mkdirSync(pinned));
  }

  removeFolder(path: GuestPath): void {
    atEntry(this.#locateToChange(path, false, "folder").host, rmdirSync);
  }

  removeFile(path: GuestPath): void {
    atEntry(this.#locateToChange(path, false, "file").host, unlinkSync);
  }

  setTimes(path: GuestPath, follow: boolean, times: NewTimes): void {
    const place = this.#locateToChange(path, follow, "file");
    atEntry(place.host, (pinned) => lutimesSync(pinned, ...timesToSet(existing(place), times)));
  }

  /** `EXDEV` tells a program to copy and delete instead, which takes each file through the rules and the quota. */
  rename(oldPath: GuestPath, newPath: GuestPath): void {
    const source = this.#locateToChange(oldPath, false, "file");
    const { kind } = existing(source);
    const target = this.#locate(newPath, "write", false);
    this.#policy.expectReadable(source);
    this.#policy.expectWritable(target, kind);
    if (source.zone === "workspace" && target.zone === "private") {
      refuse(this.#call, never("move", source.path, "it would leave the workspace (copy it instead)"), "EXDEV");
    }
    if (target.zone === "workspace" && (kind !== "file" || source.stat?.isExecutable)) {
      refuse(this.#call, never("move", source.path, "only plain files move in a workspace"), "EXDEV");
    }
    atEntry(source.host, (from) => atEntry(target.host, (to) => renameSync(from, to)));
  }

  /** Of either kind. Other programs would follow it without these rules. */
  makeLink(): never {
    refuse(this.#call, "It may not make links. No grant allows that.", "EPERM");
  }

  #open(path: GuestPath, options: OpenOptions): OpenFile | OpenFolder {
    const { create, exclusive, truncate, directory } = options;
    const changes = !directory && (options.write || create || truncate);
    const place = this.#locate(path, changes ? "write" : "read", options.follow && !(create && exclusive));
    const kind = place.stat?.kind;
    if (changes && !this.#policy.shows(place)) this.#policy.expectWritable(place);
    this.#policy.expectShown(place);

    if (kind && create && exclusive) throw new FileError("EEXIST");
    if (kind === "link") throw new FileError("ELOOP");
    if (kind === "folder" && changes) throw new FileError("EISDIR");
    if (kind === "folder") return { path: place.path };
    if (!kind && (!create || directory)) throw new FileError("ENOENT");
    if (directory) throw new FileError("ENOTDIR");

    if (this.#openFiles >= MAX_OPEN_FILES) {
      refuse(this.#call, `It may not have over ${MAX_OPEN_FILES} files open. Close each after use.`, "EMFILE");
    }
    if (changes) this.#prepareChange(place, "file");
    else this.#policy.expectReadable(place);
    this.#call.charge(4 * SYSTEM_CALL_FUEL);
    const file = new OpenFile(this.#call, this.#budget, place, {
      canRead: options.read || !changes,
      canWrite: changes,
      // Many programs open for both when they only write, so `read` is needed only once they read.
      expectReadable: () => changes && this.#policy.expectReadable(place),
      onClose: () => this.#openFiles--,
    });
    this.#openFiles++;
    if (truncate && kind) {
      try {
        file.startAnew();
      } catch (error) {
        file.share()();
        throw error;
      }
      this.#rewritten.set(place.host, file);
    }
    return file;
  }

  #entriesOf(place: Place, pinnedPath: string): FolderEntry[] {
    const entries: FolderEntry[] = [];
    const folder = opendirSync(pinnedPath);
    try {
      for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
        const [name, kind] = [entry.name, kindOf(entry)];
        this.#call.charge(SYSTEM_CALL_FUEL + place.inner.length);
        if (DRAFT_NAME.test(name)) continue;
        if (!this.#policy.shows({ zone: place.zone, inner: join(place.inner, name), stat: { kind } })) {
          // A script was written to see them all, and may judge by what it finds.
          if (this.#call.spec.script) this.#call.warn(leftOut(place));
          continue;
        }
        this.#call.reserve(ENTRY_BYTES + name.length);
        if (entries.push({ name, kind }) > MAX_LISTED_ENTRIES) {
          refuse(this.#call, never("list", place.path, `it has over ${MAX_LISTED_ENTRIES} entries`), "EOVERFLOW");
        }
      }
    } finally {
      folder.closeSync();
    }
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The call itself sees what it has written, also in a file that it has not closed. */
  #locate(path: GuestPath, access: "read" | "write", follow: boolean): Place {
    const place = this.#policy.locate(path, access, follow);
    return this.#rewritten.get(place.host)?.settle() ? this.#policy.locate(path, access, follow) : place;
  }

  #locateShown(path: GuestPath, follow: boolean): Place {
    const place = this.#locate(path, "read", follow);
    this.#policy.expectShown(place);
    return place;
  }

  #locateToChange(path: GuestPath, follow: boolean, kind: FileKind): Place {
    const place = this.#locate(path, "write", follow);
    if (!place.stat && this.#policy.shows(place)) throw new FileError("ENOENT");
    this.#prepareChange(place, kind);
    return place;
  }

  #prepareChange(place: Place, toMake: FileKind): void {
    this.#policy.expectWritable(place, toMake);
    this.#budget.change();
    if (!place.stat && place.zone === "private") this.#budget.keep({ entries: 1 });
  }
}

function leftOut({ inner }: Place): string {
  return `It listed ${plainLine(inner || "the workspace", 160)} without the names that may hold secrets, or that it may not read. A "read" grant that names a file shows it.`;
}

function existing({ stat }: Place): FileStat {
  if (!stat) throw new FileError("ENOENT");
  return stat;
}
