import { isInside } from "../../patterns/paths.js";
import { AGENTS, type Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { attempt } from "../system/errors.js";
import { realPath } from "../system/project.js";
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

/** The folder that the caller was started in, if its variable names only the repository around that. */
export function startBelowRoot(event: Uint8Array, env: Environment, caller?: Agent): string | undefined {
  for (const agent of caller ? [caller] : AGENTS) {
    const { namesRoot, projectVariable = "" } = PROFILES[agent].config;
    const root = namesRoot && env[projectVariable];
    const cwd: unknown = root && attempt(() => JSON.parse(new TextDecoder().decode(event)).cwd);
    if (root && typeof cwd === "string" && isInside(realPath(root), realPath(cwd))) return cwd;
  }
  return undefined;
}
