import { isUtf8 } from "node:buffer";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { settingsFile } from "../commands/setup/agents.js";
import { type Entries, isEntry } from "../commands/setup/entry.js";
import { obstacleIn } from "../commands/setup/ignored-settings.js";
import type { Agent } from "../event/agent.js";
import { MAX_CONFIG_BYTES } from "../event/limits.js";
import { InputError } from "../system/errors.js";
import { readBytes } from "../system/read-file.js";
import type { Environment } from "../system/user-folders.js";
import { append, holdsOnly, remove } from "./json-edits.js";

/** A settings file's exact text, if there is one. It throws if the file could not be edited without loss. */
export function readSettings(file: string): string | undefined {
  const bytes = readBytes(file, MAX_CONFIG_BYTES);
  if (!bytes) return undefined;
  const text = bytes.toString();
  const fault = isUtf8(bytes) ? faultIn(text) : "it is not UTF-8";
  if (fault) throw new InputError(`${file} was left alone: ${fault}. Mend that, and run this again.`);
  return text;
}

/** The settings with exactly these entries of Barbless's, and all else as it was. */
export function withEntries(settings: string, entries: Entries): string {
  let text = settings;
  if (!treeOf(text) && entries.size > 0) text += /[^\n\ufeff]$/.test(text) ? "\n{}\n" : "{}\n";
  for (let stale = findStale(text, entries); stale; stale = findStale(text, entries)) {
    text = remove(text, withAllThatItFills(text, stale));
  }
  const present = new Set(ownHandlers(text).map(({ event }) => event));
  for (const [event, handler] of entries) {
    if (!present.has(event)) text = addGroup(text, event, { hooks: [handler] });
  }
  return text;
}

/** Whether the agent's user settings hand tool calls to Barbless. */
export function isInstalled(agent: Agent, env: Environment): boolean {
  const text = usableSettings(agent, env);
  const hasEntry = ownHandlers(text).some(({ event }) => event === "PreToolUse" || event === "BeforeTool");
  return hasEntry && obstacleIn(agent, text) === undefined;
}

/** Barbless's entries in the agent's user settings, as they are written there. */
export function installedEntries(agent: Agent, env: Environment): Entries {
  return new Map(ownHandlers(usableSettings(agent, env)).map(({ event, node }) => [event, getNodeValue(node)]));
}

function usableSettings(agent: Agent, env: Environment): string {
  try {
    return readSettings(settingsFile(agent, env)) ?? "";
  } catch {
    return "";
  }
}

export function settingAt(text: string, ...path: string[]): unknown {
  const root = treeOf(text);
  const node = root && findNodeAtLocation(root, path);
  return node && getNodeValue(node);
}

function treeOf(text: string, errors?: ParseError[]): Node | undefined {
  return parseTree(text.replace(/^\ufeff/, " "), errors, { allowEmptyContent: true });
}

function faultIn(text: string): string | undefined {
  const errors: ParseError[] = [];
  const root = treeOf(text, errors);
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
    if (/^[A-Z]/.test(event) && groups.type !== "array") return `hooks.${event} must be a list`;
    seen.add(event);
  }
  return undefined;
}

function properties(object: Node | undefined): [key: string, value: Node][] {
  if (object?.type !== "object") return [];
  return (object.children ?? []).map(({ children = [] }) => [children[0]?.value, children[1] as Node]);
}

function ownHandlers(text: string): { event: string; node: Node }[] {
  const root = treeOf(text);
  return properties(root && findNodeAtLocation(root, ["hooks"])).flatMap(([event, groups]) =>
    (groups.children ?? [])
      .flatMap((group) => findNodeAtLocation(group, ["hooks"])?.children ?? [])
      .filter((node) => isEntry(getNodeValue(node)))
      .map((node) => ({ event, node })),
  );
}

/** An entry that is as it should be stays where it is: Codex ties its approval to the place. */
function findStale(text: string, entries: Entries): Node | undefined {
  const kept = new Set<string>();
  for (const { event, node } of ownHandlers(text)) {
    const isMatched = findNodeAtLocation(groupOf(node), ["matcher"]) !== undefined;
    const isRight = JSON.stringify(getNodeValue(node)) === JSON.stringify(entries.get(event));
    if (kept.has(event) || isMatched || !isRight) return node;
    kept.add(event);
  }
  return undefined;
}

/** The handler, or the group, the event or the whole `hooks` key that would be empty without it. */
function withAllThatItFills(text: string, handler: Node): Node {
  if (!holdsOnly(text, handler)) return handler;
  const group = groupOf(handler);
  if (!holdsOnly(text, group)) return group;
  const event = group.parent?.parent as Node;
  return holdsOnly(text, event) ? (event.parent?.parent as Node) : event;
}

function groupOf(handler: Node): Node {
  return handler.parent?.parent?.parent as Node;
}

function addGroup(text: string, event: string, group: object): string {
  const root = treeOf(text) as Node;
  const hooks = findNodeAtLocation(root, ["hooks"]);
  if (!hooks) return append(text, root, { [event]: [group] }, "hooks");
  const groups = findNodeAtLocation(hooks, [event]);
  return groups ? append(text, groups, group) : append(text, hooks, [group], event);
}
