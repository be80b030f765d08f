import type { EventKind, HookEvent, JsonObject } from "./events.js";
import type { Verdict } from "./verdicts.js";

// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement must fit.
type Answer = Verdict | undefined | void;

/** Judges one event. Returning nothing is `pass()`. */
export type Handler<Kind extends EventKind, Config = JsonObject> = (
  event: HookEvent<Kind, Config>,
) => Answer | Promise<Answer>;

export type Hook<Config = JsonObject> = { [Kind in EventKind]?: Handler<Kind, Config> };

export const KINDS: readonly string[] = /* @__PURE__ */ Object.keys({
  preToolUse: true,
  postToolUse: true,
  postToolUseFailure: true,
  permissionRequest: true,
  userPromptSubmit: true,
  stop: true,
  subagentStart: true,
  subagentStop: true,
  sessionStart: true,
  sessionEnd: true,
  notification: true,
  preCompact: true,
  other: true,
} satisfies Record<EventKind, true>);

/**
 * A hook, to be a file's default export.
 *
 *     export default defineHook({
 *       preToolUse({ tool }) {
 *         if (tool.kind === "shell" && /\brm -rf\b/.test(tool.command)) return deny("Use the trash instead.");
 *       },
 *     });
 */
export function defineHook<Config = JsonObject>(hook: Hook<Config>): Hook<Config> {
  if (typeof hook !== "object" || hook === null) {
    throw new TypeError("A hook is an object of handlers. Write: export default defineHook({ preToolUse() {} })");
  }
  // A misspelt handler would be a guard that never runs.
  for (const [name, handler] of Object.entries(hook)) {
    if (!KINDS.includes(name)) throw new TypeError(`There is no event "${name}". Choose among ${KINDS.join(", ")}.`);
    if (handler !== undefined && typeof handler !== "function") throw new TypeError(`"${name}" must be a function.`);
  }
  return hook;
}
