import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify, type Node, parseTree } from "jsonc-parser";
import * as z from "zod/mini";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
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

const configShape = z.object({ hooks: z.optional(z.record(z.string(), z.unknown())) });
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

/** The text with the change made. Comments, key order, indentation and line ends stay. */
export function applyChange(original: string, file: string, { update, remove, add }: Change): string {
  const mark = original.startsWith("\ufeff") ? "\ufeff" : "";
  let text = original.slice(mark.length);
  refuseRepeatedKeys(parseTree(text), file);
  if (parseJson(text, file) === undefined) text = `${text.trim() ? `${text}\n` : ""}{}\n`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent[0] === " " ? indent.length : 4 };
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  };

  for (const { entry, fields } of update) {
    for (const [key, value] of Object.entries(fields)) {
      if (!isDeepStrictEqual(entry.handler[key], value)) set([...entry.path, key], value);
    }
  }
  // From the last to the first, so that the places of the others hold.
  for (const { path, isAlone } of remove.toReversed()) set(isAlone ? path.slice(0, 3) : path, undefined);
  for (const { event, matcher, handler } of add) {
    const groups = hooksOf(text, file)[event];
    if (groups !== undefined && !Array.isArray(groups)) {
      throw new InputError(`${file}, hooks.${event}: this must be a list. Correct it.`);
    }
    const group = { matcher: matcher === "*" || matcher === "" ? undefined : matcher, hooks: [handler] };
    set(groups ? ["hooks", event, -1] : ["hooks", event], groups ? group : [group]);
  }
  return mark + text;
}

function hooksOf(text: string, file: string): JsonObject {
  const value = parseJson(text.replace(/^\ufeff/, ""), file);
  const refuse = (fault: string): Error => new InputError(`${file}, ${fault}. Correct it.`);
  return checked(configShape, value === undefined ? {} : value, refuse).hooks ?? {};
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
