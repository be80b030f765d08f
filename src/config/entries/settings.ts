import * as z from "zod/mini";
import { plainLine } from "../../system/plain-text.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Problem, Settings } from "../hook.js";
import { MAX_KEYS } from "../limits.js";
import { nearest } from "../nearest.js";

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
export function readSettings(own: ConfigFile | undefined, problems: Problem[]): Settings {
  const strictest = {
    runUntrustedWasm: false,
    jailAllProjects: false,
    nodeScriptsAsWasm: false,
    allowedPrivateHosts: [],
    logEvents: false,
  };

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
  for (const key of Object.keys(own?.source === "barbless" ? own.data : {}).slice(0, MAX_KEYS)) {
    const meant = nearest(key, SETTING_KEYS) as keyof Settings | undefined;
    if (meant === undefined || meant === key) continue;
    if (own?.data[meant] === undefined) Object.assign(settings, { [meant]: strictest[meant] });
    problems.push({ file: own?.file, place: plainLine(key, 60), message: `It is ignored. Write "${meant}".` });
  }
  // The edit that can't be read may be the one that turns these off.
  return own?.fault ? { ...settings, runUntrustedWasm: false, logEvents: false } : settings;
}
