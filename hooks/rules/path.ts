import { fitsWildcard } from "../../patterns/wildcard.js";
import { globThatFits, isFromRoot } from "../shared/globs.js";
import type { Places } from "../shared/places.js";

/** Whether a path fits, or stands for one that does: as a shell's glob, or as a folder that is removed. */
export function fitsPath(globs: string[], path: string, isRemoved: boolean, places: Places): boolean {
  const fits = (each: string): boolean => globThatFits(globs, each, places.root, places.allowance) !== undefined;
  if (fits(path)) return true;
  if (!isRemoved && !/[*?]/.test(path)) return false;
  const names = path.split("/");
  // Where a glob fits at any depth, nothing tells which folders hold such a file.
  return globs
    .filter((glob) => glob[0] !== "!" && (isFromRoot(glob) || /^~?\//.test(glob)))
    .some((glob) => {
      const example = places.resolve(glob.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/[*?]+/g, "x"), places.root);
      const itsNames = example?.split("/") ?? [];
      const isAbove = names.length < itsNames.length && isRemoved;
      if (!example || (names.length !== itsNames.length && !isAbove)) return false;
      return (
        names.every((name, at) => name === "" || fitsWildcard(name.slice(0, 255), itsNames[at] as string)) &&
        fits(example)
      );
    });
}
