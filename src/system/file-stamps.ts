import { lstatSync, statSync } from "node:fs";

const MAX_IN_TURNS = 20_000;
/** A turn ends once it has looked at so many paths, and taken so long. */
const TURN = { paths: 64, ms: 10 };

/** Remembers how files and folders looked when they were read, to tell later whether any has changed. */
export class FileStamps {
  readonly #stamps = new Map<string, string>();
  readonly #inTurns = new Map<string, string>();
  #turn?: Iterator<[string, string], undefined>;

  /** Call this before reading `path`. A path that doesn't exist yet is watched too. */
  watch(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }

  /**
   * For paths that a project may have made many, or slow to look up, each with its stamp from when it was read. Where
   * there are many, a change takes several calls of `changed` to notice. Those past the limit are not watched.
   */
  watchInTurns(stamps: Iterable<[path: string, stamp: string]>): void {
    for (const [path, stamp] of stamps) {
      if (this.#inTurns.size < MAX_IN_TURNS && !this.#inTurns.has(path)) this.#inTurns.set(path, stamp);
    }
  }

  changed(): boolean {
    for (const [path, stamp] of this.#stamps) if (stampOf(path) !== stamp) return true;
    return this.#inTurns.size > 0 && this.#changedInTurn();
  }

  #changedInTurn(): boolean {
    const end = performance.now() + TURN.ms;
    this.#turn ??= this.#inTurns.entries();
    for (let count = 0; count < TURN.paths || performance.now() < end; count++) {
      const next = this.#turn.next().value;
      const isChanged = next !== undefined && stampOf(next[0]) !== next[1];
      if (next && !isChanged) continue;
      this.#turn = undefined;
      return isChanged;
    }
    return false;
  }
}

/** The change time is part of a stamp because, unlike the modification time, no program can set it back. */
export function stampOf(path: string): string {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    const stats = entry?.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : entry ? "dangling" : "absent";
  } catch {
    return "unreadable";
  }
}
