import { EventEmitter } from "./events.js";
import { withGaps } from "./missing.js";
import { iterateLater, type Source } from "./pipes.js";

/** Lines of an input that is no terminal. */
class Interface extends EventEmitter {
  closed = false;
  #rest = "";

  constructor(input: Source) {
    super();
    input.setEncoding?.("utf8");
    input.on("data", (chunk: unknown) => {
      const lines = `${this.#rest}${chunk}`.split("\n");
      this.#rest = lines.pop() as string;
      for (const line of lines) this.#emitLines(line);
    });
    input.on("end", () => {
      if (this.#rest && !this.closed) this.#emitLines(this.#rest);
      this.close();
    });
    input.on("error", (error: unknown) => this.emit("error", error));
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.emit("close");
  }

  /** The input comes as one chunk, and Node too goes on through the lines of a chunk that it has begun. */
  pause(): this {
    return this;
  }

  resume(): this {
    return this;
  }

  [Symbol.asyncIterator](): AsyncIterator<string> {
    const lines: string[] = [];
    this.on("line", (line) => lines.push(line));
    return iterateLater(new Promise((resolve, reject) => this.on("close", () => resolve(lines)).on("error", reject)));
  }

  #emitLines(text: string): void {
    for (const line of (text.endsWith("\r") ? text.slice(0, -1) : text).split("\r")) this.emit("line", line);
  }
}

withGaps("readline.Interface", Interface.prototype, "prompt question setPrompt write");

const readline = {
  Interface,
  createInterface: (options: Source | { input: Source }) => new Interface("input" in options ? options.input : options),
};

export default { ...readline, promises: readline };
