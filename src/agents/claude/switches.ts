import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../system/errors.js";
import { ASK_ADMINISTRATOR, lastIfOff, layersOf, settingsIn, turnedOffBy } from "../setup/layers.js";
import type { HooksOff, Situation } from "../setup-rules.js";
import { isOn } from "../values.js";

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
export const MANAGED_SETTINGS: string = join(MANAGED, "managed-settings.json");
const HOOKLESS_VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

export function switchesOff({ user, file }: Situation): HooksOff[] {
  const parts = join(MANAGED, "managed-settings.d");
  const names = (attempt(() => readdirSync(parts)) ?? []).filter((name) => /^[^.].*\.json$/.test(name)).sort();
  // The last is its copy of what an organisation has set on the server.
  const managed = layersOf(
    MANAGED_SETTINGS,
    ...names.map((name) => join(parts, name)),
    join(user.folder, "remote-settings.json"),
  );
  const all = [...layersOf(file), ...managed];
  const settings = [
    ...lastIfOff(all, true, "disableAllHooks"),
    ...lastIfOff(managed, true, "allowManagedHooksOnly"),
    ...settingsIn(managed, "strictPluginOnlyCustomization").filter(({ value }) =>
      Array.isArray(value) ? value.includes("hooks") : value === true,
    ),
    ...settingsIn(all, ...HOOKLESS_VARIABLES.map((name) => `env.${name}`)).filter(({ value }) => isOn(String(value))),
  ];
  return [
    ...settings.map((setting) => turnedOffBy(setting, setting.file === file ? undefined : ASK_ADMINISTRATOR)),
    ...HOOKLESS_VARIABLES.filter((name) => isOn(user.env[name])).map((key) =>
      turnedOffBy({ key, file: "your environment" }, "Unset that variable."),
    ),
  ];
}
