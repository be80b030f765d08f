import * as z from "zod/mini";
import type { ConfigFile } from "../files/config-file.js";
import type { Problem, Settings } from "../hook.js";

const flag = z.boolean("true or false");

const SCHEMAS = {
  runUntrustedWasm: flag,
  jailAllProjects: flag,
  nodeScriptsAsWasm: flag,
  allowedPrivateHosts: z.array(z.string("a list of hosts"), "a list of hosts"),
  logEvents: flag,
} satisfies Record<keyof Settings, z.ZodMiniType>;

export const SETTING_KEYS = Object.keys(SCHEMAS) as (keyof Settings)[];

/** The settings in the user's own Barbless config. One that can't be read takes the value that permits least. */
export function readSettings(own: ConfigFile | "broken" | undefined, problems: Problem[]): Settings {
  const strictest = {
    runUntrustedWasm: false,
    jailAllProjects: false,
    nodeScriptsAsWasm: false,
    allowedPrivateHosts: [],
    logEvents: false,
  };
  if (own === "broken") return strictest;

  const settings: Settings = { ...strictest, runUntrustedWasm: true };
  for (const key of SETTING_KEYS) {
    const value = own?.data[key];
    if (value === undefined || value === null) continue;
    const { data = strictest[key], error } = SCHEMAS[key].safeParse(value);
    Object.assign(settings, { [key]: data });
    if (error) {
      const message = `It must be ${error.issues[0]?.message}. Until then it counts as ${JSON.stringify(data)}.`;
      problems.push({ file: own?.file, place: key, message });
    }
  }
  return settings;
}
