import { basename, join } from "node:path";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { MANAGED_SETTINGS } from "../claude/switches.js";
import { ASK_ADMINISTRATOR, layersOf, settingsIn, turnedOffBy } from "../setup/layers.js";
import type { HooksOff, Situation } from "../setup-rules.js";
import { config } from "./config.js";
import { snakeCase } from "./events.js";

export function switchesOff({ user, file, entries }: Situation): HooksOff[] {
  const policies = ["/etc/grok", user.folder].flatMap((folder) =>
    ["requirements.toml", "managed_config.toml"].map((name) => join(folder, name)),
  );
  // No layer can undo another's, and any value but false counts.
  const off = settingsIn(layersOf(...policies, MANAGED_SETTINGS), "allow_managed_hooks_only", "allowManagedHooksOnly")
    .filter(({ value }) => value !== false)
    .map((setting) => turnedOffBy(setting, ASK_ADMINISTRATOR));

  const list = join(user.folder, config.disabledList as string);
  const names = (attempt(() => readText(list, MAX_CONFIG_BYTES)) ?? "").split("\n").map((line) => line.trim());
  const disabled = entries.filter(({ event, group, index }) =>
    names.includes(config.nativeName({ file, event: snakeCase(event), group, index }, false) as string),
  );
  if (disabled.length === 0) return off;
  const events = disabled.map(({ event }) => event);
  const problem = `${list} turns off Barbless's entry for ${events.join(", ")}.`;
  return [...off, { problem, events, cure: `Take out its lines that name ${basename(file, ".json")}.` }];
}
