// What a process hands down to all that it runs. A server takes only callers whose surroundings are its own.

import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync, statSync } from "node:fs";
import { getPriority } from "node:os";
import { isAbsolute } from "node:path";
import { sha256 } from "../system/digest.js";
import { attempt, InputError } from "../system/errors.js";
import { hasOpen, processIds } from "../system/open-files.js";
import { type Environment, userFolders } from "../system/user-folders.js";
import type { Request } from "./request.js";

export const HAS_PROC: boolean = process.platform === "linux";

const INHERITED_STATUS = /^(Umask|[UG]id|Groups|Cap(Inh|Bnd|Amb)|NoNewPrivs|Seccomp\w*|Cpus_allowed):.*/gm;
const NAMESPACES = ["cgroup", "ipc", "mnt", "net", "pid", "time", "user", "uts"];
/** Without /proc, a caller tells these itself. The bash client has the same line. */
export const TELL_LIMITS = "umask; ulimit -d -f -s -t -u -v";

/** A name that is the same for two processes only if their hooks would get the same. */
export function ownSurroundings(env: Environment): string {
  if (!HAS_PROC) {
    const limits = execFileSync("/bin/bash", ["-pc", TELL_LIMITS], { env: {}, encoding: "utf8" });
    return nameOf([getPriority(), limits], env);
  }
  if (attempt(() => readlinkSync("/proc/self")) !== String(process.pid)) {
    throw new InputError("A server needs a /proc that shows its own processes, to tell its callers apart. Mount one.");
  }
  return nameOf(inherited(process.pid), env);
}

/** The same for the caller that listens on `replyPipe`. Nothing, if it is out of this process's sight. */
export function callersSurroundings({ pid, limits, env }: Request, replyPipe: string): string | undefined {
  return attempt(() => {
    if (!HAS_PROC) return pid === undefined ? undefined : nameOf([getPriority(pid), limits], env);
    const caller = pid === undefined ? findListener(replyPipe) : holds(pid, replyPipe) && pid;
    return caller ? nameOf(inherited(caller), env) : undefined;
  });
}

function nameOf(facts: unknown[], env: Environment): string {
  // Node takes these from its own environment, whatever a hook's is.
  const { NODE_EXTRA_CA_CERTS: certificates = "" } = env;
  const variables = [userFolders(env).home, env.TZ, isAbsolute(certificates) && certificates];
  return sha256(JSON.stringify([facts, variables])).slice(0, 24);
}

function inherited(pid: number): unknown[] {
  const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, "utf8");
  // From the third field on: the second is the program's name, which may hold anything.
  const stat = read("stat").split(") ").at(-1)?.split(" ") ?? [];
  const [niceness, schedulingPolicy] = [stat[16], stat[38]];
  const root = statSync(`/proc/${pid}/root`);
  return [
    read("status").match(INHERITED_STATUS),
    // Node raises its soft limit on open files to the hard one.
    read("limits").replace(/^Max open files +\w+ +/m, ""),
    [niceness, schedulingPolicy, root.dev, root.ino],
    ["cgroup", "attr/current", "oom_score_adj"].map((name) => attempt(() => read(name))),
    NAMESPACES.map((name) => attempt(() => readlinkSync(`/proc/${pid}/ns/${name}`))),
  ];
}

let lastListener = 0;

/** For a caller that doesn't say who it is. Searching is slow, but such a caller tends to come again. */
function findListener(pipe: string): number {
  if (holds(lastListener, pipe)) return lastListener;
  lastListener = processIds().findLast((pid) => holds(pid, pipe)) ?? 0;
  return lastListener;
}

function holds(pid: number, pipe: string): boolean {
  return pid !== process.pid && hasOpen(pid, pipe);
}
