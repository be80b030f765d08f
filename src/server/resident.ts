import { closeSync, constants, existsSync, openSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { attempt } from "../system/errors.js";
import { packageVersion } from "../system/package-files.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";
import { CURRENT, electedLinks } from "./folder.js";
import { HAS_PROC } from "./surroundings.js";

/** A server's card. Later versions may add to it, but every version must be able to read it, to give way. */
const About = z.object({ format: z.number(), version: z.string(), pid: z.int().check(z.gt(0)), realm: z.string() });

export const ABOUT_FILE = "about.json";
/** A pipe that the server reads for as long as it lives. */
export const PULSE_FILE = "pulse";
/** On Linux, a link to the server's folder in /proc. */
export const PROCESS_LINK = "process";

/** A server that is alive, whether or not it answers. */
export interface Resident extends z.infer<typeof About> {
  pipes: string;
}

/** `path` is a server's folder of pipes, or a link to it. */
export function findResident(path: string): Resident | undefined {
  return attempt(() => {
    const pipes = realpathSync(path);
    if (!isAlive(pipes)) return undefined;
    return { ...About.parse(JSON.parse(readText(join(pipes, ABOUT_FILE), MIB) ?? "")), pipes };
  });
}

/** All servers that take calls, the current one first. */
export function findResidents(folder: string): Resident[] {
  const residents = linksIn(folder).flatMap((link) => findResident(link) ?? []);
  return [...new Map(residents.map((resident) => [resident.pipes, resident])).values()];
}

/** Removes the links that send new callers to a server. */
export function withdraw(pipes: string): void {
  for (const link of linksIn(dirname(pipes))) if (leadsTo(link, pipes)) rmSync(link, { force: true });
}

export function leadsTo(link: string, pipes: string): boolean {
  return attempt(() => readlinkSync(link)) === basename(pipes);
}

function linksIn(folder: string): string[] {
  return [join(folder, CURRENT), ...electedLinks(folder)];
}

/** Landlock shows in nothing that a server can read of its caller, but it hides the server from the caller. */
export function canSee({ pipes }: Resident): boolean {
  return !HAS_PROC || existsSync(join(pipes, PROCESS_LINK, "ns/mnt"));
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

/** A server in another container is beyond signals. It leaves when it sees that its link is gone. */
export function signal({ pid, pipes, realm: itsRealm }: Resident, name: NodeJS.Signals): void {
  // It may leave at any moment.
  if (itsRealm === realm() && isAlive(pipes)) attempt(() => process.kill(pid, name));
}

const GRACE_MS = 5_000;

/** Lets a server finish its calls for a while, then kills it. Callers that it drops dispatch by themselves. */
export async function stopResident(resident: Resident): Promise<void> {
  await endResident(resident, "SIGTERM");
  await endResident(resident, "SIGKILL");
}

export async function endResident(resident: Resident, name: NodeJS.Signals): Promise<void> {
  withdraw(resident.pipes);
  signal(resident, name);
  const deadline = Date.now() + GRACE_MS;
  while (isAlive(resident.pipes) && Date.now() < deadline) await sleep(20);
}

/** Where a process id has its meaning. A Mac has no namespaces, and changes its name with the network. */
function realm(): string {
  return existsSync("/proc/self/ns/pid") ? `${hostname()} ${readlinkSync("/proc/self/ns/pid")}` : process.platform;
}
