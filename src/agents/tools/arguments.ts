// What a tool's arguments carry, going by their names and the tool's. It serves where a profile says nothing.
import type { JsonObject } from "../../event/event.js";
import { isObject } from "../../system/json.js";

/**
 * What a tool does with an argument. A `folder` is where its command runs, a `filter` is a glob that picks the files to
 * read, and an `address` is read if it is a file's.
 */
export type ArgumentUse = "command" | "folder" | "read" | "write" | "list" | "filter" | "address" | "harmless";

export interface Argument {
  key: string;
  /** Its text, or the texts in its list. */
  texts: string[];
  /** The object that holds it. */
  beside: JsonObject;
}

/** Each argument that holds text, at any depth. It doesn't recurse, since the model chooses how deep an input is. */
export function* argumentsIn(input: JsonObject): Generator<Argument> {
  const objects = new Set([input]);
  for (const beside of objects) {
    for (const key in beside) {
      const value = beside[key];
      const texts: string[] = [];
      for (const item of Array.isArray(value) ? value : [value]) {
        if (typeof item === "string") texts.push(item);
        else if (isObject(item)) objects.add(item);
      }
      if (texts.length > 0) yield { key, texts, beside };
    }
  }
}

const words = (pattern: string): RegExp => new RegExp(`(?:^|_)(?:${pattern})(?:_|$)`);

const COMMAND = /(?:^|_)(?:commands?|cmds?|command_?line|cmdline|argv)$/;
const SCRIPT = /^(?:script|code|input|line)$/;
const FOLDER = /(?:^|_)(?:cwd|(?:work)?dirs?|dir_path|director(?:y|ies)|folders?)$/;
const PATH = /(?:^|_)(?:(?:file)?paths?|files?|(?:file_?|path)names?)$|^(?:source|src|target|destination|de?st)$/;
const FILTER = /^(?:globs?|includes?|(?:include|file)_patterns?)$/;
const OUTPUT = words("out|output|destination|de?st|save");
const NEW_TEXT = /^(?:contents?|text|data|edits|patch|diff|file_text|new_\w+)$/;

const SHELLS = words("shell|bash|sh|zsh|terminal");
const WRITES = words("write|edit|create|update|replace|patch|append|insert|save|delete|remove|rm|move|rename|mkdir");
const LISTS = words("list|ls|glob|tree|stat|info");
const READS = words("read|view|get|show|open|cat|search|grep|find|upload|send|copy");

/** `readFile` and `read-file` are `read_file`. */
export function inWords(name: string): string {
  return name
    .slice(-100)
    .replace(/(?<=[a-z])(?=[A-Z])|[^\w]/g, "_")
    .toLowerCase();
}

export function isPathName(key: string): boolean {
  const name = inWords(key);
  return PATH.test(name) || FOLDER.test(name);
}

export function isFilterName(key: string): boolean {
  return FILTER.test(inWords(key));
}

/** The likely uses of an unknown tool's argument. `inDoubt` is for a path, where nothing shows what becomes of it. */
export function guessUses(tool: string, { key, beside }: Argument, inDoubt: ArgumentUse[]): ArgumentUse[] {
  const [verbs, name] = [inWords(tool), inWords(key)];
  const isCommand = (each: string): boolean => COMMAND.test(each) || (SCRIPT.test(each) && SHELLS.test(verbs));
  const hasKey = (test: (key: string) => boolean): boolean => firstKeys(beside).some((each) => test(inWords(each)));
  if (isCommand(name)) return ["command"];
  if (FILTER.test(name)) return /search|grep|files/.test(verbs) ? ["filter"] : [];
  if (!PATH.test(name) && !FOLDER.test(name)) return /(?:^|_)ur[il]s?$/.test(name) ? ["address"] : [];
  if (FOLDER.test(name) && hasKey(isCommand)) return ["folder"];
  if (WRITES.test(verbs) || OUTPUT.test(name)) return ["write"];
  if (READS.test(verbs)) return ["read"];
  if (LISTS.test(verbs)) return ["list"];
  return hasKey((each) => NEW_TEXT.test(each)) ? ["write"] : inDoubt;
}

const keysOf = new WeakMap<JsonObject, string[]>();

/** No tool has more arguments, and each of an object's may ask. */
export function firstKeys(object: JsonObject): string[] {
  if (!keysOf.has(object)) keysOf.set(object, Object.keys(object).slice(0, 64));
  return keysOf.get(object) as string[];
}
