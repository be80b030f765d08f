import type { CommandHandler, WasmHandler } from "../config/hook.js";
import type { HookCall } from "../sandbox/hook-call.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { Call } from "./runner.js";

// SEAM: this is { harmless: TOLD_VARIABLES, barred: STEERING_VARIABLES }, of agents/hook-variables.ts.
const agentVariables: HookCall["agentVariables"] = {
  harmless: new Set([
    ...["CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT"],
    ...["GROK_HOOK_EVENT", "GROK_HOOK_NAME", "GROK_SESSION_ID", "GROK_WORKSPACE_ROOT", "GROK_PLUGIN_ROOT"],
    ...["GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_SESSION_ID"],
  ]),
  barred: new Set(["CLAUDE_ENV_FILE"]),
};

export function hookCallOf(hook: AdmittedHook<WasmHandler | CommandHandler>, call: Call, ownFolder: string): HookCall {
  const { project, folders } = call.surroundings;
  return {
    policy: hook.policy,
    event: call.received.event,
    env: call.env,
    ownEnv: hook.handler.env,
    agentVariables,
    project,
    folders,
    ownFolder,
  };
}
