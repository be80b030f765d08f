import { spawnSync } from "node:child_process";
import type { TestContext } from "vitest";
import { needProgram } from "../../support/programs.js";
import { command, type StrangeProject, strangeProject } from "../../trust/projects.js";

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

/** The world's variables, with a bubblewrap that knows no overlays, as before 0.11. */
export function withoutOverlays(context: TestContext, world: StrangeProject) {
  const refuse = 'case "$*" in *--tmp-overlay*) echo "bwrap: Unknown option" >&2; exit 1 ;; esac';
  world.inHome("bin/bwrap", `#!/bin/sh\n${refuse}\nexec ${needProgram(context, "bwrap")} "$@"`);
  return { ...world.env, PATH: `${world.home}/bin:${world.env.PATH}` };
}

/** Older releases are supported too, so a test that needs a newer one doesn't count as skipped. */
export const hasOverlays = spawnSync("bwrap", ["--help"], { encoding: "utf8" }).stdout?.includes("--tmp-overlay");

export const python = (code: string) => `/usr/bin/python3 - <<'END'\n${code}\nEND`;
