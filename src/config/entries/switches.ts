import { type ConfigFile, valueAt } from "../files/config-file.js";
import type { Hook } from "../hook.js";
import { MAX_PROJECT_PARSING_COST } from "../limits.js";
import type { Entry } from "./declared-hooks.js";
import { costOfTelling, isBarblessItself } from "./itself.js";

/** Marks the entries that a setting turns off. A project's settings reach only that project's hooks. */
export function applySwitches(entries: readonly Entry[], files: readonly ConfigFile[], grokDisabled: string[]): void {
  const settings = files.filter((file) => !file.scope && file.pluginRoot === undefined);
  let parsingLeft = MAX_PROJECT_PARSING_COST;
  for (const entry of entries) {
    const { handler, grokName, origin } = entry.hook;
    if (entry.why !== undefined) continue;
    const cost = handler.type === "command" && origin.owner === "project" ? costOfTelling(handler) : 0;
    parsingLeft -= cost;
    // Past the allowance, the cap on hooks that start hooks is what ends a chain.
    if (handler.type === "command" && (cost === 0 || parsingLeft >= 0) && isBarblessItself(handler)) {
      entry.why = "It is Barbless itself. The agent runs it, and Barbless never does.";
    } else if (grokName !== undefined && grokDisabled.includes(grokName)) {
      entry.why = "Grok's disabled-hooks file names it.";
    } else {
      for (const file of settings) {
        const key = reaches(file, entry.hook) ? switchIn(file, entry, settings) : undefined;
        if (key) entry.why ??= `${key} in ${file.file ?? "the config"} turns it off.`;
      }
    }
  }
}

/** Barbless's own file speaks for every source, and an agent's file for that agent's hooks. */
function reaches({ owner, source }: ConfigFile, { origin }: Hook): boolean {
  return (owner === "user" || origin.owner === "project") && (source === "barbless" || source === origin.source);
}

function switchIn(file: ConfigFile, { hook, position }: Entry, settings: readonly ConfigFile[]): string | undefined {
  const { data, source } = file;
  if (source === "codex") {
    if ((valueAt(data, "features", "hooks") ?? valueAt(data, "features", "codex_hooks")) === false) {
      return "[features] hooks = false";
    }
    const state = `${hook.origin.file}:${position.event}:${position.group}:${position.index}`;
    return valueAt(data, "hooks", "state", state, "enabled") === false ? "[hooks.state] enabled = false" : undefined;
  }
  if (source === "gemini") {
    if (valueAt(data, "hooksConfig", "enabled") === false) return '"hooksConfig.enabled"';
    const disabled = valueAt(data, "hooksConfig", "disabled");
    const command = hook.handler.type === "command" ? hook.handler.command : hook.name;
    const named = Array.isArray(disabled) && (disabled.includes(hook.name) || disabled.includes(command));
    return named ? '"hooksConfig.disabled"' : undefined;
  }
  if (data.disableAllHooks !== true) return undefined;
  // Claude Code's local settings outrank the shared ones of the same project.
  const later = source === "claude" && file.owner === "project" ? settings[settings.indexOf(file) + 1] : undefined;
  return later?.source === "claude" && later.data.disableAllHooks === false ? undefined : '"disableAllHooks"';
}
