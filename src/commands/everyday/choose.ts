import { titleOf } from "../../agents/profiles.js";
import {
  CHOICES_VERSION,
  type Choice,
  choicesFile,
  choicesFolder,
  laidOver,
  readChoices,
  yieldsToChoices,
} from "../../config/choices/choices.js";
import type { Place } from "../../config/place.js";
import { MAX_CONFIG_BYTES, MAX_JSON_DEPTH } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { isDeeperThan } from "../../system/json-depth.js";
import { saveFile } from "../../system/save-file.js";
import { whileLocked } from "../publishing/entries/config-file.js";
import { settingsFaults, settingsSchemaOf } from "../publishing/settings-schema.js";
import type { NamedHook } from "./named-hook.js";

/** Edits the stored choices. One that no longer says anything is dropped. */
export async function editChoices(place: Place, edit: (all: Choice[]) => Choice[]): Promise<void> {
  const folder = choicesFolder(place);
  const path = choicesFile(folder);
  await whileLocked(path, () => {
    const choices = edit(readChoices(folder)).filter((each) => (each.enabled ?? each.settings) !== undefined);
    const text = `${JSON.stringify({ version: CHOICES_VERSION, choices }, null, 2)}\n`;
    if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) throw new InputError(`${path} would grow past the limit of 1 MiB.`);
    saveFile(path, text, { private: true });
  });
}

export function isFor({ name, owner }: NamedHook): (choice: Choice) => boolean {
  return (choice) => choice.hook === name && choice.owner === owner;
}

/** A project's hook is another hook in each project, whatever its name. */
function scopeOf(hook: NamedHook, place: Place, onlyHere: boolean | undefined): { project?: string; where: string } {
  if (!hook.items.every((item) => yieldsToChoices(item.hook))) {
    throw new InputError(`${hook.name} is not yours to change. Ask whoever keeps ${hook.items[0]?.file.file}.`);
  }
  if (!onlyHere && hook.owner === "user") return { where: "everywhere" };
  if (!place.project) throw new InputError("The home folder and / are no project. Run this in a project's folder.");
  return { project: place.project, where: `in ${place.project}` };
}

/** The choices, with one for this scope among them, and that one. */
function withOwn(all: Choice[], hook: NamedHook, project: string | undefined): [Choice[], Choice] {
  const present = all.find((each) => isFor(hook)(each) && each.project === project);
  // `scopeOf` has refused the hooks of any other owner.
  const own = present ?? { hook: hook.name, owner: hook.owner as Choice["owner"], project };
  return [present ? all : [...all, own], own];
}

export async function setEnabled(
  hook: NamedHook,
  enabled: boolean,
  onlyHere: boolean | undefined,
  place: Place,
): Promise<string[]> {
  const { project, where } = scopeOf(hook, place, onlyHere);
  const isWrittenOff = hook.items.some((item) => item.hook.isOff);
  if (enabled && isWrittenOff && hook.owner !== "user") {
    throw new InputError(`${hook.name} has "enabled": false in ${hook.items[0]?.file.file}. Take that out.`);
  }
  await editChoices(place, (stored) => {
    const [all, own] = withOwn(stored, hook, project);
    // Everywhere means in each project too.
    for (const each of all.filter(isFor(hook))) if (project === undefined || each === own) each.enabled = undefined;
    const otherwise = all.find((each) => isFor(hook)(each) && !each.project)?.enabled ?? !isWrittenOff;
    if (!enabled || !otherwise) own.enabled = enabled;
    return all;
  });
  const agents = hook.items.flatMap(({ hook: { origin, missedByAgent } }) =>
    enabled || origin.source === "barbless" || missedByAgent ? [] : origin.source,
  );
  const stillRuns = [...new Set(agents)].map((agent) =>
    hook.owner === "user"
      ? `Warning: ${titleOf(agent)} runs it by itself, and will go on. After \`barbless adopt ${agent}\` it is off there too.`
      : `Warning: where ${titleOf(agent)} runs this project's hooks by itself, it will go on. \`barbless list\` says if it does.`,
  );
  return [`${hook.name} is ${enabled ? "on" : "off"} ${where}.`, ...stillRuns];
}

/** Without `settings`, it forgets those of this scope. */
export async function configure(
  hook: NamedHook,
  settings: unknown,
  onlyHere: boolean | undefined,
  place: Place,
): Promise<string[]> {
  const { project, where } = scopeOf(hook, place, onlyHere);
  if (hook.owner !== "user") {
    throw new InputError(
      `${hook.name} is the project's, and so are its settings. \`barbless disable\` turns it off for you.`,
    );
  }
  if (isDeeperThan(settings, MAX_JSON_DEPTH)) throw new InputError("The settings are nested too deeply. Flatten them.");
  for (const { handler } of settings === undefined ? [] : hook.items.map((item) => item.hook)) {
    if (handler.type !== "wasm") throw new InputError(`${hook.name} is no Wasm hook, so it has no settings.`);
    // What is wrong already must not stand in the way of mending it.
    const schema = settingsSchemaOf(handler);
    const known = settingsFaults(schema, handler.config);
    const fault = settingsFaults(schema, laidOver(handler.config, settings)).find((each) => !known.includes(each));
    const [again] = settingsFaults(schema, settings).filter((each) => known.includes(each));
    if (fault ?? again) throw new InputError(`${hook.name}: ${fault ?? again}`);
  }
  let chosen: unknown;
  await editChoices(place, (stored) => {
    const [all, own] = withOwn(stored, hook, project);
    chosen = own.settings = settings === undefined ? undefined : laidOver(own.settings, settings);
    return all;
  });
  return [
    chosen === undefined
      ? `Forgot the settings chosen for ${hook.name} ${where}.`
      : `${hook.name} now has ${JSON.stringify(chosen)} ${where}.`,
  ];
}

/** For a hook whose `rules` setting gives a decision to each rule. */
export function disableRule(
  hook: NamedHook,
  rule: string,
  onlyHere: boolean | undefined,
  place: Place,
): Promise<string[]> {
  const [{ handler }] = hook.items.map((item) => item.hook) as [NamedHook["items"][number]["hook"]];
  if (handler.type !== "wasm" || settingsSchemaOf(handler)?.properties?.rules?.type !== "object") {
    throw new InputError(`${hook.name} has no switch for one rule. Turn it off whole, or see \`barbless configure\`.`);
  }
  return configure(hook, { rules: { [rule]: "pass" } }, onlyHere, place);
}
