import { dirname, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { asObject, isObject } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { type Layer, lastIfOff, layersOf, settingsIn, turnedOffBy } from "../setup/layers.js";
import type { HooksOff, Situation } from "../setup-rules.js";
import { hasExtension } from "./extension.js";

const SYSTEM = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";

export function switchesOff(situation: Situation): HooksOff[] {
  const { user, cwd, file, entries, isHeld } = situation;
  const system = user.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM, "settings.json");
  const defaults = user.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  const distrust = isHeld ? RESTRICTED : distrustIn(situation, layersOf(defaults, file, system));
  const layers = layersOf(...new Set([defaults, file, distrust ? file : join(cwd, ".gemini/settings.json"), system]));

  const names = entries.flatMap(({ handler, command }) => [handler.name, command]);
  const disabled = settingsIn(layers, "hooksConfig.disabled")
    .filter(({ value }) => Array.isArray(value) && value.some((name) => names.includes(name)))
    .map(({ key, file }) => ({ problem: `${key} in ${file} names Barbless.`, cure: "Take it out of that list." }));
  return [
    ...lastIfOff(layers, false, "hooksConfig.enabled").map((setting) => turnedOffBy(setting)),
    ...disabled,
    ...containerIn(situation, layers),
    ...(distrust && !isHeardByExtension(situation)
      ? [
          {
            ...distrust,
            cure: `Run \`barbless install gemini\`, whose extension works there too. Or: ${distrust.cure}`,
          },
        ]
      : []),
  ];
}

function isHeardByExtension({ user, file }: Situation): boolean {
  const installed = attempt(() => readText(file, MAX_CONFIG_BYTES));
  return installed !== undefined && attempt(() => hasExtension(user, installed)) === true;
}

const RESTRICTED: HooksOff = {
  problem:
    "You have not trusted all of this project, so it starts in its restricted mode, where the hooks of its settings don't run.",
  cure: "Review the project with `barbless trust`.",
  stopsAll: true,
};

/** On macOS a sandbox with no name is Seatbelt, under which the machine's programs are still there. */
function containerIn({ user: { env } }: Situation, layers: readonly Layer[]): HooksOff[] {
  const named = env.GEMINI_SANDBOX?.trim().toLowerCase();
  const setting = named
    ? { key: "GEMINI_SANDBOX", file: "your environment", value: named }
    : settingsIn(layers, "tools.sandbox").at(-1);
  const { value } = setting ?? {};
  const kind = String((isObject(value) ? value.enabled && (value.command ?? true) : value) || false);
  const isSeatbelt = kind === "sandbox-exec" || (process.platform === "darwin" && /^(1|true)$/.test(kind));
  if (!setting || env.SANDBOX || isSeatbelt || /^(0|false)$/.test(kind)) return [];
  const problem = `${setting.key} in ${setting.file} starts it in a container, where Barbless and your configs are not.`;
  return [{ problem, cure: "Turn that sandbox off, or install Barbless in its image." }];
}

function distrustIn({ user: { env, folder }, cwd }: Situation, layers: readonly Layer[]): HooksOff | undefined {
  const key = Object.entries({ GEMINI_RESTRICTED_MODE: "true", GEMINI_CLI_TRUST_WORKSPACE: "false" }).find(
    ([name, value]) => env[name] === value,
  )?.[0];
  if (key) return turnedOffBy({ key, file: "your environment" }, "Unset that variable.");
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
  if (lastIfOff(layers, false, "security.folderTrust.enabled").length > 0) return undefined;

  const [rules] = layersOf(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder, "trustedFolders.json"));
  // The longest rule that covers the folder decides.
  const [, level] =
    Object.entries(asObject(rules?.data))
      .filter(([path, level]) => isInside(realPath(level === "TRUST_PARENT" ? dirname(path) : path), cwd))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  if (level === "TRUST_FOLDER" || level === "TRUST_PARENT") return undefined;
  return {
    problem: "It doesn't trust this folder, and so runs no hooks of its settings here.",
    cure: "Start gemini here, and trust the folder when it asks, or with /permissions.",
    stopsAll: level === "DO_NOT_TRUST",
  };
}
