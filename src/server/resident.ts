import { closeSync, constants, existsSync, openSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { MIB } from "../event/limits.js";
import { packageVersion } from "../system/package-files.js";
import { readText } from "../system/read-file.js";
import { CURRENT } from "./folder.js";

/** A server's card. Later versions may add to it, but every version must be able to read it, to give way. */
const About = z.object({ format: z.number(), version: z.string(), pid: z.int().check(z.gt(0)), realm: z.string() });

export const ABOUT_FILE = "about.json";
/** A pipe that the server holds open for as long as it lives. */
export const PULSE_FILE = "pulse";

/** A server that is alive, whether or not it answers. */
export interface Resident extends z.infer<typeof About> {
  pipes: string;
}

export function findResident(folder: string): Resident | undefined {
  try {
    const pipes = realpathSync(join(folder, CURRENT));
    return isAlive(pipes)
      ? { ...About.parse(JSON.parse(readText(join(pipes, ABOUT_FILE), MIB) ?? "")), pipes }
      : undefined;
  } catch {
    return undefined;
  }
}

export function aboutThisProcess(): string {
  return JSON.stringify({ format: 1, version: packageVersion(), pid: process.pid, realm: realm() });
}

/** Unlike a process id, the pulse can't come to mean another process. */
export function isAlive(pipes: string): boolean {
  try {
    closeSync(openSync(join(pipes, PULSE_FILE), constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** A server in another container is beyond signals. It leaves when it sees that it is no longer the current one. */
export function signal({ pid, pipes, realm: itsRealm }: Resident, name: NodeJS.Signals): void {
  if (itsRealm !== realm() || !isAlive(pipes)) return;
  try {
    process.kill(pid, name);
  } catch {
    // It has just left.
  }
}

const GRACE_MS = 5_000;

/** Lets a server finish its calls for a while, then kills it. Callers that it drops dispatch by themselves. */
export async function stopResident(folder: string, resident: Resident): Promise<void> {
  rmSync(join(folder, CURRENT), { force: true });
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    signal(resident, name);
    const deadline = Date.now() + GRACE_MS;
    while (isAlive(resident.pipes) && Date.now() < deadline) await sleep(20);
  }
}

/** Where a process id has its meaning. A Mac has no namespaces, and changes its name with the network. */
function realm(): string {
  return existsSync("/proc/self/ns/pid") ? `${hostname()} ${readlinkSync("/proc/self/ns/pid")}` : process.platform;
}
