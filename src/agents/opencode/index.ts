import { PLUGIN_CONFIG, PLUGIN_RUNNING } from "../in-process/rules.js";
import type { Profile } from "../profile.js";
import { protocol } from "./protocol.js";
import { setup } from "./setup.js";

export const opencode: Profile = {
  protocol,
  config: {
    ...PLUGIN_CONFIG,
    homeFolder: ".config/opencode",
    homeVariable: { name: "XDG_CONFIG_HOME", suffix: "opencode" },
    projectFolder: ".opencode",
  },
  running: { ...PLUGIN_RUNNING, hasStarted: (env) => Boolean(env.OPENCODE) },
  setup,
  files: {
    steering: [".opencode", "opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc"],
    hookSettings: [
      ".opencode/plugin",
      ".opencode/plugins",
      ".opencode/tool",
      ".opencode/tools",
      ".config/opencode",
      "opencode.json",
      "opencode.jsonc",
    ],
    settingsWithKeys: ["opencode.json", "opencode.jsonc", ".opencode.json", ".opencode.jsonc"],
    credentials: ["opencode/auth.json", "opencode/mcp-auth.json"],
  },
};
