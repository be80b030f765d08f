import type { Problem, Settings } from "../config/hook.js";
import { loadConfig } from "../config/load.js";
import type { DiscoveryOptions, Place } from "../config/place.js";
import { FileStamps } from "../system/file-stamps.js";
import { type AdmittedHook, admit } from "../trust/admit.js";

/** The hooks in force at one moment, and the files that they came from. */
export interface LoadedHooks {
  hooks: AdmittedHook[];
  settings: Settings;
  problems: Problem[];
  stamps: FileStamps;
}

/** Reads the configs, and applies the trust rules to their hooks. */
export async function loadHooks(place: Place, { config, sources, plugins }: DiscoveryOptions): Promise<LoadedHooks> {
  const stamps = new FileStamps();
  const { hooks, settings, problems } = await loadConfig({ ...place, config, sources, plugins, stamps });
  const admitted = await admit(hooks, { project: place.project, folders: place.folders, settings, stamps, problems });
  return { hooks: admitted, settings, problems, stamps };
}
