import type { Node } from "jsonc-parser";
import { canonicalEventName } from "../../agents/index.js";
import { SETTING_KEYS } from "../../config/entries/settings.js";
import { commonEventsOf, meantEvent } from "../../config/events.js";
import type { ConfigFile } from "../../config/files/config-file.js";
import { lineAt } from "../../config/files/parse.js";
import { nearest } from "../../config/nearest.js";
import { rulesOf, titleOfSource } from "../../config/sources.js";
import { isObject, parseObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import type { Finding } from "./finding.js";
import { jsonTree } from "./places.js";

const MAX_KEYS = 100;

/** Mistakes in a config outside its handlers. */
export function* fileMistakes(file: ConfigFile): Generator<Finding> {
  yield* keyMistakes(file);
  const events = isObject(file.data.hooks) ? Object.entries(file.data.hooks).slice(0, MAX_KEYS) : [];
  for (const [key, groups] of events) {
    if (!Array.isArray(groups) || !groups.some(isObject)) continue;
    const place = `hooks.${plainLine(key, 60)}`;
    yield* eventMistakes(key, place, file);
    for (const [index, group] of groups.slice(0, MAX_KEYS).entries()) {
      for (const field of isObject(group) ? Object.keys(group).slice(0, 10) : []) {
        const at = `${place}[${index}].${plainLine(field, 60)}`;
        if (field !== "matcher" && nearest(field, ["matcher"])) {
          yield {
            level: "mistake",
            place: at,
            message: 'It is ignored, so the group matches everything. Write "matcher".',
          };
        } else if (/^(if|timeout)$/.test(field)) {
          yield { level: "mistake", place: at, message: `It is ignored in a group. Put "${field}" in each handler.` };
        }
      }
    }
  }
  if (file.format === "json" && file.text !== undefined) yield* jsonMistakes(file, file.text);
}

function* keyMistakes({ data, source, owner }: ConfigFile): Generator<Finding> {
  const known = ["version", "disableAllHooks"];
  for (const key of Object.keys(data).slice(0, MAX_KEYS)) {
    const place = plainLine(key, 60);
    if (SETTING_KEYS.some((setting) => setting === key) && !(source === "barbless" && owner === "user")) {
      const message = "Only your own ~/.config/barbless/hooks.json can set this, so it is ignored. Remove it.";
      yield { level: "mistake", place, message };
    } else if (key === "disableAllHooks" && typeof data[key] !== "boolean") {
      yield { level: "mistake", place, message: "It is ignored. Write true or false, without quotes." };
    } else if (source === "barbless" && !known.includes(key)) {
      const meant = nearest(key, known);
      if (meant) yield { level: "mistake", place, message: `It is ignored. Write "${meant}".` };
    }
  }
}

/** An event that is misspelled, or that no agent has, is noted as the config is read. */
function* eventMistakes(key: string, place: string, { dialect, source }: ConfigFile): Generator<Finding> {
  const name = canonicalEventName(dialect, key);
  // Barbless's own hooks serve every agent, so they may name an event that only one has.
  if (source === "barbless" || commonEventsOf(dialect).includes(meantEvent(name) ?? name)) return;
  const message = `${titleOfSource(source)} is not known to have this event. Its hooks run only if an agent sends an event of this name.`;
  yield { level: "note", place, message };
}

function* jsonMistakes(file: ConfigFile, text: string): Generator<Finding> {
  const { source } = file;
  if (!rulesOf(source).takesComments && text.trim() !== "" && !parseObject(text)) {
    const message = `Barbless reads its comments and trailing commas, but they are not JSON, and ${titleOfSource(source)} may refuse the file. Remove them.`;
    yield { level: "note", message };
  }
  const tree = jsonTree(file);
  for (const key of tree ? repeatedKeys(tree, 0).slice(0, 20) : []) {
    const message = `"${plainLine(key.value, 60)}" appears twice in one object, and an agent takes only this later one. Join the two.`;
    yield { level: "mistake", line: lineAt(text, key.offset), message };
  }
}

/** Down to the events. Deeper ones are reported as the config is read. */
function repeatedKeys(node: Node, depth: number): Node[] {
  if (depth > 1) return [];
  const seen = new Set<unknown>();
  return (node.children ?? []).flatMap((child) => {
    const [key, value] = child.type === "property" ? (child.children ?? []) : [undefined, child];
    const isRepeated = key !== undefined && seen.has(key.value);
    seen.add(key?.value);
    if (depth === 0 && key?.value !== "hooks") return [];
    return [...(isRepeated ? [key] : []), ...(value ? repeatedKeys(value, depth + 1) : [])];
  });
}
