import { HOOK, type Part } from "../../agents/project-sources.js";
import type { Hook } from "../../config/hook.js";
import { cut } from "../../system/plain-text.js";
import { shown } from "../wording.js";
import { asJson, placeOf } from "./keys.js";

const SECRET_NAME = /(key|token|secret|password|authorization)$/i;
/** A key's own characters. A path or a command is shown, whatever its name. */
const KEY_SHAPE = /^(\w+ )?[\w+=-]+$/;
const MAX_NAMES = 3;
const MAX_NAME_LENGTH = 32;

/** A part's value on one line, without the keys in it. */
export function shownValue({ keys, value, isSecret }: Part): string {
  if (isSecret || value === "") return "";
  const hide = (name: string, each: unknown): unknown =>
    typeof each === "string" && SECRET_NAME.test(name || String(keys.at(-1))) && KEY_SHAPE.test(each) ? "…" : each;
  return shown(JSON.stringify(JSON.parse(asJson(value)), hide));
}

/** The first word of a noun such as "file of rules" takes the plural. */
export function counted(count: number, noun: string): string {
  return `${count} ${count === 1 ? noun : noun.replace(/(ch)?(?= (?:that|of|out)\b|$)/, (end) => (end ? "ches" : "s"))}`;
}

/** One short line for each kind, such as `2 MCP servers: db, docs`. Each is safe to print. */
export function summaryOf(hooks: readonly Hook[], parts: readonly Part[]): string[] {
  const kinds = new Map<string, string[]>(hooks.length > 0 ? [[HOOK, hooks.map(({ name }) => name)]] : []);
  for (const part of parts) {
    if (!kinds.get(part.noun)?.push(nameOf(part))) kinds.set(part.noun, [nameOf(part)]);
  }
  return [...kinds].map(([noun, all]) => {
    const names = [...new Set(all)];
    const first = names.slice(0, MAX_NAMES).map((name) => cut(shown(name), MAX_NAME_LENGTH));
    return `${counted(all.length, noun)}: ${[...first, ...(names.length > MAX_NAMES ? ["…"] : [])].join(", ")}`;
  });
}

function nameOf({ noun, file, keys, value }: Part): string {
  const last = keys.at(-1);
  if (typeof last === "number" && typeof value === "string") return value;
  if (last === undefined || typeof last === "number" || file.endsWith(".md")) return file.replace(/\/SKILL\.md$/, "");
  return noun === "setting" ? placeOf(keys) : last;
}
