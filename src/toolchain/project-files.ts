import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { holdsSecrets } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";
import { sha256 } from "../system/digest.js";
import { attempt, InputError } from "../system/errors.js";
import { stampOf } from "../system/file-stamps.js";
import { readBytes } from "../system/read-file.js";
import { SecretFinder } from "../system/secret-finder.js";
import { MIB } from "../system/units.js";

const MAX_SOURCE_BYTES = 16 * MIB;
const MAX_PATHS = 20_000;
const MAX_LISTED = 500;

export interface SourceFile {
  text: string;
  digest: string;
}

/** The only way from a build to the author's disk. It reads each file once, so what is hashed is what is built. */
export class ProjectFiles {
  /** How each path looked before it was read, those that were tried and absent too. */
  readonly stamps = new Map<string, string>();
  readonly #confineTo?: string;
  readonly #secrets?: SecretFinder;
  readonly #read = new Map<string, SourceFile>();
  readonly #supplied = new Set<string>();
  #bytes = 0;

  constructor(confineTo?: string) {
    this.#confineTo = confineTo;
    if (confineTo !== undefined) this.#secrets = new SecretFinder(confineTo);
  }

  /** Whether a search may look at this path. */
  mayReach(path: string): boolean {
    return this.#confineTo === undefined || isInside(this.#confineTo, path);
  }

  isBelowProject(path: string): boolean {
    return this.#confineTo !== undefined && path !== this.#confineTo && this.mayReach(path);
  }

  /** Has `text` stand for a file. */
  supply(path: string, text: string): void {
    this.#supplied.add(path);
    this.#read.set(path, { text, digest: sha256(text) });
  }

  /** The names in a folder, but for hidden ones and packages. Empty if the build may not look there. */
  list(folder: string): string[] {
    if (!this.mayReach(folder) || this.stamps.size > MAX_PATHS) return [];
    const real = attempt(() => realpathSync.native(folder));
    // A file among the names, such as a log, is no reason to build again.
    if (real && (!this.mayReach(real) || !statSync(real).isDirectory())) return [];
    if (!this.stamps.has(folder)) this.stamps.set(folder, stampOf(folder));
    const names = attempt(() => readdirSync(folder)) ?? [];
    return names
      .filter((name) => !name.startsWith(".") && name !== "node_modules")
      .sort()
      .slice(0, MAX_LISTED);
  }

  /** The real path of a file; `undefined` if there is none. Throws if it is one that the build may not read. */
  find(path: string): string | undefined {
    if (this.#supplied.has(path)) return path;
    if (this.stamps.size > MAX_PATHS) throw new InputError(`It looks for over ${MAX_PATHS} files. Import less.`);
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
    let real: string;
    try {
      real = realpathSync.native(path);
      if (statSync(real).isDirectory()) return undefined;
    } catch {
      return undefined;
    }
    if (!this.mayReach(real)) throw outsideProject(path);
    if (this.#confineTo !== undefined && this.#isSecret(this.#confineTo, real)) {
      throw new InputError(`${path} may hold secrets, so a project's hook can't be built from it. Rename or drop it.`);
    }
    return real;
  }

  /** Takes a path that `find` gave. */
  read(real: string): SourceFile {
    const known = this.#read.get(real);
    if (known) return known;
    if (!this.stamps.has(real)) this.stamps.set(real, stampOf(real));
    const bytes = readBytes(real, MAX_SOURCE_BYTES);
    if (!bytes) throw new InputError(`${real} went away during the build. Try again.`);
    this.#bytes += bytes.length;
    if (this.#bytes > MAX_SOURCE_BYTES) {
      throw new InputError(`With ${real}, its sources pass the limit of ${MAX_SOURCE_BYTES / MIB} MiB. Import less.`);
    }
    const file = { text: new TextDecoder().decode(bytes), digest: sha256(bytes) };
    this.#read.set(real, file);
    return file;
  }

  #isSecret(project: string, real: string): boolean {
    const name = relative(project, real);
    const aliases = this.#secrets?.aliasesOf(name) ?? [];
    // The refusal is cached, and must end when the link does.
    for (const path of aliases.map((alias) => join(project, alias))) this.stamps.set(path, stampOf(path));
    return holdsSecrets(name) || aliases.length > 0;
  }
}

export function outsideProject(path: string): InputError {
  return new InputError(`${path} leads outside the project, where a project's hook may not read. Move it inside.`);
}
