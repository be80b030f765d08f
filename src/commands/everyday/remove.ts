import { dirname } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { isOnlyOurs } from "../../config/files/config-file.js";
import type { Place } from "../../config/place.js";
import { InputError } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import { nodeAt } from "../../system/json-edits.js";
import { saveFile } from "../../system/save-file.js";
import type { Item } from "../inspection/inventory.js";
import { pathOf, writtenAt } from "../inspection/places.js";
import { notALink, readConfigText, whileLocked } from "../publishing/entries/config-file.js";
import { applyChange, type Entry } from "../publishing/entries/entries.js";
import { isStored, removeStored } from "../publishing/entries/stored-modules.js";
import { editChoices, isFor, setEnabled } from "./choose.js";
import type { NamedHook } from "./named-hook.js";

/** Takes a hook's entries out of Barbless's configs, with the modules that `add` stored for them. */
export async function removeHook(hook: NamedHook, onlyHere: boolean | undefined, place: Place): Promise<string[]> {
  const { name, owner, items } = hook;
  if (onlyHere && owner === "user") {
    return [
      `${name} is in your own config, where it stays for your other projects.`,
      ...(await setEnabled(hook, false, true, place)),
    ];
  }
  if (owner !== "user" && (owner !== "project" || !onlyHere)) {
    const how =
      owner === "project"
        ? " To remove it for everyone, give --project. `barbless disable` turns it off for you alone."
        : "";
    throw new InputError(`${name} is in ${items[0]?.file.file}, which is not your own config.${how}`);
  }
  const foreign = items.find(({ file }) => !isOnlyOurs(file));
  if (foreign) {
    const cure =
      owner === "user"
        ? `Run \`barbless adopt ${foreign.file.source}\` first, or remove it there.`
        : "Remove it there.";
    throw new InputError(`${name} is in ${foreign.file.file}, which is an agent's file. ${cure}`);
  }

  const paths = [...new Set(items.map(({ file }) => file.file as string))];
  for (const path of paths) {
    const file = { path, folder: dirname(path), isProject: owner === "project" };
    if (file.isProject) for (const each of [file.folder, path]) notALink(each);
    await whileLocked(path, () => {
      const before = readConfigText(file);
      const remove = entriesOf(
        items.filter((item) => item.file.file === path),
        before,
      );
      const after = applyChange(before, path, { add: [], update: [], remove });
      saveFile(path, after);
      for (const { module } of remove.map(({ handler }) => handler)) {
        if (isStored(module) && !after.includes(module.slice(2))) removeStored(file, module);
      }
    });
  }
  // A hook that is added under this name later must not start out off.
  await editChoices(place, (all) =>
    all.filter((each) => !isFor(hook)(each) || (owner !== "user" && each.project !== place.project)),
  );
  return paths.map((path) => `Removed ${name} from ${path}.`);
}

function entriesOf(items: readonly Item[], text: string): Entry[] {
  return items.map(({ hook, file }) => {
    const path = pathOf(hook.origin.place);
    const node = path.length === 5 ? nodeAt(text, path) : undefined;
    const handler = asObject(writtenAt(file, hook.origin.place));
    if (!node || JSON.stringify(getNodeValue(node)) !== JSON.stringify(handler)) {
      throw new InputError(
        `${file.file} was left alone: it has a mistake, or has just changed. \`barbless check\` says what to mend.`,
      );
    }
    return {
      event: hook.event,
      matcher: hook.matcher ?? "*",
      handler,
      path,
      isAlone: node.parent?.children?.length === 1,
    };
  });
}
