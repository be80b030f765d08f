// An agent marks the commands that it starts. A command can drop the mark, but not take it from those above it.
import { readFileSync } from "node:fs";
import { PROFILES } from "../agents/profiles.js";
import { EXEC_VARIABLE } from "../agents/setup-rules.js";
import { attempt, InputError } from "../system/errors.js";
import { depthOf } from "../system/hook-depth.js";
import { realPath } from "../system/project.js";
import { type Environment, userFolders } from "../system/user-folders.js";

const MAX_ANCESTORS = 200;

/** Throws if an agent or a hook started this process. One that has another home may try things out there. */
export function requireUser(command: string): void {
  const line = [process.env, ...ancestorsVariables()];
  const hasTerminal = Boolean(process.stdin.isTTY);
  const isMarked = (env: Environment | undefined): boolean =>
    env !== undefined &&
    (Boolean(env[EXEC_VARIABLE]) ||
      depthOf(env) > 0 ||
      Object.values(PROFILES).some(({ running }) => running.hasStarted(env, hasTerminal)));
  const own = userFolders();
  const hasOurFiles = (env: Environment | undefined): boolean =>
    env !== undefined &&
    (["config", "data"] as const).some((folder) => realPath(userFolders(env)[folder]) === realPath(own[folder]));

  // The first process with the mark is the agent's child.
  if (!line.some((env, at) => isMarked(env) && !isMarked(line[at + 1]) && [env, line[at + 1]].some(hasOurFiles)))
    return;
  throw new InputError(
    `Only the user may run \`barbless ${command}\`, and an agent or a hook started this. Run it in a terminal of your own.`,
  );
}

/** Nearest first. Without /proc there are none. */
function ancestorsVariables(): Environment[] {
  const found: Environment[] = [];
  const read = (pid: number, name: string): string => attempt(() => readFileSync(`/proc/${pid}/${name}`, "utf8")) ?? "";
  for (let pid = process.ppid, left = MAX_ANCESTORS; pid > 0 && left > 0; left--) {
    const pairs = read(pid, "environ").split("\0").filter(Boolean);
    if (pairs.length > 0) found.push(Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s))));
    pid = Number(/^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]);
  }
  return found;
}
