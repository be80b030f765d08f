import { pluginFile } from "../in-process/installation.js";
import { turnedOffBy } from "../setup/layers.js";
import type { SetupRules } from "../setup-rules.js";
import { isOn } from "../values.js";
import { launch } from "./launch.js";

export const setup: SetupRules = {
  installation: pluginFile({
    file: "plugins/barbless.js",
    program: "opencode-plugin.js",
    ifGone: 'host.client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})',
  }),
  onDemandEvents: [],
  advice: [],
  switchesOff: ({ user }) =>
    isOn(user.env.OPENCODE_PURE)
      ? [turnedOffBy({ key: "OPENCODE_PURE", file: "your environment" }, "Unset that variable.")]
      : [],

  nativeHooks: ({ isLaunched }) => ({ sources: ["opencode"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  waitsForTrust: false,
  trustFile: null,

  launch,
};
