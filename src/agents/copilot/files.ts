import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [
    ".copilot",
    ".github/copilot",
    ".github/extensions",
    ".github/agents",
    ".github/lsp.json",
    ".github/mcp.json",
  ],
  hookSettings: [
    ".copilot/hooks",
    ".copilot/settings.json",
    ".copilot/extensions",
    ".copilot/installed-plugins",
    ".github/hooks",
    ".github/copilot",
    ".github/extensions",
  ],
  settingsWithKeys: [],
  // It also lists the trusted folders.
  credentials: [".copilot/config.json"],
};
