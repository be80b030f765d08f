import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Place } from "../../config/place.js";
import { InputError } from "../../system/errors.js";
import { isExecutable } from "../../system/file-kind.js";
import { realPath } from "../../system/project.js";
import { isLauncher, launcherFolder } from "./launcher-file.js";

/** The last launcher's process and depth, and the programs that it has tried. */
const TRAIL = "BARBLESS_LAUNCHED";
const MAX_DEPTH = 8;

/**
 * The PATH without the project's folders, from which it could supply the agent or `git`: npx, for one, puts its
 * node_modules/.bin first. An environment that the user has activated stays, since its code has run already.
 */
export function pathOutside(place: Place): string {
  const { VIRTUAL_ENV, CONDA_PREFIX, DIRENV_DIR, PATH = "" } = place.env;
  const activated = [VIRTUAL_ENV, CONDA_PREFIX, DIRENV_DIR?.slice(1)].filter(
    (each) => each !== undefined && isAbsolute(each),
  );
  const isActivated = (folder: string): boolean =>
    activated.some((each) => isInside(each as string, folder) && isProjects(each as string, place));
  const isKept = (folder: string): boolean =>
    isAbsolute(folder) && (!isProjects(folder, place) || isActivated(folder) || folder === launcherFolder(place.env));
  // An empty PATH means the working directory.
  return PATH.split(delimiter).filter(isKept).join(delimiter) || "/usr/bin:/bin";
}

/** The real agent: the first of its name on the PATH that is neither a launcher nor the project's. */
export function findAgent(named: string, place: Place): { program: string; variables: Record<string, string> } {
  const name = basename(named);
  const [parent, depth = "0", ...tried] = (place.env[TRAIL] ?? "").split(delimiter);
  // A wrapper that hands over to the next of its name has come back here, in the process that the launcher started.
  const wrappers = Number(parent) === process.ppid ? tried : [];
  if (Number(depth) >= MAX_DEPTH) {
    throw new InputError(
      `${tried.at(-1)} keeps starting the launcher again. Have it name the real ${name} by its path.`,
    );
  }
  const onPath = (place.env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, name));
  const isOutside = (path: string): boolean => !isProjects(dirname(path), place) && !isProjects(path, place);
  const isNamed = named !== name && !isLauncher(named);
  const program = isNamed
    ? resolve(named)
    : onPath.find((path) => isExecutable(path) && isOutside(path) && !isLauncher(path) && !wrappers.includes(path));
  if (program === undefined) {
    throw new InputError(
      `${name} can't be started, since none was found. Install it outside the project, on your PATH.`,
    );
  }
  return { program, variables: { [TRAIL]: [process.pid, Number(depth) + 1, ...wrappers, program].join(delimiter) } };
}

function isProjects(path: string, { project }: Place): boolean {
  return project !== undefined && [path, realPath(path)].some((each) => isInside(project, each));
}
