// In a folder that it doesn't trust, Gemini CLI runs no hook from any settings, but it does run an extension's.
// So the entries are installed as one too. Elsewhere it runs equal entries once.
import { join } from "node:path";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { findFlag } from "../setup/arguments.js";
import { entriesIn } from "../setup/settings-text.js";
import type { AgentUser, Companion, Start } from "../setup-rules.js";

export const extension: Companion = {
  folder: "extensions/barbless",
  filesFor(installed) {
    const hooks = Object.fromEntries([...entriesIn(installed)].map(([event, entry]) => [event, [{ hooks: [entry] }]]));
    return {
      "hooks/hooks.json": `${JSON.stringify({ hooks }, null, 2)}\n`,
      "gemini-extension.json": `${JSON.stringify({ name: "barbless", version: "1.0.0" }, null, 2)}\n`,
    };
  },
};

/** Why Gemini CLI may start without the extension, if it may. */
export function extensionLapse({ user, args, installed }: Start): string | undefined {
  const flag = findFlag(args, "-e", "--extensions");
  if (flag && !args.some((arg) => /(^|[=,])barbless(,|$)/.test(arg))) return `${flag} doesn't name barbless`;
  return hasExtension(user, installed) ? undefined : "`barbless install gemini` has yet to write its extension";
}

/** Whether the extension is there, with the entries of the installed text. */
export function hasExtension(user: AgentUser, installed: string): boolean {
  return Object.entries(extension.filesFor(installed)).every(
    ([path, text]) => attempt(() => readText(join(user.folder, extension.folder, path), MAX_CONFIG_BYTES)) === text,
  );
}
