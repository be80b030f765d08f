import { join } from "node:path";
import { pluginFile } from "../in-process/installation.js";
import { layersOf, settingsIn } from "../setup/layers.js";
import type { HooksOff, SetupRules, Situation } from "../setup-rules.js";
import { launch } from "./launch.js";

export const setup: SetupRules = {
  installation: pluginFile({
    file: "extensions/barbless.js",
    program: "pi-plugin.js",
    ifGone: 'host.on("session_start", (_, { ui }) => ui.notify(message, "warning"))',
  }),
  onDemandEvents: [],
  advice: [],
  switchesOff,

  nativeHooks: ({ isLaunched }) => ({ sources: ["pi"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  waitsForTrust: true,
  trustFile: null,

  launch,
};

/** `pi config` turns an extension off by listing it after a minus. */
function switchesOff({ user }: Situation): HooksOff[] {
  return settingsIn(layersOf(join(user.folder, "settings.json")), "extensions")
    .filter(({ value }) => [value].flat().some((each) => /^[-!](.*\/)?(barbless\.js|\*+(\.js)?)$/.test(String(each))))
    .map(({ key, file }) => ({
      problem: `${key} in ${file} turns Barbless's extension off.`,
      cure: "Turn it on with `pi config`.",
    }));
}
