import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import { append, remove } from "../../../config/json-edits.js";
import { CONFIG_VERSION } from "../../../config/limits.js";
import type { JsonObject } from "../../../event/event.js";
import { InputError } from "../../../system/errors.js";
import { checked, parseJson } from "../parse-json.js";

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
  return Object.entries(hooksOf(text, file)).flatMap(([event, groups]) =>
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
  let text = original;
  const nodeAt = (path: JSONPath): Node | undefined => {
    const root = parseTree(text.replace(/^\ufeff/, " "));
    return root && findNodeAtLocation(root, path);
  };
  const appendAt = (path: JSONPath, value: unknown, key?: string): void => {
    text = append(text, nodeAt(path) as Node, value, key);
  };
  if (!nodeAt([])) text += `${/[^\n\ufeff]$/.test(text) ? "\n" : ""}{\n  "version": ${CONFIG_VERSION}\n}\n`;
  refuseRepeatedKeys(nodeAt([]), file);

  for (const { entry, fields } of change.update) {
    for (const [key, value] of Object.entries(fields)) {
      if (isDeepStrictEqual(entry.handler[key], value)) continue;
      const old = nodeAt([...entry.path, key]);
      if (!old) appendAt(entry.path, value, key);
      else if (value === undefined) text = remove(text, old.parent as Node);
      else text = text.slice(0, old.offset) + JSON.stringify(value) + text.slice(old.offset + old.length);
    }
  }
  // From the last to the first, so that the places of the others hold.
  for (const { path, isAlone } of change.remove.toReversed()) {
    text = remove(text, nodeAt(isAlone ? path.slice(0, 3) : path) as Node);
    const groups = nodeAt(path.slice(0, 2)) as Node;
    if (/^\[\s*\]$/.test(text.slice(groups.offset, groups.offset + groups.length)))
      text = remove(text, groups.parent as Node);
  }
  for (const { event, matcher, handler } of change.add) {
    if (!nodeAt(["hooks"])) appendAt([], {}, "hooks");
    if (!nodeAt(["hooks", event])) appendAt(["hooks"], [], event);
    if (nodeAt(["hooks", event])?.type !== "array") {
      throw new InputError(`${file}, hooks.${event}: this must be a list. Correct it.`);
    }
    appendAt(["hooks", event], { matcher: matcher === "*" || matcher === "" ? undefined : matcher, hooks: [handler] });
  }
  return text;
}

function hooksOf(text: string, file: string): JsonObject {
  const refuse = (fault: string): Error => new InputError(`${file}, ${fault}.`);
  return checked(configShape, parseJson(text.replace(/^\ufeff/, ""), file), refuse).hooks ?? {};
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
