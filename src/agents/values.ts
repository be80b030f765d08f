import type { JsonObject } from "../event/event.js";
import { asObject, isObject } from "../system/json.js";

/** A copy without the keys whose value is undefined. */
export function compact<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

export function renameKeys(object: JsonObject, rename: (key: string) => string | undefined): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key) ?? key, value]));
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase();
}

export function reversed<Key, Value>(map: Iterable<readonly [Key, Value]>): Map<Value, Key> {
  return new Map([...map].map(([key, value]) => [value, key]));
}

/** Every string in a value, in order. It doesn't recurse, since the model chooses how deep an input is. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const seen = new Set<object>();
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") strings.push(next);
    if (typeof next !== "object" || next === null || seen.has(next)) continue;
    seen.add(next);
    for (const child of Object.values(next).reverse()) pending.push(child);
  }
  return strings;
}

/** The text of a tool's response: a string, a list of content blocks, or else its JSON. */
export function textOf(response: unknown): string {
  if (typeof response === "string") return response;
  if (response === undefined || response === null) return "";
  const blocks = Array.isArray(response) ? response : asObject(response).content;
  const isText = Array.isArray(blocks) && blocks.every((block) => typeof block?.text === "string");
  return isText ? blocks.map((block) => block.text).join("\n") : JSON.stringify(response);
}

/** Whether an agent takes the value of a variable for a yes. */
export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value ?? "");
}

/** As agents merge settings: lists are joined, and otherwise the later one wins. */
export function merged(earlier: JsonObject, later: JsonObject): JsonObject {
  const both = Object.entries(later).map(([key, value]) => {
    const old = earlier[key];
    if (Array.isArray(old) && Array.isArray(value)) return [key, [...old, ...value]];
    return [key, isObject(old) && isObject(value) ? merged(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(both) };
}
