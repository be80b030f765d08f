import type { Grants } from "../../event/grants.js";
import type { Environment } from "../../system/user-folders.js";
import type { HookCall } from "../hook-call.js";

/** What programs need to work. None of it is a secret. */
const HARMLESS = /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|USER|LOGNAME|SHELL)$/;

/** `told` are the variables that agents give their hooks. */
export function isInherited(name: string, told: ReadonlySet<string>, grants: Grants): boolean {
  return HARMLESS.test(name) || told.has(name) || grants.env.includes(name);
}

/**
 * Splits the variables that a hook would get into those that bubblewrap inherits, and the rest as `NAME=value`.
 * Only the user's own values may be inherited, since one such as `LD_PRELOAD` would act on bubblewrap itself. They are
 * not passed as arguments, which other users can read.
 */
export function jailEnvironment(
  wanted: Environment,
  { env: users, ownEnv, agentVariables, policy }: HookCall,
  home: string,
): { inherited: Record<string, string>; assignments: string[] } {
  const inherited: Record<string, string> = {};
  const assignments: string[] = [];
  for (const [name, value] of Object.entries(wanted)) {
    if (value === undefined || agentVariables.barred.has(name)) continue;
    if (value !== users[name] || value === ownEnv?.[name]) assignments.push(`${name}=${value}`);
    else if (isInherited(name, agentVariables.harmless, policy.grants)) inherited[name] = value;
  }
  // Some folders of the workspace are mounts, at which git would stop looking for its repository.
  assignments.push(`HOME=${home}`, "TMPDIR=/tmp", "GIT_DISCOVERY_ACROSS_FILESYSTEM=1");
  return { inherited, assignments };
}
