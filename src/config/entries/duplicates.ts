import { PROFILES } from "../../agents/profiles.js";
import type { Hook } from "../hook.js";
import type { Entry } from "./declared-hooks.js";

/** What a hook does, apart from when it runs and how long it may take. */
export function identityOf(hook: Hook, givenName: string | undefined): string {
  const { handler, origin, onFailure, once, scope, observes } = hook;
  const folder = startsAtConfigFolder(hook) ? origin.folder : origin.level;
  const identity = JSON.stringify([handler, givenName, onFailure, once, scope, origin.pluginRoot, folder]);
  return observes ? `${identity} observes` : identity;
}

export function startsAtConfigFolder({ dialect, handler }: Hook): boolean {
  const { isPathFromConfig } = PROFILES[dialect].running.command;
  return handler.type === "command" && !handler.command.startsWith("/") && isPathFromConfig(handler.command, false);
}

/**
 * Keeps the first of the entries that would always run together. The user's come first, so a project's copy never
 * displaces one. Copies under different matchers, or for different agents, are folded when an event selects both.
 */
export function setDuplicatesAside(entries: readonly Entry[]): void {
  const firsts = new Map<string, Hook>();
  for (const entry of entries) {
    const { hook } = entry;
    if (entry.why !== undefined || hook.handler.type === "unsupported") continue;
    const key = JSON.stringify([hook.event, hook.dialect, hook.matcher || "*", hook.condition]) + hook.identity;
    const first = firsts.get(key);
    if (first) entry.why = `It repeats ${first.origin.place} of ${first.origin.file ?? "the config"}, and runs once.`;
    else firsts.set(key, hook);
  }
}
