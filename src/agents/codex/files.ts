import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [".codex"],
  hookSettings: [".codex/config.toml", ".codex/hooks.json"],
  settingsWithKeys: [".codex/config.toml"],
  credentials: [".codex/auth.json"],
};
