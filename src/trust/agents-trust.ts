import { existsSync, statSync } from "node:fs";
import { PROFILES } from "../agents/profiles.js";
import { userOf } from "../agents/setup/index.js";
import type { Place } from "../config/place.js";
import { AGENTS } from "../event/agent.js";
import { InputError } from "../system/errors.js";
import { findProject } from "../system/project.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";

/** An agent may keep much else in the file. */
const MAX_FILE_BYTES = 128 * MIB;

/** The real paths of the projects that the user has trusted in some agent, and refused in none. */
export function trustedByAgents({ env, folders, project }: Place): { projects: string[]; problems: string[] } {
  const problems: string[] = [];
  const all = AGENTS.flatMap((agent) => {
    const { trustFile } = PROFILES[agent].setup;
    if (!trustFile) return [];
    const user = userOf(agent, env);
    const file = trustFile.path(user);
    try {
      const text = readText(file, MAX_FILE_BYTES);
      return text?.trim() ? [trustFile.parse(text, user)] : [];
    } catch (error) {
      // A parser's message may quote the file, which can hold keys.
      const cause = error instanceof InputError ? ` ${error.message}` : "";
      problems.push(`${file} can't be read as a list of trusted folders, so nothing is imported from it.${cause}`);
      return [];
    }
  });

  // The open project may be trusted through another folder.
  const named = [...all.flatMap((decisions) => decisions.folders), ...(project ? [project] : [])];
  const existing = named.filter((path) => existsSync(path) && statSync(path).isDirectory());
  const projects = [...new Set(existing.flatMap((path) => findProject(path, folders.home, path) ?? []))];
  const isDecided = (folder: string, how: boolean): boolean => all.some((each) => each.decisionOn(folder) === how);
  return { projects: projects.filter((each) => isDecided(each, true) && !isDecided(each, false)), problems };
}
