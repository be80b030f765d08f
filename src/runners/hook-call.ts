import { STEERING_VARIABLES, TOLD_VARIABLES } from "../agents/hook-variables.js";
import type { CommandHandler, WasmHandler } from "../config/hook.js";
import type { HookCall } from "../sandbox/hook-call.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { Call } from "./runner.js";

const agentVariables: HookCall["agentVariables"] = { harmless: TOLD_VARIABLES, barred: STEERING_VARIABLES };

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
