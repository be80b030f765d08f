// Written from src/agents/ by `npx vitest run agent-files -u`. Don't edit it.

// biome-ignore format: one line for each list
export const AGENT_FILES = {
  names: ["claude","grok","codex","gemini","copilot","opencode","pi","cursor"],
  homeVariables: ["CLAUDE_CONFIG_DIR","GROK_HOME","CODEX_HOME","GEMINI_CLI_HOME","COPILOT_HOME","XDG_CONFIG_HOME","PI_CODING_AGENT_DIR"],
  homeFolders: ["~/.claude","~/.grok","~/.codex","~","~/.copilot","~/.config","~/.pi/agent"],
  steering: [".claude",".claude-plugin",".claude.json",".grok",".codex",".gemini",".copilot",".github/copilot",".github/extensions",".github/agents",".github/lsp.json",".github/mcp.json",".opencode","opencode.json","opencode.jsonc","tui.json","tui.jsonc",".pi",".cursor"],
  hookSettings: [".claude/settings*.json",".grok/hooks",".codex/config.toml",".codex/hooks.json",".gemini/settings.json",".copilot/hooks",".copilot/settings.json",".copilot/extensions",".copilot/installed-plugins",".github/hooks",".github/copilot",".github/extensions",".opencode/plugin",".opencode/plugins",".opencode/tool",".opencode/tools",".config/opencode","opencode.json","opencode.jsonc",".pi/extensions",".pi/settings.json",".pi/agent/extensions",".pi/agent/settings.json",".pi/agent/trust.json",".cursor/hooks.json",".cursor/hooks",".cursor/plugins",".cursor/cli.json",".cursor/cli-config.json"],
  settingsWithKeys: [".claude/settings.local.json","claude_desktop_config.json",".grok/config.toml",".codex/config.toml",".gemini/settings.json","opencode.json","opencode.jsonc",".opencode.json",".opencode.jsonc",".pi/agent/models.json",".cursor/cli-config.json"],
  credentials: [".claude.json",".claude/.credentials.json",".grok/auth.json",".codex/auth.json","oauth_creds.json","mcp-oauth-tokens.json",".copilot/config.json","opencode/auth.json","opencode/mcp-auth.json",".pi/agent/auth.json",".pi/agent/mcp-auth.json","cursor/auth.json"],
  projectVariables: ["CLAUDE_PROJECT_DIR","GROK_WORKSPACE_ROOT","GEMINI_PROJECT_DIR","COPILOT_PROJECT_DIR","CURSOR_PROJECT_DIR"],
  typingUnseen: ["codex"],
};
