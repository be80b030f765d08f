import type { JsonObject } from "../event/event.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import { declaredHooks, type Entry } from "./entries/declared-hooks.js";
import { setDuplicatesAside } from "./entries/duplicates.js";
import { readSettings } from "./entries/settings.js";
import { applySwitches } from "./entries/switches.js";
import type { ConfigFile } from "./files/config-file.js";
import { discover } from "./files/discover.js";
import { ConfigReader } from "./files/reader.js";
import type { Hook, InactiveHook, Problem, Settings, Source } from "./hook.js";
import { MAX_PROBLEMS, MAX_PROJECT_HOOKS } from "./limits.js";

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
  /** Handlers that are switched off, broken, repeated, or Barbless itself. */
  inactive: InactiveHook[];
  files: ConfigFile[];
}

/** Finds and reads every config. A fault in one becomes a problem, never an exception. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const user = new ConfigReader(options.stamps);
  const project = options.project === undefined ? undefined : new ConfigReader(options.stamps, options.project);
  const { files, own, grokDisabled } = await discover(options, user, project);
  const settings = readSettings(own, user.problems);

  const entries: Entry[] = [];
  let projectHooks = 0;
  for (const file of files) {
    const { problems } = file.owner === "project" && project ? project : user;
    for (const entry of declaredHooks(file, options, problems)) {
      if (file.owner === "project" && ++projectHooks > MAX_PROJECT_HOOKS) {
        const message = `A project may declare ${MAX_PROJECT_HOOKS} hooks. This one and the rest of the file are not loaded. Remove some.`;
        problems.unshift({ file: file.file, place: entry.hook.origin.place, message });
        break;
      }
      entries.push(entry);
    }
  }
  applySwitches(entries, files, grokDisabled);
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
