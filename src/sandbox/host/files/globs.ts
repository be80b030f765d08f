import { Glob } from "../../../../patterns/glob.js";
import { foldPath } from "../../../../patterns/guarded-paths.js";
import { messageOf } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";

const GLOB_SYNTAX = /[\\*?[\]{}()!+@|"]/g;

/** Matchers differ on these, and a grant must not give other files than its author meant. */
const AMBIGUOUS: [RegExp, string][] = [
  [/[|"]|[?*+@!]\(|[\]})]\+/, 'Write "{a,b}" for a choice, and escape a (, |, + or " that is part of a name.'],
  [/\[!/, 'Write "[^a]" for any other character.'],
  [/\\/, "Only a mark can be escaped. Write a class such as [0-9]."],
  [/\{[^}]*\.\./, "Write a range as a class such as [0-9], or list its members."],
];

/** The paths that the globs of one grant give. A glob that starts with `!` takes paths away again. */
export class Globs {
  /** Why one of the globs can't be read. If it is one that takes away, no path is given. */
  readonly fault: string | undefined;
  readonly #giving: Glob[] = [];
  readonly #taking: Glob[] = [];

  /** `keeps` chooses among the globs that give. */
  constructor(globs: readonly string[], keeps: (glob: string) => boolean = () => true) {
    for (const written of globs) {
      const takes = written.startsWith("!");
      const glob = (takes ? written.slice(1) : written).replace(/^(\.\/)+/, "").replace(/^\.?$|(?<=\/)$/, "**");
      if (!takes && !keeps(glob)) continue;
      try {
        const cure = AMBIGUOUS.find(([form]) => form.test(glob.replace(/\\[\W_]/g, "x")))?.[1];
        if (cure) throw new SyntaxError(cure);
        // A path such as `app/[...slug]/page.tsx` also stands for itself.
        for (const each of /^[^*?]*[[{][^*?]*$/.test(glob) ? [glob, literalGlob(glob)] : [glob]) {
          if (takes) this.#taking.push(new Glob(foldPath(each), "wide"));
          else this.#giving.push(new Glob(each, "narrow"));
        }
      } catch (error) {
        this.fault ??= `The glob "${plainLine(written, 80)}" in its grants can't be read. ${messageOf(error)}`;
        if (takes) this.#taking.push(new Glob("**"));
      }
    }
  }

  get isEmpty(): boolean {
    return this.#giving.length === 0;
  }

  /** Whether the path is given, or, if it may be a folder, could hold something that is. */
  reach(path: string, mayBeFolder: boolean): boolean {
    // `*.*` wants something after the dot.
    const gives = (glob: Glob): boolean => glob.matches(path) && !(path.endsWith(".") && glob.source.includes(".*"));
    if (path === "" || !this.#giving.some((glob) => gives(glob) || (mayBeFolder && glob.leadsInto(path)))) return false;
    const folded = this.#taking.length > 0 ? foldPath(path) : path;
    return !this.#taking.some((glob) => glob.covers(folded));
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
