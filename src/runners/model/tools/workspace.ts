import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { holdsSecrets } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { attempt } from "../../../system/errors.js";
import { readText } from "../../../system/read-file.js";
import { SecretFinder } from "../../../system/secret-finder.js";
import { MIB } from "../../../system/units.js";
import type { Surroundings } from "../../runner.js";

const MAX_FILE_BYTES = 2 * MIB;
const SLICE_MS = 5;

/** Left out of a search, unless it starts in one. */
const BULK_FOLDERS = new Set([".git", "node_modules", ".venv", "__pycache__"]);

/** The project as an agent hook's model may see it: regular files, without secrets. */
export class Workspace {
  readonly #root: string;
  readonly #ownFolders: string[];
  readonly #secrets: SecretFinder;
  readonly #signal: AbortSignal;
  #pausedAt = performance.now();

  constructor({ project, folders }: Surroundings, signal: AbortSignal) {
    if (!project) throw new Error("There is no project, so there are no files to look at.");
    this.#root = project;
    this.#ownFolders = [folders.config, folders.cache, folders.data, folders.state];
    this.#signal = signal;
    this.#secrets = new SecretFinder(project, { onStep: () => signal.throwIfAborted() });
  }

  /** The real path. The error is the same for all that can't be seen, so that it doesn't tell what exists. */
  async locate(path: string): Promise<string> {
    const written = resolve(this.#root, path);
    const real = await realpath(written).catch(() => undefined);
    const isPlain = real && isInside(this.#root, real) && !holdsSecrets(this.nameOf(written));
    if (isPlain && !(await this.#isHidden(real))) return real;
    throw new Error("That path doesn't exist, is outside the project, or may hold secrets.");
  }

  nameOf(file: string): string {
    return relative(this.#root, file);
  }

  /** The files in a located folder, or the located file. Links are not followed. */
  async *filesUnder(start: string): AsyncGenerator<string> {
    if (!(await stat(start)).isDirectory()) return yield start;
    for (const entry of await readdir(start, { withFileTypes: true }).catch(() => [])) {
      if (this.shouldPause) await this.pause();
      const path = join(start, entry.name);
      if ((entry.isDirectory() && BULK_FOLDERS.has(entry.name)) || (await this.#isHidden(path))) continue;
      if (entry.isFile()) yield path;
      else if (entry.isDirectory()) yield* this.filesUnder(path);
    }
  }

  linesOf(file: string): string[] {
    const text = readText(file, MAX_FILE_BYTES) ?? "";
    if (text.includes("\0")) throw new Error("That is not a text file.");
    return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  }

  /** A search passes over what is binary, too large or unreadable. */
  linesOrNone(file: string): string[] {
    return attempt(() => this.linesOf(file)) ?? [];
  }

  get shouldPause(): boolean {
    return performance.now() - this.#pausedAt > SLICE_MS;
  }

  /** Lets other hooks and events have the thread, and ends the work if the hook's time is up. */
  async pause(): Promise<void> {
    await nextTurn();
    this.#signal.throwIfAborted();
    this.#pausedAt = performance.now();
  }

  async #isHidden(path: string): Promise<boolean> {
    return this.#ownFolders.some((own) => isInside(own, path)) || this.#secrets.isSecret(this.nameOf(path));
  }
}
