// Which files a path may mean that a script computes as it runs. A guess is only built in. It runs if it is asked for.
import { dirname, join, relative, resolve } from "node:path";
import { attempt } from "../system/errors.js";
import type { ProjectFiles } from "./project-files.js";
import type { ScriptStart } from "./records.js";
import type { Resolver } from "./resolve.js";
import { UNKNOWN } from "./syntax.js";

/** One place in a file where it loads or starts a module. */
export interface Wanted {
  /** The path, with `UNKNOWN` for what is computed. */
  spelt: string;
  isRequire: boolean;
  /** Whether the path is made from the file's own. */
  isNearby: boolean;
  /** All the strings in the file. */
  strings: readonly string[];
}

const MAX_GUESSES = 300;
const MAX_DEPTH = 3;
const CODE = /\.[cm]?[jt]s$/;
const PATH = /^[\w@./-]{3,200}$/;

export class Guesses {
  /** Real paths. A build that fails is tried again without those that are to blame. */
  readonly made = new Set<string>();

  constructor(
    readonly files: ProjectFiles,
    readonly resolver: Resolver,
    readonly start: ScriptStart | undefined,
    readonly isFit: (path: string) => boolean,
  ) {}

  /** Specifiers, relative to `importer`. */
  for(wanted: Wanted, importer: string): string[] {
    const { spelt, isRequire } = wanted;
    const tail = spelt.slice(spelt.lastIndexOf(UNKNOWN) + 1);
    const fixed = tail.startsWith("/") ? this.resolver.endingIn(tail, importer, isRequire) : [];
    if (importer.includes("/node_modules/") || spelt.endsWith(".json")) return fixed;

    const folder = dirname(importer);
    const roots = this.start?.roots ?? [];
    const bases = [...this.resolver.foldersAbove(folder), ...roots];
    const modulesAt = (paths: string[]): string[] =>
      paths.filter((path) => this.#admits(path, importer, isRequire)).map((path) => `./${relative(folder, path)}`);
    const named = (names: readonly string[]): string[] =>
      modulesAt(names.flatMap((name) => bases.map((base) => resolve(base, name))));

    const atRoots = tail.startsWith("/") ? roots.map((root) => join(root, tail)) : [];
    const found = [...fixed, ...modulesAt([...atRoots, ...this.#matching(wanted, folder, bases)])];
    const namesFolder = spelt
      .split("/")
      .slice(0, -1)
      .some((name) => !name.includes(UNKNOWN));
    if ((found.length > 0 && namesFolder) || tail.startsWith("/")) return [...new Set(found)];

    // No folder of the path is written here, so it comes from the command line, or from a list somewhere.
    const given = named(this.start?.named ?? []);
    if (given.length > 0) return [...new Set([...found, ...given])];
    const listed = [...wanted.strings, ...this.#stringsInData(wanted, bases)];
    const paths = [...new Set(listed.filter((text) => PATH.test(text) && (CODE.test(text) || /^\.\.?\//.test(text))))];
    return [...new Set([...found, ...named(paths), ...modulesAt(this.#around(folder))])];
  }

  #admits(path: string, importer: string, isRequire: boolean): boolean {
    const real = attempt(() => this.resolver.resolve(path, importer, isRequire));
    if (!real || !CODE.test(real) || real.endsWith(".d.ts") || !this.isFit(real)) return false;
    if (this.made.size < MAX_GUESSES) this.made.add(real);
    return this.made.has(real);
  }

  /** What a path such as `${root}/lib/${name}.js` matches, where the computed part is one name. */
  #matching({ spelt, isNearby }: Wanted, folder: string, bases: string[]): string[] {
    const [first = "", ...rest] = spelt.split("/");
    if (first === "" || first === "." || first === "..") return this.#below(resolve(folder, first || "/"), rest);
    if (!first.includes(UNKNOWN) || !rest.join().includes(UNKNOWN)) return [];
    const start = rest.findIndex((name) => !name.includes(UNKNOWN) && !/^\.*$/.test(name));
    if (start >= 0 && start < rest.length - 1) return bases.flatMap((base) => this.#below(base, rest.slice(start)));
    return isNearby ? this.#below(folder, rest) : [];
  }

  #below(folder: string, [name, ...rest]: string[]): string[] {
    if (name === undefined) return [folder];
    if (!name.includes(UNKNOWN)) return this.#below(join(folder, name), rest);
    const [start, end] = [name.slice(0, name.indexOf(UNKNOWN)), name.slice(name.lastIndexOf(UNKNOWN) + 1)];
    return this.files
      .list(folder)
      .filter((entry) => entry.startsWith(start) && [entry, entry.replace(CODE, "")].some((each) => each.endsWith(end)))
      .flatMap((entry) => this.#below(join(folder, entry), rest));
  }

  /** Only a project's own build looks so far: `barbless build` must not publish what merely lies nearby. */
  #around(folder: string, depth: number = MAX_DEPTH): string[] {
    if (depth === 0 || !this.files.isBelowProject(folder)) return [];
    return this.files
      .list(folder)
      .map((entry) => join(folder, entry))
      .flatMap((path) => (CODE.test(path) ? [path] : this.#around(path, depth - 1)));
  }

  /** The strings in the JSON files that the importer names. */
  #stringsInData({ strings }: Wanted, bases: string[]): string[] {
    if (!this.start) return [];
    return [...new Set(strings.filter((text) => PATH.test(text) && text.endsWith(".json")))]
      .flatMap((name) => bases.map((base) => join(base, name)))
      .map((path) => attempt(() => this.files.mayReach(path) && this.files.read(this.files.find(path) as string).text))
      .flatMap((text) => Array.from((text || "").matchAll(/"([^"\\]*)"/g), ([, string]) => string as string));
  }
}
