// Turns a handler as people type it into the one that they meant, where that is plain.
import type { JsonObject } from "../../event/event.js";
import { NO_GRANTS } from "../../event/grants.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { type ConfigFile, isOnlyOurs } from "../files/config-file.js";
import { MAX_KEYS } from "../limits.js";
import { bare, nearest } from "../nearest.js";
import { rulesOf } from "../sources.js";
import { commonFaultIn, fieldsOf, isRunnable, OUR_FIELDS, RUNNABLE_TYPES } from "./handler.js";
import type { Notes } from "./notes.js";

/** The field that only one type of handler has. */
const TYPE_BY_FIELD = { command: "command", module: "wasm", url: "http", prompt: "prompt" } as const;
/** Without these a guard is off, or weaker. Any other could give a power or narrow a guard, so a slip is only reported. */
const GUARDING_FIELDS = ["type", ...Object.keys(TYPE_BY_FIELD), "args", "config", "onFailure"];
const FLAGS = ["once", "enabled", "asWasm", "async", "asyncRewake", "continueOnBlock"];
/** A guard can run without these. */
const DISPENSABLE = ["name", "timeout", "once", "statusMessage", "onFailure", ...OUR_FIELDS];
const MS_IN: Record<string, number> = { ms: 1, s: 1000, sec: 1000, seconds: 1000, m: 60_000, min: 60_000 };

export function mendHandler(raw: JsonObject, place: string, file: ConfigFile, notes: Notes): JsonObject {
  const entry = Object.fromEntries(Object.entries(raw).filter(([, value]) => value !== null && value !== undefined));
  const put = (field: string, value: unknown, into: JsonObject = entry, prefix: string = ""): void => {
    if (value === undefined || value === into[field]) return;
    into[field] = value;
    notes.mend(`${place}.${prefix}${field}`, `Write "${field}": ${plainLine(JSON.stringify(value), 100)}.`);
  };
  const mendKeys = (known: readonly string[], isReported: boolean): void => {
    for (const key of Object.keys(entry).slice(0, MAX_KEYS)) {
      const meant = known.includes(key) ? undefined : nearest(key, known);
      // Any handler may have a "model" by mistake, and that is no slip for "mode".
      if (meant === undefined || (meant === "mode" && key === "model")) continue;
      const [at, shown] = [`${place}.${plainLine(key, 60)}`, plainLine(key, 60)];
      if (GUARDING_FIELDS.includes(meant) && entry[meant] === undefined) {
        entry[meant] = entry[key];
        delete entry[key];
        notes.mend(at, `"${shown}" is read as "${meant}". Write "${meant}".`);
      } else if (isReported) notes.report(at, `"${shown}" is ignored. Write "${meant}".`);
    }
  };

  if (!isRunnable(entry.type)) {
    mendKeys(["type", "model", ...Object.keys(TYPE_BY_FIELD)], false);
    put("type", meantType(entry));
  }
  if (!isRunnable(entry.type)) return entry;
  const ignored = isOnlyOurs(file) ? [] : OUR_FIELDS;
  for (const field of ignored) delete entry[field];
  mendKeys(
    fieldsOf(entry.type).filter((field) => !ignored.includes(field)),
    true,
  );

  put("timeout", meantTimeout(entry.timeout, file));
  put("onFailure", meantOnFailure(entry.onFailure));
  if (Array.isArray(entry.if) && entry.if.length === 1 && typeof entry.if[0] === "string") put("if", entry.if[0]);
  for (const flag of FLAGS) put(flag, meantFlag(entry[flag]));
  for (const part of ["grants", "limits"]) {
    if (!isObject(entry[part])) continue;
    const values = { ...entry[part] };
    entry[part] = values;
    for (const [field, value] of Object.entries(values).slice(0, MAX_KEYS)) {
      put(field, part === "limits" ? meantNumber(value) : meantGrant(field, value), values, `${part}.`);
    }
  }
  for (const field of DISPENSABLE) {
    const fault = commonFaultIn({ [field]: entry[field] });
    if (!fault) continue;
    delete entry[field];
    notes.report(`${place}.${field}`, `${fault} The hook runs without it.`);
  }
  return entry;
}

function meantType(entry: JsonObject): string | undefined {
  if (typeof entry.type === "string") return nearest(entry.type, RUNNABLE_TYPES);
  const types = Object.entries(TYPE_BY_FIELD).filter(([field]) => entry[field] !== undefined);
  return entry.type === undefined && types.length === 1 ? types[0]?.[1] : undefined;
}

function meantTimeout(value: unknown, { source }: ConfigFile): number | undefined {
  const [, amount, unit = ""] = (typeof value === "string" && /^([\d.]{1,15}) ?([a-z]*)$/.exec(value.trim())) || [];
  const ownMs = rulesOf(source).timeouts.unit === "seconds" ? 1000 : 1;
  const ms = unit === "" ? ownMs : Object.hasOwn(MS_IN, unit) ? MS_IN[unit] : undefined;
  return (Number(amount) * Number(ms)) / ownMs || undefined;
}

function meantOnFailure(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (/^(deny|(fail)?closed?)$/.test(bare(value))) return "block";
  return /^(allow|ignore|warn|(fail)?open)$/.test(bare(value)) ? "continue" : nearest(value, ["block", "continue"]);
}

function meantFlag(value: unknown): boolean | undefined {
  return typeof value === "string" && /^(true|false)$/.test(bare(value)) ? bare(value) === "true" : undefined;
}

function meantNumber(value: unknown): number | undefined {
  return typeof value === "string" && /^\d{1,15}$/.test(value) ? Number(value) : undefined;
}

function meantGrant(field: string, value: unknown): unknown {
  if (!Object.hasOwn(NO_GRANTS, field)) return undefined;
  const isList = Array.isArray(NO_GRANTS[field as keyof typeof NO_GRANTS]);
  return isList ? (typeof value === "string" ? [value] : undefined) : meantFlag(value);
}
