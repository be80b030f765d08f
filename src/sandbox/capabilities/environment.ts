import { realPath } from "../../system/project.js";
import type { Environment } from "../../system/user-folders.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { CapabilityScope } from "./scope.js";

/** All the variables that a guest has. Of two with one name, the later one here wins. */
export function environment(scope: CapabilityScope): [string, string][] {
  const { policy, env, ownEnv = {}, classicEnv, guest, folders } = scope;
  // A guard must know the home folder when it sees it in a path. It gets the name, and nothing that is in it.
  const userHome = { BARBLESS_USER_HOME: folders.home, BARBLESS_USER_HOME_REAL: realPath(folders.home) };
  const variables = new Map([
    ["HOME", GUEST_HOME],
    ["TMPDIR", GUEST_TMP],
    ...Object.entries(guest.artifact.kind === "typed" ? userHome : {}),
    ...pickVariables(policy.grants.env, env),
    ...Object.entries(ownEnv),
    ...Object.entries(classicEnv()),
  ]);
  return [...variables];
}

/** Those of `names` that the caller has, and the guest was not given. For the user's ears, never the guest's. */
export function withheldVariables({ policy, env }: CapabilityScope, names: string[]): string[] {
  return names.filter((name) => typeof env[name] === "string" && !policy.grants.env.includes(name));
}

/** Those of `names` that are set. */
export function pickVariables(names: readonly string[], env: Environment): [string, string][] {
  return names.flatMap((name): [string, string][] => {
    const value = env[name];
    return typeof value === "string" ? [[name, value]] : [];
  });
}
