import { realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Reply } from "../event/verdict.js";
import { Lifetime } from "../system/lifetime.js";
import type { Environment } from "../system/user-folders.js";
import { compileEarly } from "../system/v8-flags.js";
import { Capacity } from "./capacity.js";
import { answerCall } from "./conversation.js";
import { standForElection } from "./election.js";
import { Engines } from "./engines.js";
import type { Fields } from "./exchange.js";
import { ELECTED_PREFIX, serverFolder } from "./folder.js";
import { type Connection, Lines } from "./lines.js";
import { parseRequest } from "./request.js";
import { leadsTo, withdraw } from "./resident.js";
import { forgetOldSessions } from "./session-projects.js";
import { callersSurroundings, ownSurroundings } from "./surroundings.js";
import { UpgradeWatch } from "./upgrade-watch.js";

export const DEFAULT_IDLE_SECONDS = 1800;
const TICK_MS = 2_000;
/** On a busy machine, a caller may need a while between claiming a line and using it. */
const SWEEP_MS = 60_000;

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
 * Runs the server for this process's surroundings in it, and ends the process when it leaves.
 * Resolves, as soon as a server takes calls, to that server's process id, which is another's if one was there first.
 */
export async function serve(env: Environment, idleSeconds: number = DEFAULT_IDLE_SECONDS): Promise<number> {
  compileEarly();
  const folder = realpathSync(serverFolder(env));
  const surroundings = ownSurroundings(env);
  // It must not keep a project's folder busy, nor give one to a hook by accident.
  process.chdir("/");
  const resident = await standForElection(folder, ELECTED_PREFIX + surroundings, (pipes) =>
    new Server(pipes, surroundings, idleSeconds * 1000).listen(),
  );
  return resident?.pid ?? process.pid;
}

class Server {
  readonly #folder: string;
  readonly #pipes: string;
  readonly #surroundings: string;
  readonly #idleMs: number;
  readonly #lines: Lines;
  readonly #capacity = new Capacity();
  readonly #engines = new Engines();
  readonly #upgrade = new UpgradeWatch();
  readonly #lifetime = new Lifetime();
  #events = 0;
  #judging = 0;
  #lastEventAt = performance.now();
  #leaving = false;

  constructor(pipes: string, surroundings: string, idleMs: number) {
    this.#folder = dirname(pipes);
    this.#pipes = pipes;
    this.#surroundings = surroundings;
    this.#idleMs = idleMs;
    this.#lines = new Lines(pipes, this.#capacity.maxCallers, (connection) => this.#take(connection));
  }

  async listen(): Promise<void> {
    await this.#lines.open();
    forgetOldSessions(this.#folder);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => this.#leave());
    setInterval(() => this.#tick(), TICK_MS);
    setInterval(() => this.#lines.sweep(), SWEEP_MS);
  }

  async #take(connection: Connection): Promise<void> {
    if (!this.#lifetime.enter()) return answerCall(connection, () => Promise.reject("This server is leaving."));
    try {
      await answerCall(connection, (fields, signal) => this.#handle(fields, connection.replyPipe, signal));
    } finally {
      this.#lifetime.leave();
    }
  }

  async #handle(fields: Fields, replyPipe: string, signal: AbortSignal): Promise<Reply> {
    if (fields.at(-1)?.toString("latin1", 0, 7) === "status=") {
      if (this.#upgrade.isDue(undefined)) this.#leave();
      return { exitCode: 0, stdout: JSON.stringify(this.#status()), stderr: "" };
    }
    const request = parseRequest(fields);
    if (callersSurroundings(request, replyPipe) !== this.#surroundings) {
      throw new Error("This server's umask, limits, priority or sandbox are not the caller's.");
    }
    if (this.#upgrade.isDue(request.package)) {
      this.#leave();
      throw new Error("This server is giving way to another version.");
    }
    this.#events++;
    this.#judging++;
    try {
      return await this.#capacity.inTurn(() => this.#engines.respond(request, signal));
    } finally {
      this.#judging--;
      this.#lastEventAt = performance.now();
    }
  }

  #status(): ServerStatus {
    return {
      pid: process.pid,
      version: this.#upgrade.version,
      uptimeSeconds: Math.round(process.uptime()),
      memoryBytes: process.memoryUsage.rss(),
      events: this.#events,
      projects: this.#engines.projects(),
    };
  }

  #tick(): void {
    const isIdle = this.#judging === 0 && performance.now() - this.#lastEventAt > this.#idleMs;
    if (isIdle || !leadsTo(join(this.#folder, ELECTED_PREFIX + this.#surroundings), this.#pipes)) this.#leave();
  }

  async #leave(): Promise<void> {
    if (this.#leaving) return;
    this.#leaving = true;
    try {
      withdraw(this.#pipes);
      await this.#lifetime.close();
      await this.#engines.close();
      rmSync(this.#pipes, { recursive: true, force: true, maxRetries: 3 });
    } finally {
      process.exit(0);
    }
  }
}
