import type { JsonObject } from "../event/event.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import type { Hook, Problem, Settings, Source } from "./hook.js";

export interface LoadOptions {
  /** A file's path, or its content. It replaces discovery, and counts as the user's own. */
  config?: string | JsonObject;
  sources?: readonly Source[];
  /** Plugins' folders. */
  plugins?: readonly string[];
  cwd: string;
  project?: string;
  folders: UserFolders;
  env: Environment;
  /** Told of every file and folder that the result depends on. */
  stamps: FileStamps;
}

export interface LoadedConfig {
  /** In config order: the user's before the project's. */
  hooks: Hook[];
  settings: Settings;
  problems: Problem[];
}

/** Finds and reads every config. A fault in one becomes a problem, never an exception. */
export async function loadConfig(_options: LoadOptions): Promise<LoadedConfig> {
  const settings = { runUntrustedWasm: true, nodeScriptsAsWasm: false, allowedPrivateHosts: [], logEvents: false };
  return { hooks: [], settings, problems: [] };
}
