import { choicesFolder } from "../config/choices/choices.js";
import type { Hook, Reminder } from "../config/hook.js";
import { type LoadedConfig, type LoadOptions, loadConfig } from "../config/load.js";
import type { Place } from "../config/place.js";
import { FileStamps } from "../system/file-stamps.js";
import { type AdmittedHook, admit, needsApproval } from "../trust/admit.js";

/** The configs at one moment. `hooks` are those in force, and `declared` the same before the trust rules. */
export interface LoadedHooks extends LoadedConfig {
  hooks: AdmittedHook[];
  declared: Hook[];
  stamps: FileStamps;
  /** The folder of the user's choices, if they count. */
  choices?: string;
}

type Choice = Pick<LoadOptions, "config" | "sources" | "plugins" | "onlySettingsOf" | "isTrial">;

/** Reads the configs, and applies the trust rules to their hooks. */
export async function loadHooks(
  place: Place,
  { config, sources, plugins, onlySettingsOf, isTrial }: Choice,
): Promise<LoadedHooks> {
  const stamps = new FileStamps();
  // A config that is given as an object is an embedder's, and not for its user to loosen.
  const choices = typeof config === "object" ? undefined : choicesFolder(place);
  const loaded = await loadConfig({
    ...place,
    config,
    sources,
    plugins,
    onlySettingsOf,
    isTrial,
    stamps,
    choices,
    keepsLastGood: !isTrial,
  });
  const { hooks, settings, restrictions, problems, reminders } = loaded;
  const admitted = await admit(hooks, { ...place, settings, restrictions, stamps, problems, reminders });
  return {
    ...loaded,
    hooks: admitted,
    declared: hooks,
    reminders: await worthRepeating(loaded.reminders, place, stamps),
    stamps,
    choices,
  };
}

/** A project's hooks are the user's concern once they have approved some. A stranger's mistakes are told once. */
async function worthRepeating(
  reminders: Reminder[],
  { project, folders }: Place,
  stamps: FileStamps,
): Promise<Reminder[]> {
  if (project === undefined || !reminders.some(needsApproval)) return reminders;
  const { approvals } = (await import("../trust/shared.js")).approvalsInForce(project, folders, stamps);
  return approvals.length > 0 ? reminders : reminders.filter((each) => !needsApproval(each));
}
