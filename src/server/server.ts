import { readlinkSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Reply } from "../event/verdict.js";
import { Lifetime } from "../system/lifetime.js";
import type { Environment } from "../system/user-folders.js";
import { converse } from "./conversation.js";
import { standForElection } from "./election.js";
import { Engines } from "./engines.js";
import type { Fields } from "./exchange.js";
import { CURRENT, serverFolder } from "./folder.js";
import { type Connection, Lines } from "./lines.js";
import { parseRequest } from "./request.js";
import { forgetOldSessions } from "./session-projects.js";
import { Succession } from "./succession.js";

export const DEFAULT_IDLE_SECONDS = 1800;
const TICK_MS = 2_000;

/** What a server tells of itself. */
export interface ServerStatus {
  pid: number;
  version: string;
  uptimeSeconds: number;
  memoryBytes: number;
  events: number;
  projects: string[];
}

/**
 * Runs the user's server in this process, and ends the process when it leaves.
 * Resolves, as soon as a server takes calls, to that server's process id, which is another's if one was there first.
 */
export async function serve(env: Environment, idleSeconds: number = DEFAULT_IDLE_SECONDS): Promise<number> {
  const folder = serverFolder(env);
  // It must not keep a project's folder busy, nor give one to a hook by accident.
  process.chdir("/");
  const resident = await standForElection(folder, (pipes) => new Server(folder, pipes, idleSeconds * 1000).listen());
  return resident?.pid ?? process.pid;
}

class Server {
  readonly #folder: string;
  readonly #pipes: string;
  readonly #idleMs: number;
  readonly #lines: Lines;
  readonly #engines = new Engines();
  readonly #succession = new Succession();
  readonly #lifetime = new Lifetime();
  #events = 0;
  #judging = 0;
  #lastEventAt = performance.now();
  #leaving = false;

  constructor(folder: string, pipes: string, idleMs: number) {
    this.#folder = folder;
    this.#pipes = pipes;
    this.#idleMs = idleMs;
    this.#lines = new Lines(pipes, (connection) => this.#take(connection));
  }

  async listen(): Promise<void> {
    await this.#lines.restock();
    forgetOldSessions(this.#folder);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => this.#leave());
    setInterval(() => this.#tick(), TICK_MS).unref();
  }

  async #take(connection: Connection): Promise<void> {
    if (!this.#lifetime.enter()) return;
    try {
      await converse(connection, (fields, signal) => this.#handle(fields, signal));
    } finally {
      this.#lifetime.leave();
    }
  }

  async #handle(fields: Fields, signal: AbortSignal): Promise<Reply> {
    if (fields.at(-1)?.toString("latin1", 0, 7) === "status=") {
      if (this.#succession.isDue(undefined)) this.#leave();
      return { exitCode: 0, stdout: JSON.stringify(this.#status()), stderr: "" };
    }
    const request = parseRequest(fields);
    if (this.#succession.isDue(request.package)) {
      this.#leave();
      throw new Error("This server is giving way to another version.");
    }
    this.#events++;
    this.#judging++;
    try {
      return await this.#engines.respond(request, signal);
    } finally {
      this.#judging--;
      this.#lastEventAt = performance.now();
    }
  }

  #status(): ServerStatus {
    return {
      pid: process.pid,
      version: this.#succession.version,
      uptimeSeconds: Math.round(process.uptime()),
      memoryBytes: process.memoryUsage.rss(),
      events: this.#events,
      projects: this.#engines.projects(),
    };
  }

  #tick(): void {
    const isIdle = this.#judging === 0 && performance.now() - this.#lastEventAt > this.#idleMs;
    if (isIdle || !this.#isCurrent()) this.#leave();
    else this.#lines.sweep();
  }

  #isCurrent(): boolean {
    try {
      return readlinkSync(join(this.#folder, CURRENT)) === basename(this.#pipes);
    } catch {
      return false;
    }
  }

  async #leave(): Promise<void> {
    if (this.#leaving) return;
    this.#leaving = true;
    try {
      if (this.#isCurrent()) rmSync(join(this.#folder, CURRENT), { force: true });
      this.#lines.close();
      await this.#lifetime.close();
      await this.#engines.close();
      rmSync(this.#pipes, { recursive: true, force: true, maxRetries: 3 });
    } finally {
      process.exit(0);
    }
  }
}
