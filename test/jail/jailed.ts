import type { TestContext } from "vitest";
import { needProgram } from "../support/programs.js";
import { command, type StrangeProject, strangeProject } from "../trust/projects.js";

export function jailProject(context: TestContext, env = {}) {
  needProgram(context, "bwrap");
  return strangeProject(env);
}

/** Approves a script for the jail and runs it. It denies in the end, so that all it printed is the reason. */
export async function runJailed(
  world: StrangeProject,
  script: string,
  { event = world.shell("ls"), handler = {} } = {},
) {
  world.inProject("hook.sh", `exec >&2\n${script}\necho done\nexit 2`);
  world.hooks([command('sh "$CLAUDE_PROJECT_DIR/hook.sh"', handler)], event.hook_event_name);
  await world.trust(true);
  return (await world.engine()).dispatch(event);
}

export const python = (code: string) => `/usr/bin/python3 - <<'END'\n${code}\nEND`;
