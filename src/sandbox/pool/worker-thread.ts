import type { MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { messageOf } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { packageFile } from "../../system/package-files.js";
import { MAX_TIMER_MS, MIB } from "../../system/units.js";
import { serve } from "../capabilities/index.js";
import type { CapabilityScope } from "../capabilities/scope.js";
import { HostError } from "../host-error.js";
import { packTexts } from "../large-texts.js";
import {
  CELL,
  CELL_COUNT,
  type Greeting,
  type Guest,
  type GuestResult,
  type Request,
  type Response,
  type Task,
} from "../protocol.js";
import type { AnswerTo, RequestName } from "../requests.js";
import { textLength } from "../wit-values.js";
import { PISCINA_OPTIONS } from "./piscina-options.js";

/** One guest's part in a task. */
export interface Job {
  guest: Guest;
  /** What a request is served from. `signal` is aborted when the guest no longer waits for a promised answer. */
  scope(signal: AbortSignal): CapabilityScope;
  finish(result: GuestResult): void;
}

/** How long past its deadline a guest may be stuck outside metered code before its worker is ended. */
const GRACE_MS = 1_000;
/** A text of this many characters leaves several copies of itself in a worker. */
const LARGE_TEXT = 2 * MIB;

/**
 * One worker, running one task at a time. Each has a Piscina of its own, because the lane must know which thread has a
 * task: to send the next event to the one that is warm, to watch its clock, and to end only that one.
 */
export class WorkerThread {
  /** Set when the watchdog has ended this worker. */
  overdue = false;
  /** Set when it has been given a large text. An idle thread is slow to collect what that took, and keeps a part. */
  isSwollen = false;
  readonly #cells = new Int32Array(new SharedArrayBuffer(CELL_COUNT * Int32Array.BYTES_PER_ELEMENT));
  readonly #piscina: Piscina<Task, GuestResult[]>;
  #port?: MessagePort;
  #jobs: readonly Job[] = [];
  #waiting?: AbortController;
  #seen = { serial: -1, at: 0 };

  constructor() {
    this.#piscina = new Piscina({
      ...PISCINA_OPTIONS,
      filename: packageFile("dist/worker.cjs"),
      workerData: this.#cells,
    });
    this.#piscina.on("message", ({ port }: Greeting) => {
      this.#port = port;
      port.on("message", (request: Request) => this.#serve(request, port)).unref();
    });
    // A worker that dies while idle is replaced by piscina, and one that dies in a task rejects it.
    this.#piscina.on("error", () => {});
  }

  /** The guest that is running, or last ran. */
  get runningIndex(): number {
    return Atomics.load(this.#cells, CELL.index);
  }

  async run(task: Task, jobs: readonly Job[]): Promise<GuestResult[]> {
    this.#jobs = jobs;
    Atomics.store(this.#cells, CELL.cancelled, 0);
    try {
      if (task.eventBytes + textLength(task.session) < LARGE_TEXT) return await this.#piscina.run(task);
      const [packed, transferList] = this.#pack(task);
      return await this.#piscina.run(packed, { transferList });
    } finally {
      this.#jobs = [];
    }
  }

  cancel(): void {
    Atomics.store(this.#cells, CELL.cancelled, 1);
    Atomics.notify(this.#cells, CELL.cancelled);
    this.#waiting?.abort();
  }

  /** The last resort, for a guest that the metering can't stop. Call it now and then. */
  watch(now: number): void {
    const serial = Atomics.load(this.#cells, CELL.serial);
    const allowanceMs = Atomics.load(this.#cells, CELL.allowanceMs);
    if (serial !== this.#seen.serial) this.#seen = { serial, at: now };
    else if (allowanceMs > 0 && now - this.#seen.at > allowanceMs + GRACE_MS) {
      this.overdue = true;
      void this.destroy();
    }
  }

  async destroy(): Promise<void> {
    this.#waiting?.abort();
    this.#port?.close();
    await this.#piscina.destroy();
  }

  #pack<Message extends object>(message: Message): [Message, ArrayBuffer[]] {
    this.isSwollen = true;
    const buffers: ArrayBuffer[] = [];
    return [{ ...packTexts(message, buffers), isPacked: true }, buffers];
  }

  #serve({ index, name, args, remainingMs }: Request, port: MessagePort): void {
    const respond = (response: Response): void => {
      if ("value" in response && lengthOf(response.value) >= LARGE_TEXT) port.postMessage(...this.#pack(response));
      else port.postMessage(response);
      Atomics.store(this.#cells, CELL.answered, 1);
      Atomics.notify(this.#cells, CELL.answered);
    };
    const job = this.#jobs[index];
    if (!job) return;
    const controller = new AbortController();
    try {
      const value = serve(job.scope(controller.signal), name, args);
      if (!(value instanceof Promise)) respond({ value });
      else void this.#await(value, controller, remainingMs).then(respond);
    } catch (error) {
      respond(errorResponse(error));
    }
  }

  /** Settles by the guest's deadline, and on cancellation, whatever the capability does. */
  async #await(
    value: Promise<AnswerTo<RequestName>>,
    controller: AbortController,
    remainingMs: number,
  ): Promise<Response> {
    const aborted = new Promise<never>((_, reject) => {
      controller.signal.addEventListener("abort", () => reject(new Error("The call has ended.")));
    });
    // The margin keeps a timer that fires a little early from waking the guest before its deadline.
    const deadline = setTimeout(() => controller.abort(), Math.min(remainingMs + 2, MAX_TIMER_MS));
    this.#waiting = controller;
    if (Atomics.load(this.#cells, CELL.cancelled) !== 0) controller.abort();
    try {
      return { value: await Promise.race([value, aborted]), slow: true };
    } catch (error) {
      return errorResponse(error);
    } finally {
      clearTimeout(deadline);
      this.#waiting = undefined;
    }
  }
}

/** Of the text or the bytes in an answer, or in its fields. */
function lengthOf(answer: unknown): number {
  const parts = isObject(answer) ? Object.values(answer) : [answer];
  return parts.reduce<number>(
    (sum, part) => sum + (typeof part === "string" || part instanceof Uint8Array ? part.length : 0),
    0,
  );
}

function errorResponse(error: unknown): Response {
  return { error: error instanceof HostError ? error.payload : { tag: "failed", val: messageOf(error) } };
}
