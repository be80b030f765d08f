import { existsSync, mkdirSync, renameSync, unlink } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { makePipes, readPipe, writePipe } from "./pipe.js";
import { PULSE_FILE } from "./resident.js";

/** A caller, from its first words on. */
export interface Connection {
  opening: Buffer;
  incoming: Socket;
  outgoing: Socket;
  replyPipe: string;
}

/** Where a caller that finds no line free makes one. It then writes the line's name to the pulse, and so queues. */
export const OWN_LINES = "own";
const OWN_LINE = new RegExp(`^${OWN_LINES}/[\\w-]+$`);

/** Node makes pipes only through a program, so they are made this many at a time, before they run out. */
const BATCH = 32;

/**
 * Keeps a stock of lines: pairs of named pipes, since bash can't open a socket file.
 * A line serves one call and is then removed, so no caller can hear what was meant for another.
 */
export class Lines {
  readonly #folder: string;
  readonly #serve: (connection: Connection) => Promise<void>;
  readonly #free = new Map<string, Socket>();
  readonly #busy = new Set<string>();
  readonly #maxBusy: number;
  #claimedInSilence = new Set<string>();
  #made = 0;
  #stocking?: Promise<void>;

  constructor(folder: string, maxBusy: number, serve: (connection: Connection) => Promise<void>) {
    this.#folder = folder;
    this.#maxBusy = maxBusy;
    this.#serve = serve;
  }

  async open(): Promise<void> {
    mkdirSync(join(this.#folder, OWN_LINES), { mode: 0o700 });
    createInterface({ input: readPipe(join(this.#folder, PULSE_FILE)).unref() }).on("line", (name) => {
      if (!OWN_LINE.test(name)) return;
      const line = join(this.#folder, name);
      try {
        this.#admit(line);
        this.#listen(line, "request");
      } catch {
        this.#discard(line);
      }
    });
    await this.#restock();
  }

  async #restock(): Promise<void> {
    if (this.#free.size > BATCH / 2) return;
    this.#stocking ??= this.#addBatch().finally(() => {
      this.#stocking = undefined;
    });
    await this.#stocking;
  }

  /** Removes the lines that were claimed at the last sweep and still aren't used: their callers died. */
  sweep(): void {
    for (const line of this.#claimedInSilence) if (this.#free.has(line)) this.#discard(line);
    this.#claimedInSilence = new Set([...this.#free.keys()].filter((line) => existsSync(`${line}.claim`)));
    this.#restock().catch(() => {});
  }

  async #addBatch(): Promise<void> {
    // A line gets the name that callers look for only when it is listened to.
    const lines = Array.from({ length: BATCH }, () => join(this.#folder, String(this.#made++)));
    await makePipes(lines.flatMap((line) => [`${line}.reply`, `${line}.new`]));
    for (const line of lines) {
      this.#listen(line, "new");
      renameSync(`${line}.new`, `${line}.request`);
    }
  }

  /** Throws if there is no room. The line must then be removed, which tells its caller. */
  #admit(line: string): void {
    if (this.#busy.add(line).size > this.#maxBusy) throw new Error("There is no room for another caller.");
  }

  #listen(line: string, suffix: string): void {
    const incoming = readPipe(`${line}.${suffix}`);
    this.#free.set(line, incoming);
    incoming.once("data", (opening) => this.#answer(line, incoming, opening));
  }

  async #answer(line: string, incoming: Socket, opening: Buffer): Promise<void> {
    this.#free.delete(line);
    // As a rule the stock is refilled after a call, when nobody waits.
    if (this.#free.size < BATCH / 4) this.#restock().catch(() => {});
    let outgoing: Socket | undefined;
    try {
      // A read-only mount doesn't keep a sandboxed program from writing to a pipe, but does from claiming it.
      if (!existsSync(`${line}.claim`)) return;
      this.#admit(line);
      outgoing = writePipe(`${line}.reply`);
      const served = this.#serve({ opening, incoming, outgoing, replyPipe: `${line}.reply` });
      // Callers try each line that they see.
      unlink(`${line}.request`, () => {});
      await served;
    } catch {
      // The caller has left, or found no room.
    } finally {
      incoming.destroy();
      outgoing?.destroy();
      this.#discard(line);
      this.#restock().catch(() => {});
    }
  }

  #discard(line: string): void {
    this.#free.get(line)?.destroy();
    this.#free.delete(line);
    this.#busy.delete(line);
    // The claim goes last: while a pipe exists, its line must not be claimed again.
    unlink(`${line}.request`, () => unlink(`${line}.reply`, () => unlink(`${line}.claim`, () => {})));
  }
}
