// What the user has chosen on the command line for their hooks. No project's file has a say in it.
import { join } from "node:path";
import * as z from "zod/mini";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { isObject, parseObject } from "../../system/json.js";
import { findProject } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { type UserFolders, userFolders } from "../../system/user-folders.js";
import { leadsThrough } from "../files/ownership.js";
import type { Hook } from "../hook.js";

export const CHOICES_VERSION: number = 1;

const choice = z.object({
  hook: z.string(),
  /** A project may give its hook the name of one of the user's, and a choice for it must not reach that one. */
  owner: z.enum(["user", "project"]),
  /** Absent: everywhere. */
  project: z.optional(z.string()),
  enabled: z.optional(z.boolean()),
  /** Laid over the hook's `config`. */
  settings: z.optional(z.unknown()),
});
const stored = z.object({ version: z.literal(CHOICES_VERSION), choices: z.array(choice) });

export type Choice = z.output<typeof choice>;

/** May the user's choices affect this hook? Switches, settings and exceptions all ask here. */
export function yieldsToChoices({ origin }: Pick<Hook, "origin">): boolean {
  return origin.owner === "user" || origin.owner === "project";
}

/** Holds the choices and the exceptions. A variable that leads into the repository would let that supply them. */
export function choicesFolder({ folders, project }: { folders: UserFolders; project?: string }): string {
  const usual = userFolders({ HOME: folders.home }).data;
  const repository = folders.data !== usual && project && findProject(project, folders.home);
  return join(repository && leadsThrough(repository, folders.data) ? usual : folders.data, "choices");
}

export function choicesFile(folder: string): string {
  return join(folder, "hooks.json");
}

/** Throws an `InputError` if the file is there and can't be read. */
export function readChoices(folder: string): Choice[] {
  const file = choicesFile(folder);
  const text = readText(file, MAX_CONFIG_BYTES);
  if (text === undefined) return [];
  const { data } = stored.safeParse(parseObject(text));
  if (data) return data.choices;
  throw new InputError(`${file} is damaged, or from a newer Barbless. Upgrade Barbless, or remove the file.`);
}

/** The choices that hold for a hook in a project, the narrower last. */
export function choicesFor(hook: Hook, all: readonly Choice[], project: string | undefined): Choice[] {
  if (!yieldsToChoices(hook)) return [];
  const own = all.filter((each) => each.hook === hook.name && each.owner === hook.origin.owner);
  return [...own.filter((each) => !each.project), ...own.filter((each) => each.project && each.project === project)];
}

/** Objects are merged key by key. Any other value takes the place of the old one. */
export function laidOver(base: unknown, settings: unknown): unknown {
  if (!isObject(base) || !isObject(settings)) return settings;
  const merged = Object.entries(settings).map(([key, value]) => [key, laidOver(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}
