import { MessageChannel, parentPort, receiveMessageOnPort } from "node:worker_threads";
import { MAX_TIMER_MS } from "../../system/units.js";
import { unpackTexts } from "../large-texts.js";
import { CELL, type Greeting, type Request, type Response } from "../protocol.js";
import type { RequestName } from "../requests.js";

/** A worker's line to the main thread. */
export class MainThread {
  readonly #cells: Int32Array;
  readonly #channel = new MessageChannel();

  constructor(cells: Int32Array) {
    this.#cells = cells;
    const greeting: Greeting = { port: this.#channel.port2 };
    parentPort?.postMessage(greeting, [greeting.port]);
  }

  readonly isCancelled = (): boolean => Atomics.load(this.#cells, CELL.cancelled) !== 0;

  /** Tells the watchdog which guest runs from now, and for how long at most. 0 stands it down. */
  announce(index: number, allowanceMs: number): void {
    Atomics.store(this.#cells, CELL.index, index);
    Atomics.store(this.#cells, CELL.allowanceMs, Math.min(Math.ceil(allowanceMs), MAX_TIMER_MS));
    Atomics.add(this.#cells, CELL.serial, 1);
  }

  /** Waits without a limit, because the main thread answers every request by its deadline. */
  ask<Name extends RequestName>(request: Request<Name>): Response<Name> {
    Atomics.store(this.#cells, CELL.answered, 0);
    this.#channel.port1.postMessage(request);
    while (Atomics.load(this.#cells, CELL.answered) === 0) Atomics.wait(this.#cells, CELL.answered, 0);
    const response = receiveMessageOnPort(this.#channel.port1)?.message;
    return response.isPacked ? unpackTexts(response) : response;
  }

  /** Ends early if the task is cancelled. */
  sleep(ms: number): void {
    Atomics.wait(this.#cells, CELL.cancelled, 0, ms);
  }
}
