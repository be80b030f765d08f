import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { PROFILES } from "../../agents/profiles.js";
import type { JudgedPart, KeptFile, Part, PartStatus } from "../../agents/project-sources.js";
import { installedSources, installedText, isInstalled } from "../../agents/setup/index.js";
import type { Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { OWN_FOLDER } from "../../system/project.js";
import { survey } from "./survey.js";

export interface JudgedHook {
  hook: Hook;
  definition: string;
  status: PartStatus;
}

/** What a project holds for one agent, and how far the user has approved each thing. */
export interface ProjectState {
  /** The project's hooks that Barbless reads for this agent. */
  hooks: JudgedHook[];
  /** All in the agent's own files that is not known to be harmless. A handler has the status of its hook. */
  parts: JudgedPart[];
  /** The parts that are none of `hooks`, and so have approvals of their own. */
  others: JudgedPart[];
  kept: KeptFile[];
}

/** Whether the user has yet to be asked about it. */
export function isUnanswered({ status }: { status: PartStatus }): boolean {
  return status === "new" || status === "changed";
}

/** What in a project is unapproved is all here whose status is neither `trusted` nor `jailed`. */
export async function projectState(
  agent: Agent,
  place: Place,
  installed = installedText(agent, place.env),
): Promise<ProjectState> {
  const { project, folders } = place;
  const cwd = place.start;
  const surveyWith = (isTrusted: (part: Part) => boolean): ReturnType<typeof survey> =>
    survey(PROFILES[agent].setup.launch.sources, { cwd, project, home: folders.home, isTrusted });
  const { parts, kept } = await surveyWith(() => false);
  const hookFolders = [OWN_FOLDER, ...installedSources(installed).map((each) => PROFILES[each].config.projectFolder)];
  const mayHaveHooks = (folder: string): boolean =>
    isInside(project ?? "", folder) &&
    (hookFolders.some((name) => existsSync(join(folder, name))) || mayHaveHooks(dirname(folder)));
  // The store and the configs take longer to load than all the rest of a launch.
  if (project === undefined || (parts.length === 0 && !mayHaveHooks(cwd)))
    return { hooks: [], parts: [], others: [], kept };
  return (await import("./judge.js")).judgeProject(agent, { ...place, project }, surveyWith);
}

/** The parts with approvals of their own, for every agent that the launcher can start. */
export async function partsOfAllAgents(place: Place): Promise<JudgedPart[]> {
  const parts = new Map<string, JudgedPart>();
  for (const agent of AGENTS) {
    if (PROFILES[agent].setup.launch.needsInstall && !isInstalled(agent, place.env)) continue;
    for (const part of (await projectState(agent, place)).others) parts.set(part.digest, part);
  }
  return [...parts.values()];
}
