import { isAbsolute, join } from "node:path";
import { AGENTS, type Agent } from "../event/agent.js";
import type { Received } from "../event/event.js";
import type { Environment } from "../system/user-folders.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import { copilot } from "./copilot/index.js";
import { cursor } from "./cursor/index.js";
import { gemini } from "./gemini/index.js";
import { grok } from "./grok/index.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";
import type { Profile } from "./profile.js";
import type { Protocol } from "./protocol.js";

export const PROFILES: Readonly<Record<Agent, Profile>> = {
  claude,
  grok,
  codex,
  gemini,
  copilot,
  opencode,
  pi,
  cursor,
};

/**
 * The agent whose spelling of events and tools is the common one. Barbless's own config files follow its rules, and it
 * is the caller where nothing shows another.
 */
export const COMMON: Agent = "claude";

/** The variables of agents that loading their configs reads. */
export const AGENT_CONFIG_VARIABLES: readonly string[] = Object.values(PROFILES).flatMap(({ config }) => [
  ...(config.homeVariable ? [config.homeVariable.name] : []),
  ...[...config.timeouts.byEvent.values()].flatMap(({ variable }) => variable ?? []),
]);

export function titleOf(agent: Agent): string {
  return PROFILES[agent].protocol.title;
}

/** The folder of the user's own settings. A relative value would point into the open project, so it counts as unset. */
export function agentHome(agent: Agent, home: string, env: Environment): string {
  const { homeFolder, homeVariable } = PROFILES[agent].config;
  const named = homeVariable && env[homeVariable.name];
  return named && isAbsolute(named) ? join(named, homeVariable.suffix) : join(home, homeFolder);
}

/** The project's folder as some agent names it. Others set the common agent's variable too, so that one comes last. */
export function agentProjectFolder(env: Environment): string | undefined {
  const agents = [...AGENTS.filter((agent) => agent !== COMMON), COMMON];
  return agents.map((agent) => env[PROFILES[agent].config.projectVariable ?? ""]).find(Boolean);
}

export function callerOf({ event }: Received): Protocol {
  return PROFILES[event.session.agent].protocol;
}
