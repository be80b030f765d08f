import type { Grants } from "../event/grants.js";
import { GUEST_HOME } from "../sandbox/guest-call.js";
import type { Environment } from "../system/user-folders.js";

/** What programs need to work, and what agents tell their hooks. None of it is a secret. */
const HARMLESS =
  /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|BARBLESS_[A-Z_]*DEPTH|(CLAUDE|GEMINI)_PROJECT_DIR|(CLAUDE_|GROK_)?PLUGIN_ROOT|GROK_(HOOK_EVENT|HOOK_NAME|SESSION_ID|WORKSPACE_ROOT)|GEMINI_(CWD|SESSION_ID))$/;

/**
 * Splits the variables that a hook would get into those that bubblewrap inherits, and options that set the rest.
 * Only the user's own values may be inherited, since one such as `LD_PRELOAD` would act on bubblewrap itself. They are
 * not passed as options, which other users can read.
 */
export function jailEnvironment(
  wanted: Environment,
  users: Environment,
  grants: Grants,
): { inherited: Record<string, string>; options: string[] } {
  const inherited: Record<string, string> = {};
  const options: string[] = [];
  for (const [name, value] of Object.entries(wanted)) {
    if (value === undefined || name === "CLAUDE_ENV_FILE") continue;
    if (value !== users[name]) options.push("--setenv", name, value);
    else if (HARMLESS.test(name) || grants.env.includes(name)) inherited[name] = value;
  }
  options.push("--setenv", "HOME", GUEST_HOME, "--setenv", "TMPDIR", "/tmp");
  return { inherited, options };
}
