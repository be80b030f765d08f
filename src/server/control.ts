import { MIB } from "../event/limits.js";
import { plainLine } from "../system/plain-text.js";
import type { Environment } from "../system/user-folders.js";
import { callServer } from "./call.js";
import { serverFolder } from "./folder.js";
import { findResident, stopResident } from "./resident.js";
import type { ServerStatus } from "./server.js";

export type Status =
  | { running: false }
  | { running: true; answering: false; pid: number; version: string }
  | ({ running: true; answering: true } & ServerStatus);

export async function serverStatus(env: Environment): Promise<Status> {
  const folder = serverFolder(env);
  const resident = findResident(folder);
  if (!resident) return { running: false };
  const reply = await callServer(folder, [Buffer.from("status=")]);
  return typeof reply === "string"
    ? { running: true, answering: false, pid: resident.pid, version: resident.version }
    : { running: true, answering: true, ...JSON.parse(reply.stdout) };
}

export function describeStatus(status: Status): string {
  if (!status.running) return "No server is running. The next hook starts one.";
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

/** The process id of the server that was stopped, if one ran. */
export async function stopServer(env: Environment): Promise<number | undefined> {
  const folder = serverFolder(env);
  const resident = findResident(folder);
  if (resident) await stopResident(folder, resident);
  return resident?.pid;
}
