import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ORGANISATION_FILE, ORGANISATION_FOLDER } from "../../../config/files/organisation.js";
import type { Origin } from "../../../config/hook.js";
import type { Place } from "../../../config/place.js";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { readExactText } from "../../../system/json-edits.js";
import { lock } from "../../../system/lock.js";
import { OWN_FOLDER } from "../../../system/project.js";
import { unwritable } from "../../../system/save-file.js";

/** A `hooks.json` that `add`, `fetch`, `update` and `remove` work on. */
export interface ConfigFile {
  path: string;
  folder: string;
  isProject: boolean;
}

export function configFileOf({ project, folders }: Place, owner: Origin["owner"]): ConfigFile {
  const isProject = owner === "project";
  if (owner === "organisation") return { path: ORGANISATION_FILE, folder: ORGANISATION_FOLDER, isProject };
  if (!isProject) return { path: join(folders.config, "hooks.json"), folder: folders.config, isProject };
  if (!project) throw new InputError("The home folder and / are no project. Run this in a project's folder.");
  const folder = join(project, OWN_FOLDER);
  return { path: notALink(join(notALink(folder), "hooks.json")), folder, isProject };
}

export function readConfigText({ path }: ConfigFile): string {
  return readExactText(path, MAX_CONFIG_BYTES);
}

/** Keeps two commands from losing each other's edits. */
export async function whileLocked<T>(path: string, work: () => T): Promise<T> {
  let release: () => Promise<void>;
  try {
    mkdirSync(dirname(path), { recursive: true });
    release = await lock(path, { realpath: false, retries: { retries: 60, minTimeout: 20, maxTimeout: 250 } });
  } catch (error) {
    throw unwritable(path, error);
  }
  try {
    return work();
  } finally {
    await release();
  }
}

/** A repository can ship links, and so could steer a read or a write to any file of the user's. */
export function notALink(path: string): string {
  let isLink: boolean | undefined;
  try {
    isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  } catch (error) {
    throw unwritable(path, error);
  }
  if (isLink) throw new InputError(`${path} is a symbolic link, which Barbless won't follow in a project. Remove it.`);
  return path;
}
