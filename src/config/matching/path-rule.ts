import { relative, resolve } from "node:path";
import { isInside } from "../../system/project.js";
import { compileRegex } from "./regex.js";

/** The folders that a rule's path may start from, besides the event's working directory. */
export interface Anchors {
  home: string;
  project?: string;
}

/**
 * A permission rule's path: `//etc/**` is absolute, `~/x` is under home and `/x` under the project. Any other starts at
 * the working directory or the project, and a name without a slash is found at any depth. A folder covers its content.
 */
export function compilePathRule(rule: string, { home, project }: Anchors): (path: string, cwd: string) => boolean {
  const [start = ""] = /^(\/\/|\/|~\/|\.\/)?/.exec(rule) ?? [];
  const glob = rule.slice(start.length).replace(/\/$/, "");
  const test = compileRegex(`^${globToRegex(onOneLine(glob))}$`, "javascript");
  const fits = (text: string): boolean => test(onOneLine(text)) !== false;

  if (start === "" && !glob.includes("/") && glob !== "**") return (path) => resolve(path).split("/").some(fits);
  return (path, cwd) => {
    const near = [cwd, project ?? cwd];
    // Users write `/etc/**` for the absolute path too, and a guard that runs too often is the lesser fault.
    let bases = start === "/" || glob.startsWith("**/") ? [...near, "/"] : near;
    if (start === "//") bases = ["/"];
    if (start === "~/") bases = [home];
    return [...new Set(bases)].some((base) => {
      if (!isInside(base, path) && !glob.startsWith("../")) return false;
      const segments = relative(base, path).split("/");
      return segments.some((_, index) => fits(segments.slice(0, segments.length - index).join("/")));
    });
  };
}

/** A file's name may hold a line break, which "." doesn't match. No name holds a NUL. */
function onOneLine(text: string): string {
  return text.replace(/[\n\r\u2028\u2029]/g, "\0");
}

// Glob libraries make regexes with lookahead, which no linear engine takes, and a repository chooses these patterns.
function globToRegex(glob: string): string {
  return glob.replace(/\*\*\/|\*\*|\*|\?|\[[!^]?[\w.-]+\]|\{[^{}]*,[^{}]*\}|[$()+.[\\\]^{|}]/g, (token) => {
    if (token === "**/") return "(.*/)?";
    if (token === "**") return ".*";
    if (token === "*") return "[^/]*";
    if (token === "?") return "[^/]";
    if (token.length === 1) return `\\${token}`;
    if (token.startsWith("[")) return token.replace("[!", "[^");
    return `(${token.slice(1, -1).split(",").map(globToRegex).join("|")})`;
  });
}
