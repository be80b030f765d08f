// Streams for data that is all there at once. They cost far less to set up than those of `stream`, which a script gets
// only if it imports that.
import { queueTask } from "../jobs.js";
import { type Buffer, bytesOf, decoded } from "./buffer.js";
import { EventEmitter } from "./events.js";
import { withGaps } from "./missing.js";

interface Destination {
  write(chunk: unknown): unknown;
  end?(): unknown;
}

/** Gives what `load` returns as one chunk, in a later turn of the loop, once something reads. */
export class Source extends EventEmitter {
  readable = true;
  readableEnded = false;
  destroyed = false;
  readableEncoding: string | null = null;
  readonly #load: () => Uint8Array;
  #unread?: Uint8Array;
  #isFlowing?: boolean;
  #isScheduled = false;

  constructor(load: () => Uint8Array) {
    super();
    this.#load = load;
  }

  override on(event: string, listener: (...args: never[]) => void): this {
    super.on(event, listener as () => void);
    if (event === "data" && this.#isFlowing !== false) this.resume();
    else if (event === "readable") this.#schedule();
    return this;
  }

  override addListener(event: string, listener: (...args: never[]) => void): this {
    return this.on(event, listener);
  }

  setEncoding(encoding: string = "utf8"): this {
    this.readableEncoding = encoding;
    return this;
  }

  resume(): this {
    this.#isFlowing = true;
    this.#schedule();
    return this;
  }

  pause(): this {
    this.#isFlowing = false;
    return this;
  }

  isPaused(): boolean {
    return this.#isFlowing === false;
  }

  read(size?: number): string | Buffer | null {
    if (!this.#unread?.length) {
      this.#schedule();
      return null;
    }
    const bytes = this.#unread.subarray(0, size);
    this.#unread = this.#unread.subarray(bytes.length);
    const chunk = decoded(bytes, this.readableEncoding);
    this.emit("data", chunk);
    if (!this.#isFlowing && this.#unread.length === 0) this.#schedule();
    return chunk;
  }

  pipe<Target extends Destination>(target: Target, { end = true } = {}): Target {
    this.on("data", (chunk) => target.write(chunk));
    if (end) this.on("end", () => target.end?.());
    return target;
  }

  destroy(): this {
    if (!this.destroyed) queueTask(() => this.emit("close"));
    this.destroyed = true;
    return this;
  }

  close(): this {
    return this.destroy();
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  toArray(): Promise<unknown[]> {
    const chunks: unknown[] = [];
    return new Promise((resolve, reject) => {
      if (this.readableEnded || this.destroyed) return resolve(chunks);
      this.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      this.on("close", () => resolve(chunks)).resume();
    });
  }

  [Symbol.asyncIterator](): AsyncIterator<unknown> {
    return iterateLater(this.toArray());
  }

  #schedule(): void {
    if (this.#isScheduled || this.readableEnded) return;
    this.#isScheduled = true;
    queueTask(() => {
      this.#isScheduled = false;
      if (!this.destroyed) this.#deliver();
    });
  }

  #deliver(): void {
    if (!this.#unread) {
      try {
        this.#unread = this.#load();
      } catch (error) {
        this.destroy().emit("error", error);
        return;
      }
      if (this.listenerCount("readable") > 0) this.emit("readable");
    }
    if (this.#isFlowing && this.#unread.length > 0) this.read();
    if (this.#unread.length > 0 || this.readableEnded || this.destroyed) return;
    this.readable = false;
    this.readableEnded = true;
    this.emit("end");
    this.destroy();
  }
}

withGaps(
  "Readable",
  Source.prototype,
  "compose drop every filter find flatMap forEach iterator map reduce some take unpipe unshift wrap",
);

export function iterateLater<Item>(items: Promise<Item[]>): AsyncIterableIterator<Item> {
  const iterator = items.then((all) => all.values());
  return {
    next: () => iterator.then((each) => each.next()),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** Hands each chunk to `take` at once. */
export class Sink extends EventEmitter {
  writable = true;
  writableEnded = false;
  writableLength = 0;
  readonly #take: (chunk: string | Uint8Array) => void;

  constructor(take: (chunk: string | Uint8Array) => void) {
    super();
    this.#take = take;
  }

  write(chunk: unknown, encodingOrDone?: unknown, callback?: unknown): boolean {
    const isText = typeof chunk === "string" && typeof encodingOrDone !== "string";
    this.#take(isText ? chunk : bytesOf(chunk, typeof encodingOrDone === "string" ? encodingOrDone : undefined));
    const done = callback ?? encodingOrDone;
    if (typeof done === "function") queueTask(() => done());
    return true;
  }

  end(...args: unknown[]): this {
    const done = typeof args.at(-1) === "function" ? (args.pop() as () => void) : undefined;
    if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1]);
    if (done) this.once("finish", done);
    if (!this.writableEnded) queueTask(() => ["finish", "close"].map((event) => this.emit(event)));
    this.writableEnded = true;
    return this;
  }

  close(done?: () => void): this {
    return this.end(done);
  }

  destroy(): this {
    return this;
  }

  setDefaultEncoding(): this {
    return this;
  }

  cork(): void {}

  uncork(): void {}
}
