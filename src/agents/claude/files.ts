import type { AgentFiles } from "../agent-files.js";

export const files: AgentFiles = {
  steering: [".claude", ".claude-plugin", ".claude.json"],
  hookSettings: [".claude/settings*.json"],
  settingsWithKeys: [".claude/settings.local.json", "claude_desktop_config.json"],
  credentials: [".claude.json", ".claude/.credentials.json"],
};
