import { ask, defineHook, deny, type FileChange } from "barbless/guest";
import { flag, guard, isRegex, list, type Settings, table } from "../shared/config.js";
import { globThatFits, isGlob } from "../shared/globs.js";
import { findSecrets, type ScanOptions, type Secret } from "./scan.js";

const FIELDS = {
  ignorePaths: list("test/fixtures/**", [], isGlob),
  ignoreValues: list("a test key, whole"),
  patterns: table<string>('regular expressions by name, such as {"an Acme key": "acme_[0-9a-f]{32}"}', isRegex),
  commands: flag(true),
};

export default defineHook({
  preToolUse: (event) =>
    guard(FIELDS, event.config, (settings) => {
      const { tool } = event;
      if (tool.kind === "shell" && settings.commands) {
        const secrets = findSecrets(tool.command, optionsOf(settings));
        if (secrets.length > 0) return ask(`This command holds ${describe(secrets)}. Pass it in a variable instead.`);
      }
      if (tool.kind !== "edit") return;
      for (const change of tool.changes) {
        const secrets = addedBy(change, optionsOf(settings));
        if (secrets.length === 0) continue;
        const path = change.movedTo ?? change.path;
        if (globThatFits(settings.ignorePaths, path, event.session.workspace ?? event.session.cwd)) continue;
        return deny(
          `The new text for ${path} holds ${describe(secrets)}. ` +
            "Read it from an environment variable, or write a placeholder and let the user fill it in.",
        );
      }
    }),
});

function optionsOf({ patterns, ignoreValues }: Settings<typeof FIELDS>): Required<ScanOptions> {
  return { patterns, isKnown: (secret) => ignoreValues.includes(secret) };
}

/** A secret in the text that is replaced was there already, and must not stand in the way of an edit beside it. */
function addedBy({ oldText, newText }: FileChange, options: Required<ScanOptions>): Secret[] {
  const secrets = findSecrets(newText, options);
  if (secrets.length === 0 || !oldText) return secrets;
  const old = new Set<string>();
  findSecrets(oldText, { ...options, isKnown: (secret) => Boolean(old.add(secret)) });
  return findSecrets(newText, { ...options, isKnown: (secret) => old.has(secret) || options.isKnown(secret) });
}

function describe(secrets: Secret[]): string {
  return secrets.map(({ kind, preview, line }) => `${kind} (${preview}, line ${line})`).join(", ");
}
