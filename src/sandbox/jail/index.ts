import { realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Grants } from "../../event/grants.js";
import type { Jail } from "../../event/policy.js";
import { messageOf } from "../../system/errors.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { HookCall } from "../hook-call.js";
import { findJail } from "./bubblewrap.js";
import { jailEnvironment } from "./environment.js";
import { takeInOldHome } from "./old-home.js";
import { launcherVariables, PACKAGES, packagesOf, readFetched } from "./packages/store.js";
import type { Start } from "./process.js";
import { editedFiles } from "./real-changes.js";
import type { Area, Mount } from "./stage.js";
import { homeIn, systemMounts } from "./system-mounts.js";
import { toolchainsOf } from "./toolchains.js";

/** A process to start. */
export interface Launch {
  program: string;
  args: readonly string[];
  env: Environment;
  cwd: string;
  /** For a jailed process, which only `runLaunch` can start. */
  jailed?: Jailed;
}

/** What holds for all of one hook's runs on one event. It is plain data, so that another process can take it over. */
export interface Jailed {
  start: Start;
  /** The working trees that are shown, and those and the ones inside them. Paths are real, and an outer one is first. */
  trees: string[];
  roots: string[];
  /** All but the workspace's. */
  areas: Area[];
  mounts: Mount[];
  /** Whether it seems to need a socket of its own. */
  listens: boolean;
  /** The files that the agent just edited. */
  edited: string[];
  /** Globs of further files that it may really change. Absent if no grant can allow that. */
  writes?: string[];
  grants: Grants;
  folders: UserFolders;
  ownFolder: string;
  layerFolder: string;
  lockFolder: string;
}

/** Why there is no jail, and the cure. The program must not be run without it. */
export interface Unavailable {
  unavailable: string;
}

const LAUNCHERS = ["uv", "uvx", "npx", "npm"];
const LISTENERS = ["tsx", "createServer", "net.createServer", "AF_UNIX", "socket.AF_UNIX", "multiprocessing"];

/** Wraps a launch in the jail. */
export async function jail(launch: Launch, caps: Jail, call: HookCall): Promise<Launch | Unavailable> {
  const { project, folders, ownFolder, policy, command } = call;
  if (!project) return { unavailable: "The jail needs a project. Start the agent in one." };
  const bubblewrap = await findJail(call.env, project, folders);
  if ("unavailable" in bubblewrap) return bubblewrap;

  try {
    const home = homeIn(folders);
    const layerFolder = command?.layerFolder ?? join(ownFolder, "jail-layer");
    await takeInOldHome(join(ownFolder, "jail-home"), layerFolder);
    const { inherited, assignments } = jailEnvironment(launch.env, call, home);
    const roots = [project];
    const words = command?.needs.words ?? new Set([basename(launch.program)]);
    const tools = toolchainsOf(call.env, roots, folders, words, bubblewrap.emptyFile);
    const packages = packagesOf(project, folders);
    const fetched = LAUNCHERS.some((name) => words.has(name)) ? readFetched(packages.record) : undefined;
    const jailed: Jailed = {
      start: {
        bubblewrap,
        caps,
        systemArgs: [...systemMounts(folders), "--symlink", "/tmp", GUEST_TMP],
        cwd: workingFolder(launch.cwd, project),
        assignments: [...tools.assignments, ...assignments, ...launcherVariables(fetched?.indexes, true)],
        command: [launch.program, ...launch.args],
      },
      trees: roots,
      roots,
      areas: [
        { kind: "tmp", path: "/tmp", shelf: "tmp" },
        { kind: "home", path: home, shelf: "home" },
        ...(fetched ? [{ kind: "packages" as const, path: PACKAGES, base: packages.caches }] : []),
      ],
      mounts: [...tools.mounts, ...transcriptMount(call)],
      listens: LISTENERS.some((name) => words.has(name)),
      edited: editedFiles(call.event, roots),
      writes: command && (policy.accepted?.includes("write") ? policy.grants.write : []),
      grants: policy.grants,
      folders,
      ownFolder,
      layerFolder,
      lockFolder: join(folders.state, "jail-turns"),
    };
    if (home !== GUEST_HOME) jailed.start.systemArgs.push("--symlink", home, GUEST_HOME);
    return { program: "/bin/false", args: [], env: inherited, cwd: "/", jailed };
  } catch (error) {
    return { unavailable: `Its jail can't be set up: ${messageOf(error)}` };
  }
}

function transcriptMount({ policy, event }: HookCall): Mount[] {
  const path = event.session.transcriptPath;
  const isFile =
    policy.grants.transcript && path?.startsWith("/") && statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile && path ? [{ how: ["--ro-bind", path], path, isFile }] : [];
}

function workingFolder(cwd: string, project: string): string {
  const real = statSync(cwd, { throwIfNoEntry: false }) && realpathSync.native(cwd);
  return real && isInside(project, real) ? real : project;
}
