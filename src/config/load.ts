import type { JsonObject } from "../event/event.js";
import { messageOf } from "../system/errors.js";
import type { FileStamps } from "../system/file-stamps.js";
import { plainLine } from "../system/plain-text.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import { applyChoices } from "./choices/apply.js";
import { declaredHooks, type Entry } from "./entries/declared-hooks.js";
import { setDuplicatesAside } from "./entries/duplicates.js";
import { applyHttpPolicy } from "./entries/http-policy.js";
import { Notes } from "./entries/notes.js";
import { reminderOfFile } from "./entries/reminders.js";
import { readRestrictions } from "./entries/restrictions.js";
import { readSettings } from "./entries/settings.js";
import { applySwitches } from "./entries/switches.js";
import { GUARDED_EVENT } from "./events.js";
import type { ConfigFile } from "./files/config-file.js";
import { discover } from "./files/discover.js";
import { LastGood } from "./files/last-good.js";
import { ConfigReader } from "./files/reader.js";
import type { Hook, InactiveHook, Problem, Reminder, Restrictions, Settings, Source } from "./hook.js";
import { MAX_PROBLEMS, MAX_PROJECT_HOOKS, MAX_PROJECT_PARTS } from "./limits.js";

export interface LoadOptions {
  /** A file's path, or its content. It replaces discovery, and counts as the user's own. */
  config?: string | JsonObject;
  sources?: readonly Source[];
  /** Plugins' folders. */
  plugins?: readonly string[];
  /** Made-up events are judged by one hook alone, so the organisation's config is left out. */
  isTrial?: boolean;
  cwd: string;
  project?: string;
  start: string;
  /** Sources whose sub-agents and skills are not read. */
  onlySettingsOf?: readonly Source[];
  folders: UserFolders;
  env: Environment;
  /** Told of every file and folder that the result depends on. */
  stamps: FileStamps;
  /** Whether to keep each config's last good version, and use it while the file can't be read. */
  keepsLastGood?: boolean;
  /** The folder of the user's choices, if they count. */
  choices?: string;
}

export interface LoadedConfig {
  /** In config order: the organisation's, the user's, the project's. */
  hooks: Hook[];
  settings: Settings;
  restrictions?: Restrictions;
  problems: Problem[];
  /** Slips that were read as they were meant. */
  mends: Problem[];
  reminders: Reminder[];
  /** Handlers that are switched off, broken, repeated, or Barbless itself. */
  inactive: InactiveHook[];
  files: ConfigFile[];
}

/** Finds and reads every config. A fault in one becomes a problem, never an exception. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const { stamps, folders, project: root, keepsLastGood } = options;
  const ofUser = keepsLastGood ? new LastGood(folders, "user", root) : undefined;
  const ofProject = keepsLastGood && root !== undefined ? new LastGood(folders, "project", root) : undefined;
  const user = new ConfigReader(stamps, undefined, ofUser);
  const project = root === undefined ? undefined : new ConfigReader(stamps, root, ofProject);
  const { files, own, disabled } = await discover(options, user, project);
  ofUser?.save();
  ofProject?.save();
  const settings = readSettings(own, user.problems);
  const managed = files.find(({ owner }) => owner === "organisation");
  const restrictions = managed && readRestrictions(managed, user.problems);
  if (managed) settings.allowedPrivateHosts.push(...readSettings(managed, user.problems).allowedPrivateHosts);

  const entries: Entry[] = [];
  const mends: Problem[] = [];
  const reminders: Reminder[] = [];
  const left = {
    organisation: { hooks: Number.POSITIVE_INFINITY, parts: Number.POSITIVE_INFINITY },
    user: { hooks: Number.POSITIVE_INFINITY, parts: Number.POSITIVE_INFINITY },
    project: { hooks: MAX_PROJECT_HOOKS, parts: MAX_PROJECT_PARTS },
  };
  for (const file of files) {
    const { problems } = file.owner === "project" && project ? project : user;
    const allowance = left[file.owner];
    if (allowance.hooks < 0 || allowance.parts < 0) continue;
    const notes = new Notes(file.file, problems, mends);
    try {
      for (const entry of declaredHooks(file, options, notes, allowance)) entries.push(entry);
    } catch (error) {
      const message = `The rest of its hooks can't be read (${plainLine(messageOf(error), 100)}). Simplify it.`;
      notes.lapse(undefined, message, [GUARDED_EVENT]);
    }
    for (const event of new Set([...(file.fault?.events ?? []), ...notes.lapsed])) {
      reminders.push(reminderOfFile(file, event));
    }
  }
  // A hook that is switched off is not missed.
  const missed: Entry[] = entries.flatMap(({ reminder, position }) => (reminder ? { hook: reminder, position } : []));
  const withSettings = files.filter(({ scope, pluginRoot }) => !scope && pluginRoot === undefined);
  applyHttpPolicy(entries, withSettings);
  applySwitches([...entries, ...missed], withSettings, disabled);
  applyChoices([...entries, ...missed], options, user.problems);
  setDuplicatesAside(entries);

  return {
    hooks: entries.filter(({ why }) => why === undefined).map(({ hook }) => hook),
    settings,
    restrictions,
    problems: [...firstOf(user.problems), ...firstOf(project?.problems ?? [])],
    mends,
    reminders: [...reminders, ...missed.flatMap(({ hook, why }) => (why === undefined ? (hook as Reminder) : []))],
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
