import { millisecondsOf, type Stat } from "../filesystem.js";
import { missing } from "./missing.js";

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

export class Stats extends Typed {
  constructor(stat: Stat) {
    super(stat.type);
    Object.assign(this, { size: Number(stat.size), nlink: Number(stat.linkCount) });
    const times = {
      atime: stat.dataAccessTimestamp,
      mtime: stat.dataModificationTimestamp,
      ctime: stat.statusChangeTimestamp,
    };
    for (const [name, time] of Object.entries(times)) {
      if (!time) continue;
      const ms = millisecondsOf(time);
      Object.defineProperty(this, `${name}Ms`, { value: ms, enumerable: true });
      Object.defineProperty(this, name, { value: new Date(Math.round(ms)), enumerable: true });
    }
  }
}

// What WASI doesn't tell gets a stand-in, and the user is told when a script reads it.
const STAND_INS: Record<string, (stats: Stats & { ctimeMs?: number }) => unknown> = {
  mode: (stats) => (stats.isDirectory() ? 0o40755 : 0o100644),
  birthtimeMs: (stats) => stats.ctimeMs,
  birthtime: (stats) => new Date(stats.ctimeMs ?? 0),
};
for (const name of ["uid", "gid", "dev", "rdev", "ino", "blksize", "blocks"]) STAND_INS[name] = () => -1;
for (const name of ["atime", "mtime", "ctime"]) {
  Object.assign(STAND_INS, { [name]: () => new Date(), [`${name}Ms`]: Date.now });
}
for (const [name, standIn] of Object.entries(STAND_INS)) {
  Object.defineProperty(Stats.prototype, name, {
    get(this: Stats) {
      return missing(`a file's ${name}`) && standIn(this);
    },
  });
}
