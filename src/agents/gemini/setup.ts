import { hookEntries } from "../setup/hook-entries.js";
import { byteOrderMarkIn } from "../setup/ignored-settings.js";
import { settingAt } from "../setup/settings-text.js";
import type { SetupRules } from "../setup-rules.js";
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
  onDemandEvents: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
  advice: ["Gemini CLI runs no hooks at all in a folder that it doesn't trust."],
  switchesOff,

  nativeHooks: () => ({ sources: ["gemini"], includesProject: true }),
  isCallingThrough: () => false,
  waitsForTrust: true,
  trustFile: null,

  launch,
};
