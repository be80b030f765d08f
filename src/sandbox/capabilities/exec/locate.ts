import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { destinationOf } from "../../../system/destination.js";
import type { Environment } from "../../../system/user-folders.js";
import { findIn, searchPath } from "../programs.js";
import type { Place } from "./operands.js";

const PROJECT_TOOLS = ["node_modules/.bin", ".venv/bin", "venv/bin", "vendor/bin"];
const SYSTEM_TOOLS = ["/usr/bin", "/bin"];

/**
 * A path counts from the workspace's root. A project's hook looks for a name among the project's own tools, as
 * `npm run` would, and then on the PATH. The user's own hook runs in repositories that nobody has approved, so it looks
 * there last. No project can stand in for a program of the system, such as `git`.
 */
export function locateProgram(
  program: string,
  place: Place,
  env: Environment,
  projectFirst: boolean,
): string | undefined {
  if (program.includes("/")) {
    const path = resolve(place.workspace, program);
    return findIn([dirname(path)], basename(path));
  }
  const onPath = searchPath(env);
  const users = onPath.filter((folder) => !isInside(place.workspace, destinationOf(folder)));
  if (findIn(SYSTEM_TOOLS, program)) return findIn(users, program);
  return findIn([...(projectFirst ? [] : users), ...toolFolders(place), ...onPath], program);
}

/** The nearest first, so that a package of a monorepo gets its own version. */
function toolFolders({ workspace, cwd }: Place): string[] {
  const folders: string[] = [];
  for (let folder = cwd; isInside(workspace, folder); folder = dirname(folder)) {
    folders.push(...PROJECT_TOOLS.map((tools) => join(folder, tools)));
  }
  return folders;
}
