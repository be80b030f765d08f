import { existsSync, renameSync, unlink } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { makePipes, readPipe, writePipe } from "./pipe.js";

/** A caller, from its first words on. */
export interface Connection {
  opening: Buffer;
  incoming: Socket;
  outgoing: Socket;
}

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
  #claimedInSilence = new Set<string>();
  #made = 0;
  #stocking?: Promise<void>;
  #closed = false;

  constructor(folder: string, serve: (connection: Connection) => Promise<void>) {
    this.#folder = folder;
    this.#serve = serve;
  }

  async restock(): Promise<void> {
    if (this.#closed || this.#free.size > BATCH / 2) return;
    this.#stocking ??= this.#addBatch().finally(() => {
      this.#stocking = undefined;
    });
    await this.#stocking;
  }

  /** Removes the lines that were claimed at the last sweep and still aren't used: their callers died. */
  sweep(): void {
    for (const line of this.#claimedInSilence) if (this.#free.has(line)) this.#discard(line);
    this.#claimedInSilence = new Set([...this.#free.keys()].filter((line) => existsSync(`${line}.claim`)));
    this.restock().catch(() => {});
  }

  /** Takes no more calls. Those under way go on. */
  close(): void {
    this.#closed = true;
    for (const incoming of this.#free.values()) incoming.destroy();
    this.#free.clear();
  }

  async #addBatch(): Promise<void> {
    // A line gets the name that callers look for only when it is listened to.
    const lines = Array.from({ length: BATCH }, () => join(this.#folder, String(this.#made++)));
    await makePipes(lines.flatMap((line) => [`${line}.reply`, `${line}.new`]));
    if (this.#closed) return;
    for (const line of lines) {
      const incoming = readPipe(`${line}.new`);
      this.#free.set(line, incoming);
      incoming.once("data", (opening) => this.#answer(line, incoming, opening));
      renameSync(`${line}.new`, `${line}.request`);
    }
  }

  async #answer(line: string, incoming: Socket, opening: Buffer): Promise<void> {
    this.#free.delete(line);
    // As a rule the stock is refilled after a call, when nobody waits.
    if (this.#free.size < BATCH / 4) this.restock().catch(() => {});
    let outgoing: Socket | undefined;
    try {
      // A read-only mount doesn't keep a sandboxed program from writing to a pipe, but does from claiming it.
      if (!existsSync(`${line}.claim`)) return;
      outgoing = writePipe(`${line}.reply`);
      await this.#serve({ opening, incoming, outgoing });
    } catch {
      // The caller has left.
    } finally {
      incoming.destroy();
      outgoing?.destroy();
      this.#discard(line);
      this.restock().catch(() => {});
    }
  }

  #discard(line: string): void {
    this.#free.get(line)?.destroy();
    this.#free.delete(line);
    // The claim goes last: while a pipe exists, its line must not be claimed again.
    unlink(`${line}.request`, () => unlink(`${line}.reply`, () => unlink(`${line}.claim`, () => {})));
  }
}
