import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROFILES } from "../../agents/profiles.js";
import type { Place } from "../../config/place.js";
import type { Agent } from "../../event/agent.js";
import { realPath } from "../../system/project.js";
import { type ProjectState, projectState } from "../../trust/parts/state.js";
import { reviewProject } from "../../trust/review.js";
import { pathOutside } from "./find-agent.js";

/**
 * An agent saves an answer such as "don't ask again" in the project. One that appeared while the user was in the
 * session is the user's own, unless it is in a file that git tracks, which a pull could have brought.
 */
export async function keepUsersAnswers(agent: Agent, place: Place, before: ProjectState): Promise<void> {
  const { project } = place;
  if (project === undefined) return;
  const known = new Set(before.parts.map(({ digest }) => digest));
  const { others } = await projectState(agent, place);
  const added = others.filter((part) => !known.has(part.digest) && PROFILES[agent].setup.launch.isUsersAnswer?.(part));
  const parts = added.filter(({ file }) => isUntracked(file, { ...place, project }));
  if (parts.length > 0) await (await reviewProject({ ...place, project }, { parts, only: new Set() })).approve();
}

function isUntracked(file: string, place: Place & { project: string }): boolean {
  const path = join(place.project, file);
  if (realPath(path) !== path) return false;
  if (!existsSync(join(place.project, ".git"))) return true;
  const args = ["-c", "core.fsmonitor=false", "ls-files", "--recurse-submodules", "--", `:(literal,icase)${file}`];
  const { status, stdout } = spawnSync("git", args, {
    cwd: place.project,
    env: { ...place.env, PATH: pathOutside(place) },
  });
  return status === 0 && stdout.length === 0;
}
