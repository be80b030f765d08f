import { agentProjectFolder, PROFILES } from "../../agents/profiles.js";
import type { Folder } from "../../agents/running-rules.js";
import type { Hook } from "../../config/hook.js";
import type { Call } from "../runner.js";

/** What a hook's own agent tells it through the environment. None of it is a secret. */
export function agentVariables(
  hook: Hook,
  call: Call,
  given: Partial<Record<Folder, string>> = {},
): Record<string, string> {
  const folders = { project: projectFolder(hook, call), cwd: call.cwd, pluginRoot: hook.origin.pluginRoot, ...given };
  const run = {
    eventName: call.received.name,
    hookName: hook.nativeName ?? hook.name,
    // No process can be given a null character, and the event must not be able to keep a guard from starting.
    sessionId: call.received.event.session.id.slice(0, 1000).replaceAll("\0", ""),
  };
  const variables: Record<string, string> = {};
  for (const [name, meaning] of Object.entries(PROFILES[hook.dialect].running.variables)) {
    const value = typeof meaning === "string" ? folders[meaning] : meaning(run);
    if (value !== undefined) variables[name] = value;
  }
  return variables;
}

export function projectFolder({ origin }: Hook, { surroundings, env, cwd }: Call): string {
  return origin.level ?? surroundings.project ?? agentProjectFolder(env) ?? cwd;
}
