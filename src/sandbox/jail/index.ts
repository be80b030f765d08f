import { mkdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Jail } from "../../event/policy.js";
import { messageOf } from "../../system/errors.js";
import type { Environment } from "../../system/user-folders.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { HookCall } from "../hook-call.js";
import { findJail } from "./bubblewrap.js";
import { jailEnvironment } from "./environment.js";
import { systemMounts, toolMounts } from "./system-mounts.js";
import { planWorkspace, type Workspace } from "./workspace-mounts.js";

/** A process to start. */
export interface Launch {
  program: string;
  args: readonly string[];
  env: Environment;
  cwd: string;
  /** For a jailed process, which only `runJailed` can start: `args` alone give it no workspace. */
  jailed?: Jailed;
}

export interface Jailed extends Workspace {
  /** Where in `args` the workspace's mounts go, and where the program's own words start. */
  optionsAt: number;
  programAt: number;
  lockFolder: string;
  /** Remembers whether the hook has ever changed a file. */
  writesFile: string;
}

/** Why there is no jail, and the cure. The program must not be run without it. */
export interface Unavailable {
  unavailable: string;
}

/** Wraps a launch in the jail. */
export async function jail(launch: Launch, caps: Jail, call: HookCall): Promise<Launch | Unavailable> {
  const { project, folders, ownFolder } = call;
  if (!project) return { unavailable: "The jail needs a project. Start the agent in one." };
  const found = await findJail(call.env, project, folders);
  if ("unavailable" in found) return found;

  try {
    // Not the home that a Wasm guest has: a process can make links, which the host must never meet there.
    const home = join(ownFolder, "jail-home");
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const workspace = await planWorkspace(project, call, found.emptyFile);
    const { inherited, assignments } = jailEnvironment(launch.env, call);
    const limits = [`--data=${caps.memoryBytes}`, `--fsize=${caps.fileBytes}`, `--nproc=${caps.processes}`, "--core=0"];
    const limited = [found.prlimit, ...limits, "--"];
    const mounts = [
      ...found.args,
      ...["--size", `${caps.tmpBytes}`, "--tmpfs", "/tmp", "--symlink", "/tmp", GUEST_TMP],
      ...["--size", `${caps.tmpBytes}`, "--tmpfs", "/dev/shm", "--remount-ro", "/dev"],
      ...["--bind", home, GUEST_HOME],
      ...systemMounts(folders),
      ...toolMounts(call.env, project, folders),
    ];
    const start = [
      ...mounts,
      ...transcriptMount(call),
      ...["--remount-ro", "/", "--chdir", workingFolder(launch.cwd, project), "--"],
      // A variable can preload code, so the limits come first. They come again as env would misread a program with "=".
      ...[...limited, "/usr/bin/env", "--", ...assignments],
      ...limited,
    ];
    const jailed: Jailed = {
      ...workspace,
      optionsAt: mounts.length,
      programAt: start.length,
      lockFolder: join(folders.state, "jail-turns"),
      writesFile: join(ownFolder, "jail-habit"),
    };
    const args = [...start, launch.program, ...launch.args];
    return { program: found.program, args, env: inherited, cwd: "/", jailed };
  } catch (error) {
    return { unavailable: `Its jail can't be set up: ${messageOf(error)}` };
  }
}

function transcriptMount({ policy, event }: HookCall): string[] {
  const path = event.session.transcriptPath;
  const isFile =
    policy.grants.transcript && path?.startsWith("/") && statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile && path ? ["--ro-bind", path, path] : [];
}

function workingFolder(cwd: string, project: string): string {
  const real = statSync(cwd, { throwIfNoEntry: false }) && realpathSync.native(cwd);
  return real && isInside(project, real) ? real : project;
}
