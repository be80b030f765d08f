import { AGENTS, type Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import type { Environment } from "../system/user-folders.js";
import { COMMON, PROFILES } from "./profiles.js";

/**
 * Which agent sent a payload. A sure sign outranks `named`, since Grok also runs the hooks in Claude Code's settings,
 * and so calls a command that says `--agent claude`.
 */
export function identifyCaller(payload: JsonObject, named: Agent | undefined, env: Environment = {}): Agent {
  let likely: Agent | undefined;
  for (const agent of AGENTS) {
    const sign = PROFILES[agent].protocol.recognize(payload, env);
    if (sign === "sure") return agent;
    if (sign) likely ??= agent;
  }
  return named ?? likely ?? COMMON;
}
