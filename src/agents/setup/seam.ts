// SEAM: read each of these from the profiles, and delete this file.
import { KNOWN_EVENTS } from "../../config/events.js";
import type { Agent } from "../../event/agent.js";

/** `agentHome` of ../profiles.js. */
export { agentHome } from "../../config/files/discover.js";

/** `PROFILES[agent].protocol.events`. */
export const eventsOf = (agent: Agent): readonly string[] => KNOWN_EVENTS[agent];

/** `PROFILES[agent].config.projectVariable`. */
export const projectVariableOf = (agent: Agent): string | undefined =>
  ({ claude: "CLAUDE_PROJECT_DIR", grok: "GROK_WORKSPACE_ROOT", codex: undefined, gemini: "GEMINI_PROJECT_DIR" })[
    agent
  ];

/** Each `config.homeVariable.name`, and each variable that sets a timeout. */
export const AGENT_CONFIG_VARIABLES: readonly string[] = [
  ...["CLAUDE_CONFIG_DIR", "GROK_HOME", "CODEX_HOME", "GEMINI_CLI_HOME"],
  ...["CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", "GROK_SESSION_END_HOOKS_TIMEOUT_MS"],
];

/** `COMMON` of ../profiles.js. */
export const COMMON: Agent = "claude";
