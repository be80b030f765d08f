// A manifest describes the hook's `config` in a part of JSON Schema. It has no patterns and no references, since a
// stranger writes it, and those could take any time to check.
import type { WasmHandler } from "../../config/hook.js";
import { nearest } from "../../config/nearest.js";
import { MAX_JSON_DEPTH, MAX_MODULE_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { isDeeperThan } from "../../system/json-depth.js";
import { plainLine } from "../../system/plain-text.js";
import { readBytes } from "../../system/read-file.js";
import { readyMadeFault, readyMadeName, readyMadeSource } from "../../system/ready-made.js";
import { declaredManifest, readManifest } from "./manifest.js";
import type { SettingsSchema } from "./settings-shape.js";

const TITLES = {
  ...{ object: "an object", array: "a list", string: "a string", number: "a number" },
  ...{ integer: "a whole number", boolean: "true or false", null: "null" },
};
const MAX_FAULTS = 20;
const MAX_LISTED = 12;

/** Nothing, if the hook has none or its module can't be read. */
export function settingsSchemaOf({ module }: WasmHandler): SettingsSchema | undefined {
  const name = readyMadeName(module);
  return attempt(() => {
    if (name !== undefined) return readyMadeFault(name) ? undefined : declaredManifest(readyMadeSource(name)).settings;
    if (!module.endsWith(".wasm")) return declaredManifest(module).settings;
    const binary = readBytes(module, MAX_MODULE_BYTES);
    return binary && readManifest(binary)?.settings;
  });
}

/** What is wrong with a `config`, each with its cure. */
export function settingsFaults(schema: SettingsSchema | undefined, config: unknown): string[] {
  const faults: string[] = [];
  if (!schema || config === undefined || isDeeperThan(config, MAX_JSON_DEPTH)) return faults;
  for (const fault of faultsIn(schema, config, "")) if (faults.push(plainLine(fault, 600)) >= MAX_FAULTS) break;
  return faults;
}

function* faultsIn(schema: SettingsSchema, value: unknown, path: string): Generator<string> {
  const it = path ? `The setting "${path}"` : "The config";
  const { anyOf, enum: allowed, minimum = -Infinity, maximum = Infinity } = schema;
  if (!hasType(schema, value)) return yield `${it} must be ${typesOf([schema])}.`;
  if (allowed && !allowed.includes(value as string)) {
    return yield `${it} can't be ${plainLine(JSON.stringify(value), 80)}. ${cure(String(value), allowed.map(String))}`;
  }
  if (typeof value === "number" && value < minimum) yield `${it} must be at least ${minimum}.`;
  if (typeof value === "number" && value > maximum) yield `${it} must be at most ${maximum}.`;
  if (anyOf && !anyOf.some((each) => faultsIn(each, value, path).next().done)) {
    const alike = anyOf.find((each) => hasType(each, value));
    yield* alike ? faultsIn(alike, value, path) : [`${it} must be ${typesOf(anyOf)}.`];
  }
  if (Array.isArray(value) && schema.items) {
    for (const [index, item] of value.entries()) yield* faultsIn(schema.items, item, `${path}[${index}]`);
  }
  if (isObject(value)) yield* faultsInFields(schema, value, path);
}

function* faultsInFields(schema: SettingsSchema, value: Record<string, unknown>, path: string): Generator<string> {
  const { properties, propertyNames, required = [] } = schema;
  // Unlike in JSON Schema, a name that is not listed is a slip unless the schema says otherwise.
  const { additionalProperties: others = properties === undefined } = schema;
  const under = (key: string): string => `${path}${path && "."}${plainLine(key, 80)}`;
  for (const [key, inner] of Object.entries(value)) {
    const own = properties && Object.hasOwn(properties, key) ? properties[key] : others;
    if (!own || (propertyNames && !propertyNames.enum.includes(key))) {
      yield `There is no setting "${under(key)}". ${cure(key, propertyNames?.enum ?? Object.keys(properties ?? {}))}`;
    } else if (own !== true) yield* faultsIn(own, inner, under(key));
  }
  for (const key of required) if (value[key] === undefined) yield `The setting "${under(key)}" is missing. Add it.`;
}

function hasType({ type }: SettingsSchema, value: unknown): boolean {
  const own = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return !type || [type].flat().some((each) => each === own || (each === "integer" && Number.isInteger(value)));
}

function typesOf(schemas: readonly SettingsSchema[]): string {
  return [...new Set(schemas.flatMap(({ type = [] }) => type))].map((type) => TITLES[type]).join(" or ");
}

function cure(word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  if (known.length === 0) return "Remove it.";
  return `Choose among ${known.slice(0, MAX_LISTED).join(", ")}${known.length > MAX_LISTED ? ` and ${known.length - MAX_LISTED} more` : ""}.`;
}
