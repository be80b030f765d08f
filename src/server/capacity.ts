// All hooks share the server's limit on open files. One that found none left would fail, and let its event pass.
import { readFileSync } from "node:fs";
import { HAS_PROC } from "./surroundings.js";

/** For Node itself, its workers, the stock of lines and the spare pipes. */
const RESERVED_FILES = 192;
const FILES_PER_CALLER = 2;
/** Enough for ten programs at once. */
const FILES_PER_EVENT = 32;
/** What Node raises its limit to on macOS, at the least. */
const MACOS_FILES = 10_240;
/** A guard must not wait behind hooks that take minutes, or that wait for it. */
const STANDSTILL_MS = 5_000;

/** Gives half of the open files to callers, and half to the hooks of those whose turn it is. */
export class Capacity {
  readonly maxCallers: number;
  readonly #waiting: ((hasTurn: boolean) => void)[] = [];
  readonly #standstill = setTimeout(() => this.#sendAway(), STANDSTILL_MS).unref();
  #standsStill = false;
  #freeTurns: number;

  constructor() {
    const limit = HAS_PROC && /^Max open files +(\d+)/m.exec(readFileSync("/proc/self/limits", "utf8"))?.[1];
    const half = (Number(limit || MACOS_FILES) - RESERVED_FILES) / 2;
    this.maxCallers = Math.max(1, Math.floor(half / FILES_PER_CALLER));
    this.#freeTurns = Math.max(1, Math.floor(half / FILES_PER_EVENT));
  }

  /** It throws, before anything is judged, if the queue stands still. */
  async inTurn<T>(judge: () => Promise<T>): Promise<T> {
    if (this.#freeTurns > 0) this.#freeTurns--;
    else if (this.#standsStill || !(await new Promise((resolve) => this.#waiting.push(resolve)))) {
      throw new Error("This server is full of slow hooks.");
    }
    this.#standsStill = false;
    this.#standstill.refresh();
    try {
      return await judge();
    } finally {
      const next = this.#waiting.shift();
      if (next) next(true);
      else this.#freeTurns++;
    }
  }

  #sendAway(): void {
    this.#standsStill = true;
    for (const tell of this.#waiting.splice(0)) tell(false);
  }
}
