import { isInside } from "../../../patterns/paths.js";
import type { ConfigFile } from "../files/config-file.js";
import { type Hook, rankOf, type Source } from "../hook.js";
import { MAX_PROJECT_PARSING_COST } from "../limits.js";
import { rulesOf, titleOfSource } from "../sources.js";
import type { Entry } from "./declared-hooks.js";
import { costOfTelling, isBarblessItself } from "./itself.js";

/** Marks the entries that a setting turns off. A project's settings reach only that project's hooks. */
export function applySwitches(
  entries: readonly Entry[],
  settings: readonly ConfigFile[],
  disabled: ReadonlyMap<Source, string[]>,
): void {
  let parsingLeft = MAX_PROJECT_PARSING_COST;
  for (const entry of entries) {
    const { handler, nativeName, origin } = entry.hook;
    if (entry.why !== undefined) continue;
    const cost = handler.type === "command" && origin.owner === "project" ? costOfTelling(handler) : 0;
    parsingLeft -= cost;
    // Past the allowance, the cap on hooks that start hooks is what ends a chain.
    if ((cost === 0 || parsingLeft >= 0) && isBarblessItself(handler)) {
      entry.why = "It is Barbless itself. The agent runs it, and Barbless never does.";
    } else if (nativeName !== undefined && disabled.get(origin.source)?.includes(nativeName)) {
      entry.why = `${titleOfSource(origin.source)}'s ${rulesOf(origin.source).disabledList} file names it.`;
    } else {
      for (const file of settings) {
        const key = reaches(file, entry.hook) ? switchIn(file, entry, settings) : undefined;
        if (key) entry.why ??= `${key} in ${file.file ?? "the config"} turns it off.`;
      }
    }
  }
}

/** Barbless's own file speaks for every source, and an agent's file for that agent's hooks. None speaks for a level above its own. */
function reaches(file: ConfigFile, { origin }: Hook): boolean {
  if (file.level !== undefined && !isInside(file.level, origin.level ?? "/")) return false;
  return rankOf(file) <= rankOf(origin) && (file.source === "barbless" || file.source === origin.source);
}

function switchIn(file: ConfigFile, { hook, position }: Entry, settings: readonly ConfigFile[]): string | undefined {
  const next = file.owner === "project" ? settings[settings.indexOf(file) + 1] : undefined;
  const command = hook.handler.type === "command" ? hook.handler.command : undefined;
  const later = next?.source === file.source && next.level === file.level ? next.data : undefined;
  return rulesOf(file.source).switchIn(file.data, { name: hook.name, command, position }, later, file.file);
}
