import { Glob } from "../../patterns/glob.js";
import { isInside } from "../../patterns/paths.js";
import type { Allowance } from "./allowance.js";

const compiled = new Map<string, Glob>();

/**
 * The last glob that an absolute path, or a folder above it, fits. It may be an exception, which starts with `!`.
 * As in .gitignore, a glob with no slash but at its end fits at any depth, and another counts from `root`.
 * `/x` is absolute, and `~/x` is in any user's home. Case is ignored, as it is by macOS.
 */
function lastGlobThatFits(
  globs: readonly string[],
  path: string,
  root: string,
  allowance?: Allowance,
): string | undefined {
  if (globs.length === 0) return undefined;
  const absolute = path.toLowerCase();
  const relative = isInside(root.toLowerCase(), absolute) ? path.slice(root.length).toLowerCase() : undefined;
  return globs.findLast((glob) => {
    const subject = isFromRoot(glob) ? relative : absolute;
    allowance?.spendOnMatching(1 + path.length / 64);
    return (
      subject !== undefined && compile(glob).covers(subject, ({ length }) => allowance?.spendOnMatching(1 + length))
    );
  });
}

/** As `lastGlobThatFits`, for a path that has several spellings. */
export function lastGlobThatFitsAny(
  globs: readonly string[],
  spellings: string[],
  root: string,
  allowance: Allowance,
): string | undefined {
  const fitting = spellings.map((path) => lastGlobThatFits(globs, path, root, allowance));
  return fitting.some(Boolean) ? globs.findLast((glob) => fitting.includes(glob)) : undefined;
}

/** As `lastGlobThatFits`, but none if that is an exception. */
export function globThatFits(...args: Parameters<typeof lastGlobThatFits>): string | undefined {
  const last = lastGlobThatFits(...args);
  return last?.startsWith("!") ? undefined : last;
}

export function isGlob(glob: string): boolean {
  try {
    // Matchers differ on whether `a**/b` crosses folders.
    return !/[^/{,]\*\*\/./.test(glob.replace(/^!/, "")) && Boolean(compile(glob));
  } catch {
    return false;
  }
}

export function isFromRoot(glob: string): boolean {
  return /^!?(?![!/]|~\/|\*\*\/)[^/]*\/./.test(glob);
}

function compile(glob: string): Glob {
  const known = compiled.get(glob);
  if (known) return known;
  const isAnchored = /^!?\//.test(glob) || isFromRoot(glob);
  const start = /^!?~\//.test(glob) ? "/{~,root,{home,users}/*}/" : isAnchored ? "/" : "/**/";
  const body = glob.replace(/^!?(?:[.~]?\/|\*\*\/)?|\/(?:\*\*)?$/g, "").replace(/(?<!\\)\{([^\\{},]*)\}/g, "$1");
  const made = new Glob(start + body.toLowerCase().replace(/(?<=^|\/)\*\*$/, "*"));
  compiled.set(glob, made);
  return made;
}
