import { statSync } from "node:fs";

/** Remembers how files and folders looked when they were read, to tell later whether any has changed. */
export class FileStamps {
  readonly #stamps = new Map<string, string>();

  /** Call this before reading `path`. A path that doesn't exist yet is watched too. */
  watch(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }

  changed(): boolean {
    for (const [path, stamp] of this.#stamps) if (stampOf(path) !== stamp) return true;
    return false;
  }
}

/** The change time is part of a stamp because, unlike the modification time, no program can set it back. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "absent";
  } catch {
    return "unreadable";
  }
}
