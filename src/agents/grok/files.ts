import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [".grok"],
  hookSettings: [".grok/hooks"],
  settingsWithKeys: [".grok/config.toml"],
  credentials: [".grok/auth.json"],
};
