import { basename, join } from "node:path";
import { snakeCase } from "../../agents/grok/events.js";
import type { Hook } from "../../config/hook.js";
import { sha256 } from "../../system/digest.js";
import { agentProjectFolder } from "../../system/project.js";
import type { Environment } from "../../system/user-folders.js";
import type { Call } from "../runner.js";

/** What a hook's own agent tells it through the environment. None of it is a secret. */
export function agentVariables(hook: Hook, call: Call, cwd: string = call.cwd): Record<string, string> {
  const { name, event } = call.received;
  const project = projectFolder(call);
  // No process can be given a null character, and the event must not be able to keep a guard from starting.
  const session = event.session.id.slice(0, 1000).replaceAll("\0", "");
  const shared = { CLAUDE_PROJECT_DIR: project, ...pluginVariables(hook, "ROOT", hook.origin.pluginRoot) };
  switch (hook.dialect) {
    case "claude":
      return { ...shared, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session };
    case "grok":
      return {
        ...shared,
        GROK_HOOK_EVENT: snakeCase(name),
        GROK_HOOK_NAME: hook.grokName ?? hook.name,
        GROK_SESSION_ID: session,
        GROK_WORKSPACE_ROOT: project,
      };
    case "gemini":
      return { ...shared, GEMINI_PROJECT_DIR: project, GEMINI_CWD: cwd, GEMINI_SESSION_ID: session };
    case "codex":
      return shared;
  }
}

export function projectFolder({ surroundings, env, cwd }: Call): string {
  return surroundings.project ?? agentProjectFolder(env) ?? cwd;
}

/** Names a folder where a plugin may keep its data. */
export function pluginDataVariables(hook: Hook, { surroundings }: Call): Record<string, string> {
  const root = hook.origin.pluginRoot;
  const folder = root && join(surroundings.folders.data, "plugins", `${basename(root)}-${sha256(root).slice(0, 12)}`);
  return pluginVariables(hook, "DATA", folder);
}

const PLUGIN_PREFIXES = {
  claude: ["CLAUDE_"],
  grok: ["CLAUDE_", "GROK_"],
  codex: ["CLAUDE_", ""],
  gemini: ["CLAUDE_"],
};

function pluginVariables({ dialect }: Hook, what: "ROOT" | "DATA", value?: string): Record<string, string> {
  return value ? Object.fromEntries(PLUGIN_PREFIXES[dialect].map((prefix) => [`${prefix}PLUGIN_${what}`, value])) : {};
}

/** How many hooks stand between the user's agent and a process. */
export const DEPTH_VARIABLE: string = "BARBLESS_HOOK_DEPTH";
export const MAX_DEPTH: number = 3;

export function depthOf(env: Environment): number {
  return Math.max(0, Number.parseInt(env[DEPTH_VARIABLE] ?? "", 10) || 0);
}
