import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { sha256 } from "../../system/digest.js";
import { messageOf } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { replaceFile } from "../../system/replace-file.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { findOutside, searchPath } from "../capabilities/programs.js";
import type { Unavailable } from "./index.js";
import { type Sockets, systemCallFilter } from "./seccomp.js";
import { systemMounts } from "./system-mounts.js";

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
const OR_TRUST = "or run `barbless trust` to let the hook run without a jail.";

const working = new Map<string, Promise<void>>();

/** Finds bubblewrap, and proves once in each process that this system lets it make the whole jail. */
export async function findJail(
  env: Environment,
  project: string,
  folders: UserFolders,
): Promise<Bubblewrap | Unavailable> {
  const filter = process.platform === "linux" ? systemCallFilter(process.arch, "none") : undefined;
  if (!filter) return { unavailable: `The jail needs Linux on x86-64 or arm64. Use such a system, ${OR_TRUST}` };
  const find = (name: string, path: string[]): string | undefined => {
    const found = findOutside(project, path, name);
    return found && realpathSync.native(found);
  };
  const bwrap = find("bwrap", searchPath(env));
  if (!bwrap)
    return { unavailable: `The jail needs bubblewrap (bwrap), which is not on PATH. Install it, ${OR_TRUST}` };
  const prlimit = find("prlimit", ["/usr/bin", "/bin", "/run/current-system/sw/bin"]);
  if (!prlimit) return { unavailable: `The jail needs prlimit. Install util-linux, ${OR_TRUST}` };

  try {
    const kept = (sockets: Sockets): string => keep(folders, systemCallFilter(process.arch, sockets) as Buffer);
    const filters = { none: kept("none"), listen: kept("listen"), all: kept("all") };
    const jail = { path: bwrap, filters, prlimit, emptyFile: keep(folders, Buffer.alloc(0)) };
    if (!working.has(bwrap)) working.set(bwrap, probe(jail, folders));
    await working.get(bwrap);
    return jail;
  } catch (error) {
    working.delete(bwrap);
    const cause = plainLine((error as { stderr?: string }).stderr || messageOf(error), 200);
    return {
      unavailable: `The jail doesn't work here (${cause}). It needs bubblewrap 0.8 or later and user namespaces. Provide those, ${OR_TRUST}`,
    };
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

function keep(folders: UserFolders, content: Buffer): string {
  const file = join(folders.data, "jail", sha256(content).slice(0, 32));
  if (!existsSync(file)) replaceFile(file, content, { private: true, durable: true });
  return file;
}
