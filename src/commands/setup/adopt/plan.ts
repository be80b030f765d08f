import { join, relative } from "node:path";
import type { Node } from "jsonc-parser";
import { isInside } from "../../../../patterns/paths.js";
import { agentHome, PROFILES } from "../../../agents/profiles.js";
import { installedText } from "../../../agents/setup/index.js";
import { addGroup, faultIn } from "../../../agents/setup/settings-text.js";
import { omit } from "../../../agents/values.js";
import { TURNED_OFF } from "../../../config/choices/apply.js";
import { OUR_FIELDS } from "../../../config/entries/handler.js";
import { isBarblessItself } from "../../../config/entries/itself.js";
import { adoptedFolder } from "../../../config/files/adopted.js";
import type { Agent } from "../../../event/agent.js";
import type { JsonObject } from "../../../event/event.js";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { asObject } from "../../../system/json.js";
import { holdsOnly, nodeAt, readExactText, remove, withRoot } from "../../../system/json-edits.js";
import type { Inventory, Item } from "../../inspection/inventory.js";
import { type ScriptAdvice, surveyScripts } from "../../inspection/movable-scripts.js";
import { groupPlaceOf, pathOf, writtenAt } from "../../inspection/places.js";

/** A missing file's text is "". */
export interface Edit {
  file: string;
  before: string;
  after: string;
}

/** What becomes of one of the agent's files, and of its counterpart in Barbless's folder. */
export interface Move {
  theirs: Edit;
  ours: Edit;
}

interface Plan {
  moves: Move[];
  /** For the user: a line for each hook. */
  notes: string[];
}

/** A matcher's group moves whole or not at all, so that the order in it holds, and no hook that stays changes its place. */
export async function planAdoption(agent: Agent, inventory: Inventory, asWasm: boolean): Promise<Plan> {
  const { folders, env } = inventory.place;
  const home = agentHome(agent, folders.home, env);
  const theirs = inventory.items.filter(
    ({ hook: { origin, handler }, file }) =>
      origin.source === agent && origin.owner === "user" && !file.isAdopted && !isBarblessItself(handler),
  );
  const scripts = asWasm ? await surveyScripts({ ...inventory, items: theirs }) : [];
  const plan: Plan = { moves: [], notes: [] };

  for (const config of new Set(theirs.map(({ file }) => file))) {
    const file = config.file as string;
    const before = readExactText(file, MAX_CONFIG_BYTES);
    const target = join(adoptedFolder(folders.config, agent), relative(home, file));
    const moving: { path: (string | number)[]; group: JsonObject }[] = [];
    const items = theirs.filter((item) => item.file === config);
    for (const place of new Set(items.map(groupPlace))) {
      const members = items.filter((item) => groupPlace(item) === place);
      const group = asObject(writtenAt(config, place));
      const whys = members.map((item) => whyItStays(item, agent, home, inventory));
      const isWhole = Array.isArray(group.hooks) && group.hooks.length === members.length;
      if (!isWhole || whys.some(Boolean)) {
        const shared = "It shares its group with a hook that stays.";
        plan.notes.push(...members.map(({ hook }, at) => `Stays: ${hook.name} (${hook.event}). ${whys[at] ?? shared}`));
        continue;
      }
      const hooks = members.map(({ hook }) => {
        const script = scripts.find((each) => each.file === file && each.place === hook.origin.place);
        // The agent has ignored our fields, and so they must not take effect now.
        const handler = omit(asObject(writtenAt(config, hook.origin.place)), OUR_FIELDS);
        const moved = script?.canMove && !script.computesPrograms ? inWasm(handler, script) : undefined;
        const how = moved ? `, as Wasm, with the grants ${JSON.stringify(moved.grants ?? {})}` : "";
        plan.notes.push(`Moves: ${hook.name} (${hook.event})${how}.`);
        return moved ?? handler;
      });
      moving.push({ path: pathOf(place), group: { ...group, hooks } });
    }
    if (moving.length === 0) continue;

    const present = readExactText(target, MAX_CONFIG_BYTES);
    requireEditable(file, before);
    requireEditable(target, present);
    const keepsPlaces = PROFILES[agent].setup.knowsHooksByPlace ?? false;
    const left = moving.reduceRight((text, { path }) => withoutGroup(text, path, keepsPlaces), before);
    const adopted = moving.reduce(
      (text, { path, group }) => addGroup(text, String(path[1]), group),
      withRoot(present, "{}"),
    );
    plan.moves.push({ theirs: { file, before, after: left }, ours: { file: target, before: present, after: adopted } });
  }
  return plan;
}

export function requireEditable(file: string, text: string): void {
  const fault = faultIn(text);
  if (fault) throw new InputError(`Nothing was changed, because of ${file}: ${fault}. Mend that, and run this again.`);
}

function groupPlace({ hook }: Item): string {
  return groupPlaceOf(hook.origin.place);
}

function whyItStays(
  { hook, file, whyNot }: Item,
  agent: Agent,
  home: string,
  { place }: Inventory,
): string | undefined {
  const { protocol, setup, config } = PROFILES[agent];
  const path = file.file as string;
  const isUsual = config.files.user.some(
    (each) => each.kind.startsWith("json") && isInside(join(home, each.path), path),
  );
  if (hook.scope) return "It belongs to a skill or a sub-agent.";
  if (!isUsual) return `Only hooks in ${protocol.title}'s usual JSON files are moved, and it is in ${path}.`;
  // That choice takes effect only once the agent no longer runs it.
  if (whyNot && !whyNot.startsWith(TURNED_OFF)) return whyNot;
  const depth = pathOf(hook.origin.place).length;
  if (!file.fault && config.readEntry && depth === 3) {
    return `Entries in ${protocol.title}'s own form, without a group, are not moved. ${protocol.title} goes on running it.`;
  }
  if (file.fault || depth !== 5) return "Its entry has a mistake. `barbless check` says what to mend.";
  const { handler } = hook;
  if (handler.type === "prompt" || handler.type === "agent") return "It asks a model with the agent's own login.";
  if (handler.type === "http" && Object.values(config.httpPolicy ?? {}).some((key) => key in file.data)) {
    return "That file's limits on http hooks would no longer reach it.";
  }
  if (asObject(writtenAt(file, hook.origin.place)).asyncRewake) return "Only the agent can wake the model for it.";
  const events = setup.installation.eventsIn(installedText(agent, place.env)).map(protocol.eventName);
  return events.includes(hook.event) ? undefined : `${protocol.title} doesn't hand this event to Barbless.`;
}

function inWasm(handler: JsonObject, { grants: needed = {} }: ScriptAdvice): JsonObject {
  const given = asObject(handler.grants);
  const added = Object.entries(needed).map(([key, value]) => [
    key,
    Array.isArray(value) ? [given[key] ?? [], value].flat() : value,
  ]);
  const grants = { ...given, ...Object.fromEntries(added) };
  return { ...handler, asWasm: true, ...(Object.keys(grants).length > 0 && { grants }) };
}

function withoutGroup(text: string, path: (string | number)[], keepsPlaces: boolean): string {
  const group = nodeAt(text, path) as Node;
  if (keepsPlaces && group.parent?.children?.at(-1) !== group) {
    const { offset, length } = nodeAt(text, [...path, "hooks"]) as Node;
    return `${text.slice(0, offset)}[]${text.slice(offset + length)}`;
  }
  return remove(text, holdsOnly(text, group) ? (group.parent?.parent as Node) : group);
}
