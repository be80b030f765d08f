// A search's filter picks files as a path does. Ripgrep even lets it bring back those that git ignores.
import { join, resolve } from "node:path";
import { Glob } from "../../../patterns/glob.js";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { attempt, InputError } from "../../system/errors.js";
import { MAX_PATH_LENGTH } from "../../system/links.js";
import { nearbyFiles } from "./nearby-files.js";

const MAX_CHOICES = 256;
/** A search doesn't wait for a walk over a whole large project. */
const MAX_SEARCHED_FOLDERS = 200;

/** Each pattern of a filter as a path under `folder`, wildcards and all, and the secrets near by that it picks. */
export function pathsPicked(filters: readonly string[], folder: string): string[] {
  // Claude Code parts patterns at spaces and commas, and git takes a `:(glob)` or a `:/` before one.
  const patterns = choicesOf(filters)
    .flatMap((choice) => (/[\s,]/.test(choice) ? [...choice.split(/[\s,]+/), choice] : choice))
    .map((pattern) => pattern.replace(/^:(?:\([^)]*\)|\/)/, ""))
    .filter(Boolean);
  const named = patterns
    .filter((pattern) => pattern[0] !== "!")
    .map((pattern) => pattern.replace(/\\(.)/g, "$1"))
    .map((path) => resolve(path[0] === "/" && isInside(folder, path) ? path : join(folder, path)));
  if (named.length === 0) return [];

  const globs = patterns.map((pattern) => ({
    picks: pattern[0] !== "!",
    glob: attempt(() => new Glob(`**/${pattern.replace(/^!?\.?\/?(?<!\.)/, "").toLowerCase()}`)),
  }));
  const isPicked = (path: string): boolean =>
    isSecretPath(path.slice(folder.length)) &&
    globs.findLast(({ glob }) => glob?.matches(path.toLowerCase()))?.picks === true;
  return [...named, ...nearbyFiles(folder, { maxFolders: MAX_SEARCHED_FOLDERS, isWanted: isPicked }).paths];
}

/** `*.{a,b}` is `*.a` and `*.b`. */
function choicesOf(filters: readonly string[]): string[] {
  const choices = new Set<string>();
  const pending = [...filters];
  for (const each of pending) {
    if (pending.length > MAX_CHOICES || each.length > MAX_PATH_LENGTH) {
      throw new InputError("The search's filter has too many patterns, so it could not be judged. Search in parts.");
    }
    const group = /\{([^{}]*)\}/.exec(each);
    if (!group) choices.add(each);
    else {
      const [before, after] = [each.slice(0, group.index), each.slice(group.index + group[0].length)];
      pending.push(...(group[1] as string).split(",").map((choice) => before + choice + after));
    }
  }
  return [...choices];
}
