import { join } from "node:path";
import { KNOWN_EVENTS } from "../../config/events.js";
import { agentHome } from "../../config/files/discover.js";
import type { Agent } from "../../event/agent.js";
import { type Environment, userFolders } from "../../system/user-folders.js";

/** What installing needs to know of an agent. `file` takes the entry, and is within the agent's folder. */
export const PROFILES: Record<Agent, { title: string; file: string }> = {
  claude: { title: "Claude Code", file: "settings.json" },
  grok: { title: "Grok CLI", file: "hooks/barbless.json" },
  codex: { title: "Codex", file: "hooks.json" },
  gemini: { title: "Gemini CLI", file: "settings.json" },
};

/** Events that fire for each piece of streamed text or each model call, or change what the agent does by having a hook. */
const ON_DEMAND = new Set([
  ...["MessageDisplay", "WorktreeCreate", "WorktreeRemove"],
  ...["BeforeModel", "AfterModel", "BeforeToolSelection"],
]);

/** The events to listen to, as the agent spells them. `needed` names those that are known to have a hook. */
export function eventsToHear(agent: Agent, needed: readonly string[] = []): string[] {
  return KNOWN_EVENTS[agent].filter((event) => !ON_DEMAND.has(event) || needed.includes(event));
}

/** The folder of the user's own settings for an agent. */
export function agentFolder(agent: Agent, env: Environment): string {
  return agentHome(agent, userFolders(env).home, env);
}

export function settingsFile(agent: Agent, env: Environment): string {
  return join(agentFolder(agent, env), PROFILES[agent].file);
}
