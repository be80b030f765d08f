// zod would make each hook several times as large, so these few checks stand in for it.
import type { JsonObject, Verdict } from "barbless/guest";

export interface Field<Value> {
  fallback: Value;
  /** Completes "It must be". */
  expected: string;
  fits(value: unknown): boolean;
}

type Fields = Record<string, Field<unknown>>;
export type Settings<Of extends Fields> = { [Name in keyof Of]: Of[Name]["fallback"] };

export const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function flag(fallback: boolean): Field<boolean> {
  return { fallback, expected: "true or false", fits: (value) => typeof value === "boolean" };
}

export function count(fallback: number, most: number): Field<number> {
  const fits = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most;
  return { fallback, expected: `a whole number from 0 to ${most}`, fits };
}

export function text(example: string, fits: (text: string) => boolean = () => true): Field<string | undefined> {
  return { fallback: undefined, expected: `a text such as "${example}"`, fits: (it) => isText(it) && fits(it) };
}

export function choice<const Word extends string>(...words: [Word, ...Word[]]): Field<Word> {
  const expected = `one of ${words.map((word) => `"${word}"`).join(", ")}`;
  return { fallback: words[0], expected, fits: (value) => words.includes(value as Word) };
}

export function list(
  example: string,
  fallback: string[] = [],
  fits: (text: string) => boolean = () => true,
): Field<string[]> {
  return {
    fallback,
    expected: `a list such as ${JSON.stringify([example])}`,
    fits: (value) => Array.isArray(value) && value.every((item) => isText(item) && fits(item)),
  };
}

export function table<Value>(
  expected: string,
  fits: (value: unknown, key: string) => boolean,
): Field<Record<string, Value>> {
  return {
    fallback: {},
    expected,
    fits: (value) => isObject(value) && Object.entries(value).every(([key, item]) => fits(item, key)),
  };
}

export function isRegex(source: unknown): boolean {
  try {
    return isText(source) && Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

/** Throws if the config is wrong. */
export function settingsOf<Of extends Fields>(fields: Of, config: unknown): Settings<Of> {
  const { settings, fault } = read(fields, config);
  if (fault) throw new Error(fault);
  return settings;
}

/**
 * A slip in one setting must not turn a guard off. So it judges by the others, and an objection stands.
 * Any other answer becomes a failure, which the user is told of and which `onFailure` can turn into a deny.
 */
export function guard<Of extends Fields>(
  fields: Of,
  config: unknown,
  judge: (settings: Settings<Of>) => Verdict | undefined,
): Verdict | undefined {
  const { settings, fault } = read(fields, config);
  const verdict = judge(settings);
  if (!fault) return verdict;
  if (verdict?.decision === "deny" || verdict?.decision === "ask") return { ...verdict, message: fault };
  throw new Error(fault);
}

function read<Of extends Fields>(fields: Of, config: unknown): { settings: Settings<Of>; fault?: string } {
  const settings: JsonObject = {};
  for (const name in fields) settings[name] = (fields[name] as Field<unknown>).fallback;
  let fault = isObject(config) ? undefined : "The hook's config must be an object.";
  for (const [name, value] of fault ? [] : Object.entries(config as JsonObject)) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (field?.fits(value)) settings[name] = value;
    else if (field) fault ??= `In the hook's config, "${name}" must be ${field.expected}.`;
    else fault ??= `The hook's config has no setting "${name}". Choose among ${Object.keys(fields).join(", ")}.`;
  }
  return { settings: settings as Settings<Of>, fault };
}
