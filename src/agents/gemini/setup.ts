import { hookEntries } from "../setup/hook-entries.js";
import { byteOrderMarkIn } from "../setup/ignored-settings.js";
import { settingAt } from "../setup/settings-text.js";
import type { SetupRules } from "../setup-rules.js";
import { extension } from "./extension.js";
import { launch } from "./launch.js";
import { switchesOff } from "./switches.js";

export const setup: SetupRules = {
  installation: hookEntries({
    file: "settings.json",
    fields: (seconds) => ({ name: "barbless", timeout: seconds * 1000 }),
    // It skips a bad entry alone.
    obstacleIn: byteOrderMarkIn,
    turnsHooksOff: (text) => settingAt(text, "hooksConfig", "enabled") === false,
  }),
  companion: extension,
  onDemandEvents: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
  advice: [
    "In a folder that it doesn't trust, Gemini CLI calls Barbless only through that extension, so leave it enabled.",
  ],
  switchesOff,

  nativeHooks({ env }) {
    const isOff = env.GEMINI_RESTRICTED_MODE === "true";
    return { sources: ["gemini"], includesProject: !isOff, isOff };
  },
  isCallingThrough: () => false,
  waitsForTrust: true,
  trustFile: null,

  launch,
};
