import { attempt } from "./errors.js";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The value under a chain of keys, if each step is an object. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), data);
}

/** The object that a text holds in strict JSON, or `undefined` for any other text. */
export function parseObject(text: string): JsonObject | undefined {
  const trimmed = text.trim();
  // Most texts that are no object are told without the cost of an exception.
  return trimmed.startsWith("{") && trimmed.endsWith("}") ? attempt(() => JSON.parse(trimmed)) : undefined;
}
