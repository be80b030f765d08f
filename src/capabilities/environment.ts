import { agentVariables } from "../runners/command/variables.js";
import { GUEST_HOME, GUEST_TMP } from "../sandbox/guest-call.js";
import type { Environment } from "../system/user-folders.js";
import type { CapabilityScope } from "./scope.js";

/** All the variables that a guest has. Of two with one name, the later one here wins. */
export function environment({ hook, call, classic }: CapabilityScope): [string, string][] {
  const variables = new Map([
    ["HOME", GUEST_HOME],
    ["TMPDIR", GUEST_TMP],
    ...pickVariables(hook.grants.env, call.env),
    ...Object.entries(hook.handler.env ?? {}),
    ...Object.entries(classic ? agentVariables(hook, call) : {}),
  ]);
  return [...variables];
}

/** Those of `names` that are set. */
export function pickVariables(names: readonly string[], env: Environment): [string, string][] {
  return names.flatMap((name): [string, string][] => {
    const value = env[name];
    return typeof value === "string" ? [[name, value]] : [];
  });
}
