/**
 * An agent's own files, which are guarded at any depth. Each is a path of up to three names, in lower case, where `*`
 * is any part of a name. Guests need them too: after a change, run `npx vitest run agent-files -u`.
 */
export interface AgentFiles {
  /** What can make the agent run code. No sandboxed hook may change it. */
  steering: readonly string[];
  /** The part of that which declares hooks. protected-files keeps the agent from changing it. */
  hookSettings: readonly string[];
  /** Settings that may hold an API key or an MCP server's headers. They are hidden from sandboxed hooks. */
  settingsWithKeys: readonly string[];
  /** Where its login is kept. They are hidden from sandboxed hooks, and protected-files keeps the agent out too. */
  credentials: readonly string[];
}
