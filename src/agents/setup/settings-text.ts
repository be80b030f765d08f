import { findNodeAtLocation, getNodeValue, type Node, type ParseError, printParseErrorCode } from "jsonc-parser";
import type { JsonObject } from "../../event/event.js";
import { asObject, parseObject } from "../../system/json.js";
import { append, holdsOnly, nodeAt, remove, withRoot } from "../../system/json-edits.js";
import type { PlacedEntry } from "../setup-rules.js";

/** One handler for each event. */
export type Entries = ReadonlyMap<string, JsonObject>;

/** The settings with exactly these entries of Barbless's, and all else as it was. Where `isFlat`, handlers have no groups. */
export function withEntries(settings: string, entries: Entries, isFlat = false): string {
  let text = entries.size > 0 ? withRoot(settings, "{}") : settings;
  for (let stale = findStale(text, entries, isFlat); stale; stale = findStale(text, entries, isFlat)) {
    text = remove(text, withAllThatItFills(text, stale, isFlat));
  }
  const present = new Set(ownHandlers(text, isFlat).map(({ event }) => event));
  for (const [event, handler] of entries) {
    if (!present.has(event)) text = addGroup(text, event, isFlat ? handler : { hooks: [handler] });
  }
  return text;
}

/** Barbless's entries, as they are written. */
export function entriesIn(text: string, isFlat = false): Entries {
  return new Map(placedIn(text, isFlat).map(({ event, handler }) => [event, handler]));
}

export function placedIn(text: string, isFlat = false): PlacedEntry[] {
  // The launcher waits for this, and the parser that keeps places is slow when it is cold.
  const hooks = asObject(parseObject(text)?.hooks ?? settingAt(text, "hooks"));
  const listed = (value: unknown): JsonObject[] => [value].flat().map(asObject);
  return Object.entries(hooks).flatMap(([event, groups]) =>
    listed(groups).flatMap(({ matcher, ...rest }, group) =>
      listed(isFlat ? rest : rest.hooks).flatMap((handler, index) =>
        isEntry(handler) ? { event, command: String(handler.command), handler, matcher, group, index } : [],
      ),
    ),
  );
}

export function settingAt(text: string, ...path: string[]): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

export function faultIn(text: string, isFlat = false): string | undefined {
  const errors: ParseError[] = [];
  const root = nodeAt(text, [], errors);
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    return `line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)})`;
  }
  if (!root) return undefined;
  if (root.type !== "object") return "it must hold a JSON object";
  const [hooks, again] = properties(root).filter(([key]) => key === "hooks");
  if (again) return `"hooks" is there twice`;
  if (hooks && hooks[1].type !== "object") return `"hooks" must be an object`;
  const seen = new Set<string>();
  for (const [event, groups] of properties(hooks?.[1])) {
    if (seen.has(event)) return `hooks.${event} is there twice`;
    // Gemini CLI has kept switches here too, in lower case.
    if ((isFlat || /^[A-Z]/.test(event)) && groups.type !== "array") return `hooks.${event} must be a list`;
    seen.add(event);
  }
  return undefined;
}

function properties(object: Node | undefined): [key: string, value: Node][] {
  if (object?.type !== "object") return [];
  return (object.children ?? []).map(({ children = [] }) => [children[0]?.value, children[1] as Node]);
}

function ownHandlers(text: string, isFlat: boolean): { event: string; node: Node }[] {
  return properties(nodeAt(text, ["hooks"])).flatMap(([event, groups]) =>
    (groups.children ?? [])
      .flatMap((group) => (isFlat ? group : (findNodeAtLocation(group, ["hooks"])?.children ?? [])))
      .filter((node) => isEntry(getNodeValue(node)))
      .map((node) => ({ event, node })),
  );
}

function isEntry(handler: JsonObject | null): boolean {
  return typeof handler?.command === "string" && /\/barbless-client'? .*--agent /s.test(handler.command);
}

/** An entry that is as it should be stays where it is: Codex ties its approval to the place. */
function findStale(text: string, entries: Entries, isFlat: boolean): Node | undefined {
  const kept = new Set<string>();
  for (const { event, node } of ownHandlers(text, isFlat)) {
    const isMatched = findNodeAtLocation(groupOf(node, isFlat), ["matcher"]) !== undefined;
    const isRight = JSON.stringify(getNodeValue(node)) === JSON.stringify(entries.get(event));
    if (kept.has(event) || isMatched || !isRight) return node;
    kept.add(event);
  }
  return undefined;
}

/** The handler, or the group, the event or the whole `hooks` key that would be empty without it. */
function withAllThatItFills(text: string, handler: Node, isFlat: boolean): Node {
  if (!holdsOnly(text, handler)) return handler;
  const group = groupOf(handler, isFlat);
  if (!holdsOnly(text, group)) return group;
  const event = group.parent?.parent as Node;
  return holdsOnly(text, event) ? (event.parent?.parent as Node) : event;
}

function groupOf(handler: Node, isFlat: boolean): Node {
  return isFlat ? handler : (handler.parent?.parent?.parent as Node);
}

/** Adds a matcher's group to the end of an event's list, and makes that list if there is none. */
export function addGroup(text: string, event: string, group: object): string {
  const root = nodeAt(text, []) as Node;
  const hooks = findNodeAtLocation(root, ["hooks"]);
  if (!hooks) return append(text, root, { [event]: [group] }, "hooks");
  const groups = findNodeAtLocation(hooks, [event]);
  return groups ? append(text, groups, group) : append(text, hooks, [group], event);
}
