import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [".cursor"],
  hookSettings: [
    ".cursor/hooks.json",
    ".cursor/hooks",
    ".cursor/plugins",
    ".cursor/cli.json",
    ".cursor/cli-config.json",
  ],
  settingsWithKeys: [".cursor/cli-config.json"],
  credentials: ["cursor/auth.json"],
};
