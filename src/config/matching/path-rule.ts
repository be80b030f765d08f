import { relative, resolve } from "node:path";
import { Glob } from "../../../patterns/glob.js";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { namesThroughLinks } from "../../system/links.js";

/** The folders that a rule's path may start from, besides the event's working directory. */
export interface Anchors {
  home: string;
  project?: string;
}

/**
 * A permission rule's path: `//etc/**` is absolute, `~/x` is under home and `/x` under the project. Any other starts at
 * the working directory or the project, and a name without a slash is found at any depth. A folder covers its content.
 * A file, and a folder that a rule starts from, count under each name that links give them.
 */
export function compilePathRule(rule: string, { home, project }: Anchors): (path: string, cwd: string) => boolean {
  const [start = ""] = /^(\/\/|\/|~\/|\.\/)?/.exec(rule) ?? [];
  const glob = rule.slice(start.length).replace(/\/$/, "");
  const readings = [...new Set([glob, withPlainBrackets(glob)])].flatMap(
    (each) => attempt(() => new Glob(each, "wide")) ?? [],
  );
  // A brace that stands alone is part of a name.
  if (readings.length === 0) readings.push(new Glob(glob.replace(/[[\]{}\\]/g, "\\$&"), "wide"));
  const fits = (text: string): boolean => readings.some((each) => each.covers(text));

  if (start === "" && !glob.includes("/") && glob !== "**") {
    return (path) => namesOf(path).some((name) => name.split("/").some(fits));
  }
  return (path, cwd) => {
    const near = [cwd, project ?? cwd];
    // Users write `/etc/**` for the absolute path too, and a guard that runs too often is the lesser fault.
    let bases = start === "/" || glob.startsWith("**/") ? [...near, "/"] : near;
    if (start === "//") bases = ["/"];
    if (start === "~/") bases = [home];
    const names = namesOf(path);
    return [...new Set(bases)]
      .flatMap(namesOf)
      .some((base) =>
        names.some((name) => (isInside(base, name) || glob.startsWith("../")) && fits(relative(base, name))),
      );
  };
}

function namesOf(path: string): string[] {
  const absolute = resolve(path);
  return [absolute, ...namesThroughLinks(absolute)];
}

/** The other way to read `app/[*]/*.[jt]s`: only a simple class is one, and a backslash escapes nothing. */
function withPlainBrackets(glob: string): string {
  return glob.replace(/\[[!^]?[\w.-]+\]|[[\]\\]/g, (token) => {
    if (token.length === 1) return `\\${token}`;
    return /^\[[!^]/.test(token) ? `{${token},/}` : token;
  });
}
