/** Whether a name fits a pattern with `*` and `?`. */
export function fitsWildcard(pattern: string, name: string): boolean {
  if (!pattern.includes("*") && !pattern.includes("?")) return pattern === name;
  return fits(pattern, name, "*", (wanted, found) => wanted === "?" || wanted === found);
}

/**
 * Whether an absolute path, or a folder above it, fits a glob. As in .gitignore, a glob with no slash but at its end
 * fits at any depth, and another counts from `root`. `/x` is absolute, and `~/x` is in any user's home.
 * Case is ignored, as it is by macOS.
 */
export function fitsGlob(glob: string, path: string, root: string): boolean {
  const names = namesIn(path);
  return anchored(glob, root).some((pattern) => fits([...pattern, "**"], names, "**", fitsWildcard));
}

/** The last glob that fits decides, and one that starts with `!` takes the path out again. */
export function globThatFits(globs: readonly string[], path: string, root: string): string | undefined {
  const last = globs.findLast((glob) => fitsGlob(glob.replace(/^!/, ""), path, root));
  return last?.startsWith("!") ? undefined : last;
}

export function isGlob(glob: string): boolean {
  return !/[[\]\\]/.test(glob) && /^[^{}]*(\{[^{}]*\}[^{}]*){0,3}$/.test(glob);
}

/** Each way to read the glob, as names from the top of the file system. */
function anchored(glob: string, root: string): string[][] {
  const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(glob) ?? [];
  if (choices !== undefined) return choices.split(",").flatMap((each) => anchored(`${before}${each}${after}`, root));
  if (glob.startsWith("~/")) return ["~", "home/*", "users/*", "root"].map((home) => namesIn(home + glob.slice(1)));
  if (glob.startsWith("/")) return [namesIn(glob)];
  return [[...(/\/./.test(glob) && !glob.startsWith("**/") ? namesIn(root) : ["**"]), ...namesIn(glob)]];
}

function namesIn(path: string): string[] {
  return path
    .toLowerCase()
    .split("/")
    .filter((name) => name !== "" && name !== ".");
}

/** Goes back only to the last star, so no pattern takes more than length times length. */
function fits(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  same: (wanted: string, found: string) => boolean,
): boolean {
  let [at, afterStar, starTook] = [0, -1, 0];
  for (let index = 0; index < items.length; ) {
    if (pattern[at] === star) {
      afterStar = ++at;
      starTook = index;
      if (at === pattern.length) return true;
    } else if (at < pattern.length && same(pattern[at] as string, items[index] as string)) {
      at++;
      index++;
    } else if (afterStar < 0) return false;
    else {
      at = afterStar;
      index = ++starTook;
    }
  }
  while (pattern[at] === star) at++;
  return at === pattern.length;
}
