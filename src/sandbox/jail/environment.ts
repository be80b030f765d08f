import type { Environment } from "../../system/user-folders.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { GUEST_HOME } from "../guest-call.js";

/** What programs need to work, and what agents tell their hooks. None of it is a secret. */
const HARMLESS =
  /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|CLAUDECODE|CLAUDE_CODE_SESSION_ID|(CLAUDE|GEMINI)_PROJECT_DIR|(CLAUDE_|GROK_)?PLUGIN_ROOT|GROK_(HOOK_EVENT|HOOK_NAME|SESSION_ID|WORKSPACE_ROOT)|GEMINI_(CWD|SESSION_ID))$/;

/**
 * Splits the variables that a hook would get into those that bubblewrap inherits, and the rest as `NAME=value`.
 * Only the user's own values may be inherited, since one such as `LD_PRELOAD` would act on bubblewrap itself. They are
 * not passed as arguments, which other users can read.
 */
export function jailEnvironment(
  wanted: Environment,
  users: Environment,
  { policy: { grants }, handler }: AdmittedHook,
): { inherited: Record<string, string>; assignments: string[] } {
  const inherited: Record<string, string> = {};
  const assignments: string[] = [];
  const own = "env" in handler ? handler.env : undefined;
  for (const [name, value] of Object.entries(wanted)) {
    if (value === undefined || name === "CLAUDE_ENV_FILE") continue;
    if (value !== users[name] || value === own?.[name]) assignments.push(`${name}=${value}`);
    else if (HARMLESS.test(name) || grants.env.includes(name)) inherited[name] = value;
  }
  // Some folders of the workspace are mounts, at which git would stop looking for its repository.
  assignments.push(`HOME=${GUEST_HOME}`, "TMPDIR=/tmp", "GIT_DISCOVERY_ACROSS_FILESYSTEM=1");
  return { inherited, assignments };
}
