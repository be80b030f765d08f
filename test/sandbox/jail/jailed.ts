import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, type TestContext } from "vitest";
import { eventually } from "../../support/processes.js";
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
  const outcome = await (await world.engine()).dispatch(event);
  // A hidden file reads as nothing, or as one blank line.
  return { ...outcome, reason: outcome.reason?.replace(/\n{2,}/g, "\n") };
}

/** The world's variables, with a bubblewrap that knows no overlays, as before 0.11. */
export function withoutOverlays(context: TestContext, world: StrangeProject) {
  const refuse = 'case "$*" in *--overlay-src*) echo "bwrap: Unknown option" >&2; exit 1 ;; esac';
  world.inHome("bin/bwrap", `#!/bin/sh\n${refuse}\nexec ${needProgram(context, "bwrap")} "$@"`);
  return { ...world.env, PATH: `${world.home}/bin:${world.env.PATH}` };
}

/** Older releases are supported too, so a test that needs a newer one doesn't count as skipped. */
export const hasOverlays = spawnSync("bwrap", ["--help"], { encoding: "utf8" }).stdout?.includes("--overlay-src");

/** A project whose jail has overlays, or one that must do without. */
export function jailWith(context: TestContext, overlays: boolean) {
  const world = jailProject(context);
  if (!overlays) Object.assign(world.env, withoutOverlays(context, world));
  return world;
}

/** A script's line that waits for `go`. It lists the folder, as an overlay remembers that a name was missing. */
export const PAUSE = "sh -c 'until ls signals | grep -q go; do sleep 0.02; done' paused-in-$(basename $(dirname $PWD))";

/** Acts once so many hooks are at their PAUSE, and lets them go on. The project needs a folder `signals`. */
export async function whilePaused(world: StrangeProject, act: () => unknown, count = 1) {
  const paused = () =>
    execFileSync("ps", ["-eo", "pid,ppid,args"], { encoding: "utf8" })
      .split("\n")
      .flatMap((line) => (line.endsWith(`paused-in-${basename(world.root)}`) ? [line.trim().split(/ +/)] : []));
  // For a moment, a shell's child looks like the shell.
  const shells = (all = paused()) => all.filter(([, parent]) => !all.some(([pid]) => pid === parent));
  await eventually(() => expect(shells().length).toBeGreaterThanOrEqual(count))
    .then(act)
    .finally(() => world.inProject("signals/go", ""));
}

/** The files of that name in the project's layers. */
export function inLayers({ home }: StrangeProject, name: string) {
  return readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((each) => each.includes("/shelves/") && each.endsWith(`/${name}`))
    .map((each) => join(home, each));
}

export const python = (code: string) => `/usr/bin/python3 - <<'END'\n${code}\nEND`;

/** One approved hook that runs whatever script the event carries, and denies with what that printed. */
export async function scripted(context: TestContext, overlays: boolean, handler = {}) {
  const world = jailWith(context, overlays);
  world.inProject("signals/none", "");
  const hook = `eval "$(sed 's/.*"command":"\\([^"]*\\)".*/\\1/' | base64 -d)" >&2; echo done >&2; exit 2`;
  world.hooks([command(hook, handler)]);
  await world.trust(true);
  const engine = await world.engine();
  const run = (script: string, fields = {}) =>
    engine.dispatch({ ...world.shell(Buffer.from(script).toString("base64")), ...fields });
  const sh = (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd: world.project, env: world.env, encoding: "utf8" });
  const said = async (script: string, fields = {}) => (await run(script, fields)).reason.replace(/\n?done$/, "");
  const repository = () => {
    needProgram(context, "git");
    world.inHome(".gitconfig", "[user]\nname = A\nemail = a@example.com\n");
    sh("git init -qb main; echo one > a.txt; git add a.txt; git commit -qm first");
  };
  return { ...world, run, said, sh, repository };
}
