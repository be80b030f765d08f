import { messageOf } from "../../system/errors.js";
import type { Entry } from "../entries/declared-hooks.js";
import type { Problem } from "../hook.js";
import type { LoadOptions } from "../load.js";
import { type Choice, choicesFile, choicesFor, laidOver, readChoices } from "./choices.js";

/** How the reason begins why a hook is inactive, if that is the user's choice. */
export const TURNED_OFF: string = "You turned it off";

/** Marks the entries that `"enabled": false` or the user turns off, and gives the others the settings chosen for them. */
export function applyChoices(entries: readonly Entry[], options: LoadOptions, problems: Problem[]): void {
  const all = load(options, problems);
  for (const entry of entries) {
    const { hook } = entry;
    const choices = choicesFor(hook, all, options.project);
    const { enabled, project } = choices.findLast((each) => each.enabled !== undefined) ?? {};
    // An approval covers a project's hook as its file has it.
    const isOwn = hook.origin.owner === "user";
    if (enabled === false) {
      entry.why ??= `${TURNED_OFF} ${project ? "for this project" : "everywhere"}. \`barbless enable\` turns it on.`;
    } else if (hook.isOff && !(enabled && isOwn)) entry.why ??= 'It has "enabled": false.';

    for (const { settings } of isOwn ? choices : []) {
      if (settings === undefined || hook.handler.type !== "wasm") continue;
      hook.handler = { ...hook.handler, config: laidOver(hook.handler.config, settings) };
      // It no longer does what a copy of its entry does.
      hook.identity += JSON.stringify(settings);
    }
  }
}

function load({ choices: folder, stamps }: LoadOptions, problems: Problem[]): Choice[] {
  if (folder === undefined) return [];
  const file = choicesFile(folder);
  stamps.watch(file);
  try {
    return readChoices(folder);
  } catch (error) {
    const why = messageOf(error).replace(file, "It");
    problems.push({ file, message: `${why} Until then each hook runs as its config has it.` });
    return [];
  }
}
