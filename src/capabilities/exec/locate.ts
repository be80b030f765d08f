import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../../system/project.js";
import type { Environment } from "../../system/user-folders.js";
import { findIn, searchPath } from "../programs.js";
import type { Place } from "./operands.js";

const PROJECT_TOOLS = ["node_modules/.bin", ".venv/bin", "venv/bin", "vendor/bin"];
const SYSTEM_TOOLS = ["/usr/bin", "/bin"];

/**
 * A path counts from the workspace's root. A name is looked for among the project's own tools, as `npm run` would, and
 * then on the PATH. But a project can't stand in for a program of the system, such as `git`.
 */
export function locateProgram(program: string, place: Place, env: Environment): string | undefined {
  if (program.includes("/")) {
    const path = resolve(place.workspace, program);
    return findIn([dirname(path)], basename(path));
  }
  const projects = findIn(SYSTEM_TOOLS, program) ? [] : toolFolders(place);
  return findIn([...projects, ...searchPath(env)], program);
}

/** The nearest first, so that a package of a monorepo gets its own version. */
function toolFolders({ workspace, cwd }: Place): string[] {
  const folders: string[] = [];
  for (let folder = cwd; isInside(workspace, folder); folder = dirname(folder)) {
    folders.push(...PROJECT_TOOLS.map((tools) => join(folder, tools)));
  }
  return folders;
}
