import type { KeyRule } from "../../agents/project-sources.js";
import { isObject, type JsonObject } from "../../system/json.js";

type Keys = (string | number)[];
type Rules = Readonly<Record<string, KeyRule>>;
type Pattern = { steps: string[]; rule: KeyRule };

/** Hears of a value that is not known to be harmless, and says whether it stays. */
export type Judge = (keys: Keys, value: unknown, rule: KeyRule) => boolean;

/** Settings with only what is harmless, and what `judge` keeps. Nothing empty is left. */
export function keptSettings(data: JsonObject, rules: Rules, judge: Judge): JsonObject {
  const patterns = Object.entries(rules).map(([path, rule]) => ({ steps: path.split("."), rule }));
  return (keptWithin(data, [], patterns, judge) ?? {}) as JsonObject;
}

function keptWithin(container: object, above: Keys, patterns: readonly Pattern[], judge: Judge): unknown {
  const entries: [string | number, unknown][] = Array.isArray(container)
    ? [...container.entries()]
    : Object.entries(container);
  const kept = entries.flatMap(([key, value]): [string | number, unknown][] => {
    const keys = [...above, key];
    const fitting = patterns.filter(({ steps }) => fits(steps[above.length] as string, key));
    const deeper = fitting.filter(({ steps }) => steps.length > keys.length);
    const rule = fitting.find(({ steps }) => steps.length === keys.length)?.rule;
    if (rule?.harmless?.test(asJson(value))) return [[key, value]];
    // An empty list in a table's place is not nothing: merged, it can replace all the user's hooks.
    const isExpected = ({ steps }: Pattern): boolean =>
      steps[keys.length] === "#" ? Array.isArray(value) : isObject(value);
    if (!rule?.noun && deeper.some(isExpected)) {
      const inner = keptWithin(value as object, keys, deeper, judge);
      return inner === undefined ? [] : [[key, inner]];
    }
    return judge(keys, value, rule ?? {}) ? [[key, value]] : [];
  });
  if (kept.length === 0) return undefined;
  return Array.isArray(container) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

function fits(step: string, key: string | number): boolean {
  if (typeof key === "number" || step === "#") return typeof key === "number" && step === "#";
  const [start = "", end] = step.split("*");
  return end === undefined ? step === key : key.startsWith(start) && key.endsWith(end);
}

/** TOML has integers that JSON lacks. */
export function asJson(value: unknown): string {
  return JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)) ?? "null";
}

/** Such as `hooks.Stop[0].hooks[1]`, which is how a hook's origin names its place. */
export function placeOf(keys: Readonly<Keys>): string {
  return keys.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");
}
