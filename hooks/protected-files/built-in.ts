import { type Entry, PROTECTED, SECRETS } from "../../patterns/guarded-files.js";
import { foldPath, isOrCopies } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";

/** The guard's part of one table of guarded files. */
export interface BuiltIn {
  /** Both paths are absolute. */
  has(path: string, root: string): boolean;
  /** The names that a shell's glob is taken for. */
  typical: string[];
  /** Those at the top of the project, which go when it is removed. */
  atTop: string[];
}

export const SECRET: BuiltIn = builtIn(SECRETS, isOrCopies);
export const READ_ONLY: BuiltIn = builtIn(PROTECTED, (path, test) => test(path));

function builtIn(entries: readonly Entry[], judge: typeof isOrCopies): BuiltIn {
  const held = (where: Entry["guard"]): string => {
    const sources = entries
      .filter(({ guard }) => guard === where)
      .map(
        ({ names, guardSpares }) => `${guardSpares ? `(?!(?:${guardSpares.source})(?:/|$))` : ""}(?:${names.source})`,
      );
    return `/(?:${sources.join("|") || "(?!)"})(?:/|$)`;
  };
  const inPath = new RegExp(`${held("anywhere")}|^/(?:~|root|(?:home|users)/[^/]+)${held("home")}`, "s");
  const inProject = new RegExp(`^${held("top")}`, "s");
  const typicalOf = (some: Entry[]): string[] => some.flatMap(({ typical }) => typical?.split(" ") ?? []);
  const atTop = typicalOf(entries.filter(({ guard }) => guard === "top"));
  return {
    has(path, root) {
      const folded = foldPath(path);
      if (judge(folded, (each) => inPath.test(each))) return true;
      const project = atTop.length > 0 && foldPath(root);
      return project !== false && isInside(project, folded) && inProject.test(folded.slice(project.length));
    },
    typical: typicalOf(entries.filter(({ guard }) => guard)),
    atTop,
  };
}
