import type { Hook } from "../config/hook.js";
import { type JsonObject, parseObject } from "../system/json.js";

/**
 * All that a config says of a hook, as one text. Its place is left out, so that adding one hook doesn't untrust its
 * neighbours.
 */
export function definitionOf(hook: Hook): string {
  const { handler, name, event, matcher, condition, dialect, timeoutMs, onFailure, sequential, once, scope, origin } =
    hook;
  const asked = "grants" in handler ? Object.entries(handler.grants) : [];
  const grants = Object.fromEntries(asked.filter(([, value]) => value === true || value.length > 0));
  const { folder, pluginRoot, level } = origin;
  const rules = {
    name,
    event,
    matcher,
    condition,
    dialect,
    timeoutMs,
    onFailure,
    sequential,
    once,
    scope,
    observes: hook.observes,
  };
  const fields = Object.entries({ ...handler, ...rules, grants, folder, pluginRoot, level });
  return JSON.stringify(Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** The fields that a definition was made of. */
export function fieldsOf(definition: string): JsonObject {
  return parseObject(definition) ?? {};
}
