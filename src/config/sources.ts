import { type ConfigRules, disableAllHooks } from "../agents/config-rules.js";
import { COMMON, PROFILES, titleOf } from "../agents/profiles.js";
import type { Agent } from "../event/agent.js";
import type { Source } from "./hook.js";

/** Barbless's own files follow the common agent's rules, but for these. */
const OWN_RULES: ConfigRules = {
  ...PROFILES[COMMON].config,
  takesComments: true,
  handlerTypes: ["wasm", "command", "http", "prompt", "agent"],
  switchIn: disableAllHooks,
};

export function rulesOf(source: Source): ConfigRules {
  return source === "barbless" ? OWN_RULES : PROFILES[source].config;
}

export function dialectOf(source: Source): Agent {
  return source === "barbless" ? COMMON : source;
}

export function titleOfSource(source: Source): string {
  return source === "barbless" ? "Barbless" : titleOf(source);
}
