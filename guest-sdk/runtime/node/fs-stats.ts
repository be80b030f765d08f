import { millisecondsOf, type Stat } from "../filesystem.js";

class Typed {
  readonly #type: string;

  constructor(type: string) {
    this.#type = type;
  }

  isFile(): boolean {
    return this.#type === "regular-file";
  }

  isDirectory(): boolean {
    return this.#type === "directory";
  }

  isSymbolicLink(): boolean {
    return this.#type === "symbolic-link";
  }

  isFIFO(): boolean {
    return this.#type === "fifo";
  }

  isSocket(): boolean {
    return this.#type === "socket";
  }

  isBlockDevice(): boolean {
    return this.#type === "block-device";
  }

  isCharacterDevice(): boolean {
    return this.#type === "character-device";
  }
}

export class Dirent extends Typed {
  readonly path: string;

  constructor(
    type: string,
    readonly name: string,
    readonly parentPath: string,
  ) {
    super(type);
    this.path = parentPath;
  }
}

/** WASI has no owners or permissions, so `mode` is the usual one for the kind of file. */
export class Stats extends Typed {
  constructor(stat: Stat) {
    super(stat.type);
    const atimeMs = millisecondsOf(stat.dataAccessTimestamp);
    const mtimeMs = millisecondsOf(stat.dataModificationTimestamp);
    const ctimeMs = millisecondsOf(stat.statusChangeTimestamp);
    Object.assign(this, {
      ...{ size: Number(stat.size), nlink: Number(stat.linkCount), mode: this.isDirectory() ? 0o40755 : 0o100644 },
      ...{ atimeMs, mtimeMs, ctimeMs, birthtimeMs: ctimeMs, birthtime: new Date(ctimeMs) },
      ...{ atime: new Date(atimeMs), mtime: new Date(Math.round(mtimeMs)), ctime: new Date(ctimeMs) },
    });
  }
}
