import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export interface ReplaceOptions {
  /** Only the user may read the file, and the folders that are made for it. */
  private?: boolean;
  /** False for a file that can be made again: it skips the wait for the disk, and may not outlast a power cut. */
  durable?: boolean;
}

/**
 * Writes a file whole or not at all, also under `kill -9` or on a full disk. A link is followed, and an existing file
 * keeps its mode. The usual packages for this ignore a short write, and so put half a file in place when the disk fills.
 */
export function replaceFile(path: string, content: string | Uint8Array, options: ReplaceOptions = {}): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target)}.${randomUUID()}.draft`);
  mkdirSync(dirname(target), { recursive: true, mode: options.private ? 0o700 : 0o777 });
  try {
    const mode = options.private || exists ? 0o600 : 0o666;
    writeFileSync(draft, content, { flag: "wx", mode, flush: options.durable ?? true });
    if (exists && !options.private) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
