import { fitsWildcard } from "../../patterns/wildcard.js";
import { isFromRoot, lastGlobThatFitsAny } from "../shared/globs.js";
import type { Places } from "../shared/places.js";

/** Whether a path fits, or stands for one that does: as a shell's glob, or as a folder that is removed. */
export function fitsPath(globs: string[], spellings: string[], isRemoved: boolean, places: Places): boolean {
  if (covers(globs, spellings, places)) return true;
  if (!isRemoved && !spellings.some((path) => /[*?]/.test(path))) return false;
  // Where a glob fits at any depth, nothing tells which folders hold such a file.
  return globs
    .filter((glob) => glob[0] !== "!" && (isFromRoot(glob) || /^~?\//.test(glob)))
    .some((glob) => {
      const example = places.resolve(glob.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/[*?]+/g, "x"), places.root);
      if (!example || !spellings.some((path) => standsFor(path, example, isRemoved))) return false;
      return covers(globs, places.spellingsOf(example), places);
    });
}

/** The last glob that fits any spelling decides. */
function covers(globs: string[], spellings: string[], { root, allowance }: Places): boolean {
  const last = lastGlobThatFitsAny(globs, spellings, root, allowance);
  return last !== undefined && last[0] !== "!";
}

function standsFor(path: string, file: string, isRemoved: boolean): boolean {
  const [names, its] = [path.split("/"), file.split("/")];
  if (names.length !== its.length && !(isRemoved && names.length < its.length)) return false;
  return names.every((name, at) => name === "" || fitsWildcard(name.slice(0, 255), its[at] as string));
}
