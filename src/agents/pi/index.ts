import { PLUGIN_CONFIG, PLUGIN_RUNNING } from "../in-process/rules.js";
import type { Profile } from "../profile.js";
import { protocol } from "./protocol.js";
import { setup } from "./setup.js";

export const pi: Profile = {
  protocol,
  config: {
    ...PLUGIN_CONFIG,
    homeFolder: ".pi/agent",
    homeVariable: { name: "PI_CODING_AGENT_DIR", suffix: "" },
    projectFolder: ".pi",
  },
  running: {
    ...PLUGIN_RUNNING,
    hasStarted: (env) => Boolean(env.PI_CODING_AGENT),
    session: { ...PLUGIN_RUNNING.session, subagents: "unnamed" },
    testedTools: ["shell", "edit", "read", "mcp"],
  },
  setup,
  files: {
    steering: [".pi"],
    hookSettings: [
      ".pi/extensions",
      ".pi/settings.json",
      ".pi/agent/extensions",
      ".pi/agent/settings.json",
      ".pi/agent/trust.json",
    ],
    settingsWithKeys: [".pi/agent/models.json"],
    credentials: [".pi/agent/auth.json", ".pi/agent/mcp-auth.json"],
  },
};
