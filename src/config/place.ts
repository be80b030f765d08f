import { resolve } from "node:path";
import { agentProjectFolder } from "../agents/profiles.js";
import type { JsonObject } from "../event/event.js";
import { findProject, realPath } from "../system/project.js";
import { type Environment, type UserFolders, userFolders } from "../system/user-folders.js";
import type { Source } from "./hook.js";

/** Which hooks to load. */
export interface DiscoveryOptions {
  /** The working directory; by default the process's. */
  cwd?: string;
  /** The project's folder. By default the git root around `cwd`; without `cwd`, around the folder that the agent names. */
  project?: string;
  /** A config file's path, or its content. It replaces discovery, and counts as the user's own. */
  config?: string | JsonObject;
  /** Whose configs to read; by default all. */
  sources?: readonly Source[];
  /** Folders of plugins whose `hooks/hooks.json` is loaded too. One that lies in the project is the project's. */
  plugins?: readonly string[];
  /** The environment for finding configs and running hooks; by default the process's. */
  env?: Environment;
}

/** Where an engine or a command works. It is fixed at the start. */
export interface Place {
  cwd: string;
  project?: string;
  /** The real path of the folder that the agent was started in. Each level from the project down to it has configs. */
  start: string;
  folders: UserFolders;
  env: Environment;
}

export function locate(options: DiscoveryOptions & { start?: string }): Place {
  const env = options.env ?? process.env;
  const cwd = resolve(options.cwd ?? ".");
  const folders = userFolders(env);
  const isNamedByAgent = options.project === undefined && options.cwd === undefined;
  const named = (isNamedByAgent && agentProjectFolder(env)) || cwd;
  const project = findProject(named, folders.home, options.project);
  return { cwd, project, start: realPath(options.start ?? named), folders, env };
}
