import { yieldsToChoices } from "../../config/choices/choices.js";
import type { Origin } from "../../config/hook.js";
import { nearest } from "../../config/nearest.js";
import { publicName } from "../../engine/lapses.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import type { Inventory, Item } from "../inspection/inventory.js";

/** All the handlers of one owner that have one name. */
export interface NamedHook {
  name: string;
  owner: Origin["owner"];
  items: Item[];
}

/** By its name, the name that a deny gives it, or its place. It never guesses between two. */
export function findHook({ items }: Inventory, text: string, owner?: string): NamedHook {
  const own = items.filter(({ hook }) => owner === undefined || hook.origin.owner === owner);
  const fitting = own.filter(({ hook }) => [hook.name, publicName(hook), hook.origin.place].includes(text));
  const [first] = fitting;
  if (!first) {
    const names = [...new Set(own.map(({ hook }) => publicName(hook) ?? hook.name))];
    const meant = nearest(text, names) ?? names.find((name) => name.includes(text));
    const cure = meant ? `Did you mean ${plainLine(meant)}?` : "`barbless list` shows their names.";
    throw new InputError(`No hook here is called ${plainLine(text, 200)}. ${cure}`);
  }
  const owners = [...new Set(fitting.map(({ hook }) => hook.origin.owner))];
  if (owners.length > 1) {
    const changeable = fitting.filter(({ hook }) => yieldsToChoices(hook));
    const ways = [...new Set(changeable.map(({ hook }) => `--of ${hook.origin.owner}`))].join(" or ");
    throw new InputError(`Hooks of different owners are called ${plainLine(text, 200)}. Say which, with ${ways}.`);
  }
  const name = fitting.some(({ hook }) => hook.name === text) ? text : first.hook.name;
  if (name !== text && fitting.some(({ hook }) => hook.name !== name)) {
    const names = [...new Set(fitting.map(({ hook }) => `  ${hook.name}`))];
    throw new InputError(
      `${plainLine(text, 200)} fits several hooks. Give one of these names whole:\n${names.join("\n")}`,
    );
  }
  const same = own.filter(({ hook }) => hook.name === name && hook.origin.owner === owners[0]);
  return { name, owner: first.hook.origin.owner, items: same };
}
