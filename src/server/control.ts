import { plainLine } from "../system/plain-text.js";
import { MIB } from "../system/units.js";
import type { Environment } from "../system/user-folders.js";
import { askStatus } from "./call.js";
import { serverFolder } from "./folder.js";
import { findResidents, type Resident, stopResident } from "./resident.js";
import type { ServerStatus } from "./server.js";

type Running = { answering: false; pid: number; version: string } | ({ answering: true } & ServerStatus);

/** `others` are the servers for callers in other surroundings. */
export type Status = { running: false } | ({ running: true; others: Running[] } & Running);

export async function serverStatus(env: Environment): Promise<Status> {
  const [first, ...others] = await Promise.all(findResidents(serverFolder(env)).map(statusOf));
  return first ? { running: true, ...first, others } : { running: false };
}

async function statusOf(resident: Resident): Promise<Running> {
  const reply = await askStatus(resident);
  return typeof reply === "string"
    ? { answering: false, pid: resident.pid, version: resident.version }
    : { answering: true, ...JSON.parse(reply.stdout) };
}

export function describeStatus(status: Status): string {
  if (!status.running) return "No server is running. The next hook starts one.";
  return [status, ...status.others].map(describeServer).join("\n");
}

function describeServer(status: Running): string {
  const who = `Barbless ${status.version} is running as process ${status.pid}`;
  if (!status.answering) return `${who}, but doesn't answer. The next hook replaces it, or run barbless stop.`;
  return [
    `${who}.`,
    `  Up for    ${status.uptimeSeconds} s`,
    `  Memory    ${Math.round(status.memoryBytes / MIB)} MiB`,
    `  Events    ${status.events}`,
    ...status.projects.map((project) => `  Project   ${plainLine(project)}`),
  ].join("\n");
}

/** The process ids of the servers that were stopped. */
export async function stopServers(env: Environment): Promise<number[]> {
  const residents = findResidents(serverFolder(env));
  await Promise.all(residents.map(stopResident));
  return residents.map(({ pid }) => pid);
}
