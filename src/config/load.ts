import type { JsonObject } from "../event/event.js";
import { messageOf } from "../system/errors.js";
import type { FileStamps } from "../system/file-stamps.js";
import { plainLine } from "../system/plain-text.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import { declaredHooks, type Entry } from "./entries/declared-hooks.js";
import { setDuplicatesAside } from "./entries/duplicates.js";
import { applyHttpPolicy } from "./entries/http-policy.js";
import { readSettings } from "./entries/settings.js";
import { applySwitches } from "./entries/switches.js";
import type { ConfigFile } from "./files/config-file.js";
import { discover } from "./files/discover.js";
import { ConfigReader } from "./files/reader.js";
import type { Hook, InactiveHook, Problem, Settings, Source } from "./hook.js";
import { MAX_PROBLEMS, MAX_PROJECT_HOOKS, MAX_PROJECT_PARTS } from "./limits.js";

export interface LoadOptions {
  /** A file's path, or its content. It replaces discovery, and counts as the user's own. */
  config?: string | JsonObject;
  sources?: readonly Source[];
  /** Plugins' folders. */
  plugins?: readonly string[];
  cwd: string;
  project?: string;
  start: string;
  /** Sources whose sub-agents and skills are not read. */
  onlySettingsOf?: readonly Source[];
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
  /** Handlers that are switched off, broken, repeated, or Barbless itself. */
  inactive: InactiveHook[];
  files: ConfigFile[];
}

/** Finds and reads every config. A fault in one becomes a problem, never an exception. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const user = new ConfigReader(options.stamps);
  const project = options.project === undefined ? undefined : new ConfigReader(options.stamps, options.project);
  const { files, own, disabled } = await discover(options, user, project);
  const settings = readSettings(own, user.problems);

  const entries: Entry[] = [];
  const left = {
    user: { hooks: Number.POSITIVE_INFINITY, parts: Number.POSITIVE_INFINITY },
    project: { hooks: MAX_PROJECT_HOOKS, parts: MAX_PROJECT_PARTS },
  };
  for (const file of files) {
    const { problems } = file.owner === "project" && project ? project : user;
    const allowance = left[file.owner];
    if (allowance.hooks < 0 || allowance.parts < 0) continue;
    try {
      for (const entry of declaredHooks(file, options, problems, allowance)) entries.push(entry);
    } catch (error) {
      const message = `The rest of its hooks can't be read (${plainLine(messageOf(error), 100)}). Simplify it.`;
      problems.push({ file: file.file, message });
    }
  }
  const withSettings = files.filter(({ scope, pluginRoot }) => !scope && pluginRoot === undefined);
  applyHttpPolicy(entries, withSettings);
  applySwitches(entries, withSettings, disabled);
  setDuplicatesAside(entries);

  return {
    hooks: entries.filter(({ why }) => why === undefined).map(({ hook }) => hook),
    settings,
    problems: [...firstOf(user.problems), ...firstOf(project?.problems ?? [])],
    inactive: entries.flatMap(({ hook, why }) => (why === undefined ? [] : [{ hook, why }])),
    files,
  };
}

function firstOf(problems: Problem[]): Problem[] {
  const next = problems[MAX_PROBLEMS];
  if (!next) return problems;
  const message = `More than ${MAX_PROBLEMS} things are wrong. Fix those that are named to see the rest.`;
  return [...problems.slice(0, MAX_PROBLEMS), { file: next.file, message }];
}
