import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename, delimiter, isAbsolute } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { PROFILES } from "../../agents/profiles.js";
import { clientFor, EXEC_VARIABLE, installedText, isInstalled, userOf } from "../../agents/setup/index.js";
import { locate, type Place } from "../../config/place.js";
import { AGENTS } from "../../event/agent.js";
import { causeOf, InputError } from "../../system/errors.js";
import { realPath } from "../../system/project.js";
import type { Environment } from "../../system/user-folders.js";

/** The agents that `exec` can start, as a phrase. */
export const LAUNCHABLE: string = AGENTS.filter((agent) => !("refusal" in PROFILES[agent].setup.launch))
  .sort()
  .join(", ")
  .replace(/, (?!.*,)/, " or ");

/** What to start an agent with. It throws an `InputError` if there is no safe way. */
export function guardedLaunch(
  program: string,
  args: readonly string[],
  place: Place,
): { args: string[]; env: Environment } {
  const agent = AGENTS.find((name) => name === basename(program));
  if (!agent) throw new InputError(`exec can't turn off the project hooks of ${program}. It starts ${LAUNCHABLE}.`);
  const { launch } = PROFILES[agent].setup;
  if ("refusal" in launch) throw new InputError(launch.refusal);
  const undoing = args.find((arg) => launch.undoingFlags.test(arg));
  if (undoing) throw new InputError(`${undoing} could let ${agent} run a project's hooks by itself. Leave it out.`);
  if (launch.needsInstall(args) && !isInstalled(agent, place.env)) {
    throw new InputError(`Barbless would not hear from ${agent}. First run: barbless install ${agent}`);
  }

  const { cwd, project } = place;
  const env = { ...place.env, ...launch.variables, PATH: pathOutside(place), [EXEC_VARIABLE]: agent };
  const start = { args, cwd, project, user: userOf(agent, env), installed: installedText(agent, env) };
  return { args: [...launch.flags({ ...start, client: clientFor(agent) }), ...args], env };
}

/** Without this, the repository could supply the agent or `git`: npx, for one, puts its node_modules/.bin first. */
function pathOutside({ project, env }: Place): string {
  const isProjects = (folder: string): boolean =>
    project !== undefined && [folder, realPath(folder)].some((path) => isInside(project, path));
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder) && !isProjects(folder));
  // An empty PATH means the working directory.
  return folders.join(delimiter) || "/usr/bin:/bin";
}

/** Runs an agent so that it leaves the project's hooks to Barbless. Resolves to its exit code. */
export async function execAgent(program: string, given: readonly string[]): Promise<number> {
  const { args, env } = guardedLaunch(program, given, locate({ cwd: "." }));
  const child = spawn(program, args, { env, stdio: "inherit" });
  // The terminal sends these two to the agent as well.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  try {
    const [code, signal] = await once(child, "exit");
    return code ?? 128 + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    throw new InputError(
      `${program} can't be started (${causeOf(error)}). Install it outside the project, on your PATH.`,
    );
  }
}
