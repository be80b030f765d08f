import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [".gemini"],
  hookSettings: [".gemini/settings.json"],
  settingsWithKeys: [".gemini/settings.json"],
  credentials: ["oauth_creds.json", "mcp-oauth-tokens.json"],
};
