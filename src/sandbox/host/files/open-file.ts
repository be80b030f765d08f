import {
  closeSync,
  constants,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  futimesSync,
  openSync,
  readSync,
  writeSync,
} from "node:fs";
import { attempt, codeOf } from "../../../system/errors.js";
import { plainText } from "../../../system/plain-text.js";
import type { GuestCall } from "../../guest-call.js";
import { type Draft, startDraft } from "./draft.js";
import { FileError } from "./file-error.js";
import { type FileStat, isSameFile, type NewTimes, timesToSet, toFileStat } from "./file-stat.js";
import type { Place } from "./guest-tree.js";
import { atEntry } from "./host-paths.js";
import { SYNC_FUEL, SYSTEM_CALL_FUEL } from "./limits.js";
import type { WriteBudget } from "./write-budget.js";

/** Should the file have been swapped since it was checked, a link is not followed and a FIFO doesn't block. */
const CAREFULLY = constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

/** Never executable. */
const NEW_FILE_MODE = 0o666;

export interface FileAccess {
  canRead: boolean;
  canWrite: boolean;
  /** Asked before the first read. */
  expectReadable(): void;
  onClose(): void;
}

/** A regular file that the policy has let a guest open. It is closed at the end of the call, if not before. */
export class OpenFile {
  readonly access: FileAccess;
  readonly #close: () => void;
  readonly #call: GuestCall;
  readonly #budget: WriteBudget;
  readonly #place: Place;
  #descriptor?: number;
  #appender?: number;
  #draft?: Draft;
  /** A write has failed, so a draft would lack a part. */
  #isSpoiled = false;
  #wasRead = false;
  #shares = 0;

  /** Creates the file if the place is empty. */
  constructor(call: GuestCall, budget: WriteBudget, place: Place, access: FileAccess) {
    const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL } = constants;
    const mode = access.canWrite ? (access.canRead ? O_RDWR : O_WRONLY) : O_RDONLY;
    this.access = access;
    this.#call = call;
    this.#budget = budget;
    this.#place = place;
    this.#descriptor = openExactly(place.host, place.stat ? mode : mode | O_CREAT | O_EXCL, place.stat);
    this.#close = call.hold((isCutOff) => {
      this.#isSpoiled ||= isCutOff === true;
      this.settle();
      for (const descriptor of [this.#descriptor, this.#appender]) {
        if (descriptor !== undefined) attempt(() => closeSync(descriptor));
      }
      this.#descriptor = undefined;
      access.onClose();
    });
  }

  /** For each handle to the file. Call the result once, when the handle goes: the last one closes the file. */
  share(): () => void {
    this.#shares++;
    return () => {
      if (--this.#shares === 0) this.#close();
    };
  }

  /** Empties the file. One in the workspace keeps its old content for everyone else until `settle`. */
  startAnew(): void {
    const original = this.#useToWrite();
    const hasContent = this.#place.zone === "workspace" && this.stat().size > 0n;
    this.#draft = hasContent ? startDraft(this.#place.host, original) : undefined;
    if (this.#draft) {
      this.#descriptor = this.#draft.descriptor;
      closeSync(original);
    } else this.resize(0n);
  }

  /** Puts what was written since `startAnew` in the file's place, unless a part is missing. Tells if there was any. */
  settle(): boolean {
    const draft = this.#draft;
    if (!draft) return false;
    this.#draft = undefined;
    let why = "it did not finish writing";
    try {
      if (!this.#isSpoiled) draft.commit();
    } catch (error) {
      this.#isSpoiled = true;
      why = `the file can't be replaced (${codeOf(error)})`;
    }
    if (this.#isSpoiled) {
      draft.discard();
      this.#call.warn(plainText(`${this.#place.path} was left as it was, because ${why}.`));
    }
    return true;
  }

  stat(): FileStat {
    return toFileStat(fstatSync(this.#use(), { bigint: true }));
  }

  /** Gives no bytes at the end of the file. */
  read(offset: bigint, maxBytes: number): Uint8Array {
    if (!this.access.canRead) throw new FileError("EBADF");
    if (!this.#wasRead) this.access.expectReadable();
    this.#wasRead = true;
    const position = toPosition(offset);
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(maxBytes, Number(this.stat().size) - position)));
    this.#call.chargeBytes(buffer.length);
    return buffer.subarray(0, buffer.length && readSync(this.#use(), buffer, 0, buffer.length, position));
  }

  write(offset: bigint, bytes: Uint8Array): void {
    this.#change(() => {
      const position = toPosition(offset);
      if (bytes.length > 0) this.#payFor(bytes.length, position + bytes.length - Number(this.stat().size));
      writeAll(this.#useToWrite(), bytes, position);
    });
  }

  /** Goes through a descriptor with `O_APPEND`, so that calls that log side by side lose no line. */
  append(bytes: Uint8Array): void {
    this.#change(() => {
      this.#useToWrite();
      const stat = this.stat();
      this.#appender ??= attempt(() => openExactly(this.#place.host, constants.O_WRONLY | constants.O_APPEND, stat));
      const wasMoved = this.#appender === undefined;
      this.#payFor(bytes.length, bytes.length);
      writeAll(this.#appender ?? this.#use(), bytes, wasMoved ? Number(stat.size) : null);
    });
  }

  resize(size: bigint): void {
    this.#change(() => {
      const length = toPosition(size);
      this.#payFor(0, length - Number(this.stat().size));
      ftruncateSync(this.#useToWrite(), length);
    });
  }

  setTimes(times: NewTimes): void {
    futimesSync(this.#useToWrite(), ...timesToSet(this.stat(), times));
  }

  sync(): void {
    if (!this.access.canWrite) return;
    this.#call.charge(SYNC_FUEL);
    fsyncSync(this.#use());
  }

  #change(act: () => void): void {
    try {
      act();
    } catch (error) {
      this.#isSpoiled = true;
      throw error;
    }
  }

  #payFor(bytes: number, growth: number): void {
    this.#useToWrite();
    this.#budget.write(Math.max(bytes, growth));
    if (this.#place.zone === "private") this.#budget.keep({ bytes: growth });
  }

  #useToWrite(): number {
    if (!this.access.canWrite) throw new FileError("EBADF");
    return this.#use();
  }

  /** A closed descriptor's number may by now be another thread's. */
  #use(): number {
    if (this.#descriptor === undefined) throw new FileError("EBADF");
    this.#call.charge(SYSTEM_CALL_FUEL);
    return this.#descriptor;
  }
}

/** Opens a path, and makes sure that it is still the file that was checked. */
function openExactly(path: string, flags: number, checked: FileStat | undefined): number {
  const descriptor = atEntry(path, (pinned) => openSync(pinned, flags | CAREFULLY, NEW_FILE_MODE));
  try {
    const opened = toFileStat(fstatSync(descriptor, { bigint: true }));
    if (opened.kind !== "file" || (checked && !isSameFile(opened, checked))) throw new FileError("ESTALE");
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

function writeAll(descriptor: number, bytes: Uint8Array, position: number | null): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, position === null ? null : position + done);
  }
}

/** Leaves room to add any length to it. */
function toPosition(offset: bigint): number {
  if (offset < 0n || offset > 2n ** 52n) throw new FileError("EINVAL");
  return Number(offset);
}
