// What makes an agent drop its settings whole, and with them Barbless. test/real-agents/settings.test.ts tries each.
import { attempt } from "../../system/errors.js";
import { asObject, isObject } from "../../system/json.js";
import { settingAt } from "./settings-text.js";

export function byteOrderMarkIn(text: string): string | undefined {
  return text.startsWith("\ufeff") ? "a byte-order mark" : undefined;
}

export function commentsIn(text: string): string | undefined {
  return attempt(() => JSON.parse(text.replace(/^\ufeff/, ""))) ? undefined : "comments";
}

interface AcceptedHandlers {
  /** Beside `command`. */
  otherTypes: readonly unknown[];
  isTimeout(value: unknown): boolean;
}

export function faultyHandlerIn(
  text: string,
  events: readonly string[],
  accepted: AcceptedHandlers,
): string | undefined {
  const isFaulty = (handler: unknown): boolean => {
    const { type, command, timeout = 1 } = asObject(handler);
    if (type !== "command") return !accepted.otherTypes.includes(type);
    return typeof command !== "string" || !accepted.isTimeout(timeout);
  };
  const hooks = settingAt(text, "hooks") as Record<string, unknown[] | undefined>;
  for (const event of events) {
    for (const [index, group] of (hooks[event] ?? []).entries()) {
      const { hooks: handlers = [] } = asObject(group);
      if (!isObject(group) || !Array.isArray(handlers)) return `a faulty hooks.${event}[${index}]`;
      if (handlers.some(isFaulty)) return `a faulty hooks.${event}[${index}].hooks[${handlers.findIndex(isFaulty)}]`;
    }
  }
  return undefined;
}
