/** Most calls use the same few globs, and those that the top level compiles are ready in the snapshot. */
const compiled = new Map<string, RegExp>();

/**
 * The last glob that an absolute path, or a folder above it, fits; none if that glob starts with `!`.
 * As in .gitignore, a glob with no slash but at its end fits at any depth, and another counts from `root`.
 * `/x` is absolute, and `~/x` is in any user's home. Case is ignored, as it is by macOS.
 */
export function globThatFits(globs: readonly string[], path: string, root: string): string | undefined {
  const relative = isWithin(path.toLowerCase(), root.toLowerCase()) ? path.slice(root.length) : undefined;
  const last = globs.findLast((glob) => {
    const subject = isFromRoot(glob) ? relative : path;
    return subject !== undefined && compileGlob(glob).test(subject);
  });
  return last?.startsWith("!") ? undefined : last;
}

export function isGlob(glob: string): boolean {
  return !/[[\]\\]/.test(glob) && /^[^{}]*(\{[^{}]*\}[^{}]*)*$/.test(glob);
}

export function isFromRoot(glob: string): boolean {
  return /^!?(?![!/]|~\/|\*\*\/)[^/]*\/./.test(glob);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || folder === "/" || path.startsWith(`${folder}/`);
}

export function compileGlob(glob: string): RegExp {
  let pattern = compiled.get(glob);
  if (pattern) return pattern;
  const start = /^!?~\//.test(glob)
    ? "^/(?:~|root|(?:home|users)/[^/]+)/"
    : /^!?\//.test(glob) || isFromRoot(glob)
      ? "^/"
      : "/";
  const body = glob
    .replace(/^!?(?:[.~]?\/|\*\*\/)?|\/(?:\*\*)?$/g, "")
    .replace(/[.+^$()|]/g, "\\$&")
    .replace(/\*\*\/|\*+|\?|\{[^}]*\}/g, (token) =>
      token[0] === "{"
        ? `(?:${token
            .slice(1, -1)
            .replaceAll(",", "|")
            .replace(/\*+|\?/g, wildcard)})`
        : wildcard(token),
    );
  pattern = new RegExp(`${start}${body}(?:/|$)`, "i");
  compiled.set(glob, pattern);
  return pattern;
}

function wildcard(token: string): string {
  return token === "**/" ? "(?:[^/]+/)*" : token === "?" ? "[^/]" : "[^/]{0,255}";
}

/** Whether a text fits a pattern with `*` and `?`. It goes back only to the last star, so the pattern may be anyone's. */
export function fitsWildcard(pattern: string, text: string): boolean {
  let [at, afterStar, starTook] = [0, -1, 0];
  for (let index = 0; index < text.length; ) {
    if (pattern[at] === "*") {
      afterStar = ++at;
      starTook = index;
      if (at === pattern.length) return true;
    } else if (pattern[at] === "?" || pattern[at] === text[index]) {
      at++;
      index++;
    } else if (afterStar < 0) return false;
    else {
      at = afterStar;
      index = ++starTook;
    }
  }
  return /^\**$/.test(pattern.slice(at));
}
