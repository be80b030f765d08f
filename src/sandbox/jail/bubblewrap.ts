import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { safeName } from "../../system/digest.js";
import { attempt, causeOf, messageOf } from "../../system/errors.js";
import { replaceFile } from "../../system/replace-file.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { findOutside, searchPath } from "../capabilities/programs.js";
import { faultOf, type JailFault, knowsOverlays } from "./diagnosis.js";
import type { Unavailable } from "./index.js";
import { type Sockets, systemCallFilter } from "./seccomp.js";
import { STAGES } from "./stage.js";
import { systemMounts, TOOLS_PATH } from "./system-mounts.js";

export interface Bubblewrap {
  path: string;
  /** The files with its seccomp filters. */
  filters: Record<Sockets, string>;
  prlimit: string;
  /** What stands in the place of a hidden file. */
  emptyFile: string;
}

const ISOLATION = [
  ...["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--new-session", "--hostname", "jail", "--seccomp", "9"],
  ...["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"],
];
/** bubblewrap takes its filter from a descriptor only, so a shell opens one and makes way for it. */
const OPEN_FILTER = 'exec "$@" 9<"$0"';
const PROBE_TIMEOUT_MS = 20_000;
const OR_TRUST = "Or run `barbless trust` to let the hook run without a jail.";

const working = new Map<string, Promise<void>>();
const FILTERS = (["none", "listen", "all"] as const).flatMap((each) => systemCallFilter(process.arch, each) ?? []);

/** How the jail works on this system. With no `fault` and no overlays, most of a project is read-only to a hook. */
export interface JailDiagnosis {
  fault?: JailFault;
  hasOverlays: boolean;
}

/** Tries an empty jail. `project` is a folder whose own programs must not be taken for bubblewrap. */
export async function diagnoseJail(env: Environment, project: string, folders: UserFolders): Promise<JailDiagnosis> {
  const found = await locate(env, project, folders);
  return "cure" in found ? { fault: found, hasOverlays: false } : { hasOverlays: await knowsOverlays(found.path) };
}

export async function findJail(
  env: Environment,
  project: string,
  folders: UserFolders,
): Promise<Bubblewrap | Unavailable> {
  const found = await locate(env, project, folders);
  return "cure" in found ? { unavailable: `${found.problem} ${found.cure} ${OR_TRUST}` } : found;
}

/** Finds bubblewrap, and proves once in each process that this system lets it make the whole jail. */
async function locate(env: Environment, project: string, folders: UserFolders): Promise<Bubblewrap | JailFault> {
  if (process.platform !== "linux" || FILTERS.length === 0) {
    return { problem: "The jail needs Linux on x86-64 or arm64.", cure: "Use such a system." };
  }
  const find = (name: string, path: string[]): string | undefined => {
    const found = findOutside(project, path, name);
    return found && realpathSync.native(found);
  };
  const path = find("bwrap", searchPath(env));
  if (!path) return { problem: "The jail needs bubblewrap (bwrap), which is not on PATH.", cure: "Install it." };
  const prlimit = find("prlimit", TOOLS_PATH.split(":"));
  if (!prlimit) return { problem: "The jail needs prlimit.", cure: "Install util-linux." };
  if (!attempt(() => accessSync(STAGES, constants.W_OK) ?? true)) {
    return { problem: `The jail needs to write in ${STAGES}.`, cure: "Mount a tmpfs there." };
  }

  try {
    const [none, listen, all] = FILTERS.map((filter) => keep(folders, filter)) as [string, string, string];
    const bubblewrap = { path, filters: { none, listen, all }, prlimit, emptyFile: keep(folders, Buffer.alloc(0)) };
    if (!working.has(path)) working.set(path, probe(bubblewrap, folders));
    await working.get(path);
    return bubblewrap;
  } catch (error) {
    working.delete(path);
    const { stderr } = error as { stderr?: string };
    if (stderr !== undefined) return faultOf(stderr || messageOf(error), path);
    return { problem: `The jail can't keep its files (${causeOf(error)}).`, cure: `Check ${folders.data}.` };
  }
}

/** The arguments of `/bin/sh` for an empty jail. They end among bubblewrap's options. */
export function bubblewrapArgs({ path, filters }: Bubblewrap, sockets: Sockets): string[] {
  return ["-c", OPEN_FILTER, filters[sockets], path, ...ISOLATION];
}

async function probe(bubblewrap: Bubblewrap, folders: UserFolders): Promise<void> {
  const trial = [
    ...bubblewrapArgs(bubblewrap, "none"),
    ...systemMounts(folders),
    "--",
    bubblewrap.prlimit,
    "--version",
  ];
  await promisify(execFile)("/bin/sh", trial, { env: {}, cwd: "/", timeout: PROBE_TIMEOUT_MS });
}

/** A file with this content. */
export function keep(folders: UserFolders, content: Buffer): string {
  const file = join(folders.data, "jail", safeName(content));
  if (!existsSync(file)) replaceFile(file, content, { private: true, durable: true });
  return file;
}
