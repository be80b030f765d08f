import { isDeepStrictEqual } from "node:util";
import type { JSONPath, Node } from "jsonc-parser";
import * as z from "zod/mini";
import { addGroup } from "../../../agents/setup/settings-text.js";
import { CONFIG_VERSION } from "../../../config/limits.js";
import type { JsonObject } from "../../../event/event.js";
import { InputError } from "../../../system/errors.js";
import { append, nodeAt, remove, withRoot } from "../../../system/json-edits.js";
import { parseChecked } from "../../parse-json.js";

/** A Wasm handler as a config's text has it. */
export interface Entry {
  event: string;
  matcher: string;
  handler: JsonObject;
  path: JSONPath;
  /** No other handler shares its matcher's group. */
  isAlone: boolean;
}

/** What an edit does to a hook's entries. */
export interface Change {
  update: { entry: Entry; fields: JsonObject }[];
  remove: Entry[];
  add: Pick<Entry, "event" | "matcher" | "handler">[];
}

const configShape = z.object({
  version: z.optional(z.literal(CONFIG_VERSION, `This release reads version ${CONFIG_VERSION}. Upgrade Barbless`)),
  hooks: z.optional(z.record(z.string(), z.unknown(), "This must be an object of events")),
});
const groupShape = z.object({ matcher: z.nullish(z.string()), hooks: z.array(z.unknown()) });

/** Each Wasm handler of a config. What has another shape is left to `barbless check`. */
export function listEntries(text: string, file: string): Entry[] {
  const config = parseChecked(configShape, text.replace(/^\ufeff/, ""), file);
  return Object.entries(config.hooks ?? {}).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, groupIndex) => {
      const { matcher, hooks = [] } = z.safeParse(groupShape, group).data ?? {};
      return (hooks as (JsonObject | null)[]).flatMap((handler, index) => {
        const path = ["hooks", event, groupIndex, "hooks", index];
        const isAlone = hooks.length === 1;
        return handler?.type === "wasm" ? [{ event, matcher: matcher || "*", handler, path, isAlone }] : [];
      });
    }),
  );
}

/** The text with the change made, and all else as it was. */
export function applyChange(original: string, file: string, change: Change): string {
  let text = withRoot(original, `{\n  "version": ${CONFIG_VERSION}\n}`);
  refuseRepeatedKeys(nodeAt(text, []), file);

  for (const { entry, fields } of change.update) {
    for (const [key, value] of Object.entries(fields)) {
      if (isDeepStrictEqual(entry.handler[key], value)) continue;
      const old = nodeAt(text, [...entry.path, key]);
      if (!old) text = append(text, nodeAt(text, entry.path) as Node, value, key);
      else if (value === undefined) text = remove(text, old.parent as Node);
      else text = text.slice(0, old.offset) + JSON.stringify(value) + text.slice(old.offset + old.length);
    }
  }
  // From the last to the first, so that the places of the others hold.
  for (const { path, isAlone } of change.remove.toReversed()) {
    text = remove(text, nodeAt(text, isAlone ? path.slice(0, 3) : path) as Node);
    const groups = nodeAt(text, path.slice(0, 2)) as Node;
    if (/^\[\s*\]$/.test(text.slice(groups.offset, groups.offset + groups.length)))
      text = remove(text, groups.parent as Node);
  }
  for (const { event, matcher, handler } of change.add) {
    if ((nodeAt(text, ["hooks", event])?.type ?? "array") !== "array") {
      throw new InputError(`${file}, hooks.${event}: this must be a list. Correct it.`);
    }
    text = addGroup(text, event, {
      matcher: matcher === "*" || matcher === "" ? undefined : matcher,
      hooks: [handler],
    });
  }
  return text;
}

/** An edit goes to the first of two equal keys, but the last one counts: the hook would be written, and never run. */
function refuseRepeatedKeys(node: Node | undefined, file: string): void {
  const seen = new Set<unknown>();
  for (const child of node?.children ?? []) {
    const key = child.type === "property" ? child.children?.[0]?.value : child;
    if (seen.has(key)) throw new InputError(`${file} has the key "${key}" twice in one object. Join the two.`);
    seen.add(key);
    refuseRepeatedKeys(child, file);
  }
}
