import { fieldsIn, startBelowRoot } from "../agents/caller.js";
import { AGENT_CONFIG_VARIABLES, agentProjectFolder, PROFILES } from "../agents/profiles.js";
import { isInstalled, nativeHooks } from "../agents/setup/index.js";
import type { Source } from "../config/hook.js";
import { AGENTS, type Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { findProject, realPath } from "../system/project.js";
import { type Environment, userFolders } from "../system/user-folders.js";
import type { Request } from "./request.js";
import { sessionFolder } from "./session-projects.js";

/** All that decides which hooks a caller gets. Callers with equal assignments share an engine. */
export interface Assignment {
  agent?: Agent;
  project?: string;
  /** The folder that the agent was started in. */
  start?: string;
  /** The configs that the user asked for, besides Barbless's own. */
  asked: Source[];
  /** The configs that the agent reads by itself. */
  native: readonly Source[];
  /** Those of which it reads only the project's part. */
  nativeInProject?: readonly Source[];
  /** Whether the project's part of those is left to Barbless. */
  takesOverProject: boolean;
  /** Only the variables that loading configs reads, so that an engine holds nothing else of any session's. */
  env: Environment;
}

const CONFIG_VARIABLES = [
  ...["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
  ...AGENT_CONFIG_VARIABLES,
];

/** Nothing, if the same event also comes through another entry. */
export function assign({ agent: entry, event, cwd, env, sources }: Request): Assignment | undefined {
  const payload = (): JsonObject => fieldsIn(event);
  const other = entry && AGENTS.find((each) => PROFILES[each].setup.isCallingThrough(entry, env, payload));
  if (other && isInstalled(other, env)) return undefined;
  const agent = other ?? entry;

  // An agent that another one started inherits that one's variables, so only its own counts.
  const named = agent ? env[PROFILES[agent].config.projectVariable ?? ""] : agentProjectFolder(env);
  const folder = named || sessionFolder(payload(), cwd, env);
  const project = findProject(folder, userFolders(env).home);
  const native = agent && nativeHooks(agent, { project, env });
  return {
    agent,
    project,
    start: project && realPath(startBelowRoot(event, env, agent) ?? folder),
    asked: native?.isOff ? [...sources, ...native.sources] : sources,
    native: native && !native.isOff ? native.sources : [],
    nativeInProject: native?.alsoInProject,
    takesOverProject: native?.includesProject === false,
    env: Object.fromEntries(CONFIG_VARIABLES.map((name) => [name, env[name]])),
  };
}
