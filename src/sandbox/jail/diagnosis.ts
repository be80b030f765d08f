import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { attempt } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";

/** What keeps the jail from working, and what to do about it. Each is one or more sentences. */
export interface JailFault {
  problem: string;
  cure: string;
}

const DENIED = /setting up uid map: Permission denied|loopback: Failed RTM_NEW\w+: Operation not permitted/;
const SYSTEMS_OWN = "/usr/bin/bwrap";
const PROFILE = "bwrap-userns-restrict";

/** Reads what bubblewrap, at `path`, said when it could not make an empty jail. */
export function faultOf(said: string, path: string): JailFault {
  const problem = `The jail doesn't work here (${plainLine(said, 200)}).`;
  const setting = (name: string): string | undefined => attempt(() => readFileSync(`/proc/sys/${name}`, "utf8").trim());
  if (/Unknown option/.test(said)) return { problem, cure: "Install bubblewrap 0.8 or later." };
  if (DENIED.test(said) || setting("kernel/apparmor_restrict_unprivileged_userns") === "1") {
    const elsewhere = path === SYSTEMS_OWN ? "" : ` It is for ${SYSTEMS_OWN} alone, so put that first on your PATH.`;
    return {
      problem: `${problem} Ubuntu 24.04 denies bubblewrap its namespaces until AppArmor has the profile ${PROFILE}.`,
      cure:
        `Load it with \`sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/${PROFILE} ` +
        `/etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/${PROFILE}\`.${elsewhere}`,
    };
  }
  const off = ["kernel/unprivileged_userns_clone", "user/max_user_namespaces"].find((name) => setting(name) === "0");
  const value = off?.startsWith("user") ? 10_000 : 1;
  if (off) return { problem, cure: `Allow user namespaces with \`sudo sysctl ${off.replace("/", ".")}=${value}\`.` };
  return { problem, cure: "It needs user namespaces, which a container often forbids. Allow them." };
}

export async function knowsOverlays(path: string): Promise<boolean> {
  return (await promisify(execFile)(path, ["--help"], { env: {} })).stdout.includes("--overlay-src");
}
