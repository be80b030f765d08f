import { resolve } from "node:path";
import { agentProjectFolder } from "../agents/profiles.js";
import type { JsonObject } from "../event/event.js";
import { findProject } from "../system/project.js";
import { type Environment, type UserFolders, userFolders } from "../system/user-folders.js";
import type { Source } from "./hook.js";

/** Which hooks to load. */
export interface DiscoveryOptions {
  /** The working directory; by default the process's. */
  cwd?: string;
  /** The project's folder. By default the git root around `cwd`; without `cwd`, the folder that the agent names. */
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
  folders: UserFolders;
  env: Environment;
}

export function locate(options: DiscoveryOptions): Place {
  const env = options.env ?? process.env;
  const cwd = resolve(options.cwd ?? ".");
  const folders = userFolders(env);
  const named = options.project ?? (options.cwd === undefined ? agentProjectFolder(env) : undefined);
  return { cwd, project: findProject(cwd, folders.home, named), folders, env };
}
