import picomatch from "picomatch";
import { foldPath } from "../../../../patterns/guarded-paths.js";

/** The `s` flag lets `**` match a name with a line break in it. */
const OPTIONS: picomatch.PicomatchOptions = { dot: true, nonegate: true, flags: "s" };

const GLOB_SYNTAX = /[\\*?[\]{}()!+@|"]/g;

/** The paths that the globs of one grant give. A glob that starts with `!` takes paths away again. */
export class Globs {
  readonly isEmpty: boolean;
  readonly #includes: (path: string) => boolean;
  readonly #excludes: (path: string) => boolean;
  readonly #leadsOn: (path: string) => boolean;

  /** `keeps` chooses among the globs that give. */
  constructor(globs: readonly string[], keeps: (glob: string) => boolean = () => true) {
    const giving = globs.filter((glob) => !glob.startsWith("!")).map(normalize);
    const kept = giving.filter(keeps);
    const taking = globs.filter((glob) => glob.startsWith("!")).map((glob) => foldPath(normalize(glob.slice(1))));
    this.isEmpty = kept.length === 0;
    this.#includes = matcher(kept);
    this.#excludes = matcher(taking.flatMap((glob) => [glob, `${glob}/**`]));
    this.#leadsOn = matcher(kept.flatMap(foldersOnTheWay));
  }

  /** Whether the path is given, or, if it may be a folder, could hold something that is. */
  reach(path: string, mayBeFolder: boolean): boolean {
    return (this.#includes(path) || (mayBeFolder && this.#leadsOn(path))) && !this.#excludes(foldPath(path));
  }
}

/** The glob that matches this path alone. */
export function literalGlob(path: string): string {
  return path.replace(GLOB_SYNTAX, "\\$&");
}

/**
 * Whether a glob spells out something of a kind, as `*.pem` does a key, rather than sweeping it up, as `**` does.
 * Braces and their kin could hide a sweep behind such a name, so a glob with them names nothing.
 */
export function globNames(glob: string, isOfKind: (path: string) => boolean): boolean {
  const syntax = glob.replace(/\\./g, "").match(GLOB_SYNTAX);
  return !syntax || (syntax.every((mark) => mark === "*") && isOfKind(glob.replaceAll("*", "")));
}

function normalize(glob: string): string {
  return glob.replace(/^(\.\/)+/, "").replace(/^\.?$|(?<=\/)$/, "**");
}

function matcher(globs: string[]): (path: string) => boolean {
  return picomatch(globs, OPTIONS);
}

/** Globs for the folders above what a glob matches. */
function foldersOnTheWay(glob: string): string[] {
  const folders: string[] = [];
  let prefix = "";
  for (const part of glob.split("/").slice(0, -1)) {
    const opensGroup = part.split(/(?<!\\)[{(]/).length > part.split(/(?<!\\)[})]/).length;
    if (opensGroup) return [...folders, `${prefix}**`];
    if (part) folders.push(prefix + part);
    prefix += `${part}/`;
  }
  return folders;
}
