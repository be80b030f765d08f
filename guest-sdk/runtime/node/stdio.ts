import stderrInterface from "wasi:cli/stderr@0.2.12";
import stdinInterface from "wasi:cli/stdin@0.2.12";
import stdoutInterface from "wasi:cli/stdout@0.2.12";
import { atEndOfCall, isInCall, needCall, perCall } from "../call.js";
import { readToEnd, writeAll } from "../streams.js";
import { concatBytes, encodeUtf8 } from "../utf8.js";
import type { Handle } from "../wit.js";
import { Sink, Source } from "./pipes.js";

const MAX_HELD_LENGTH = 65_536;

/** Holds what is printed, because each write to the host costs more than most scripts' own work. */
class Output {
  readonly #open: () => Handle;
  #text = "";
  #bytes: Uint8Array[] = [];
  #length = 0;

  constructor(open: () => Handle) {
    this.#open = open;
  }

  readonly write = (chunk: string | Uint8Array): void => {
    if (!isInCall()) return;
    needCall("Output");
    if (this.#length === 0) atEndOfCall(() => this.flush());
    if (typeof chunk === "string") this.#text += chunk;
    else this.#bytes.push(this.#takeText(), new Uint8Array(chunk));
    this.#length += chunk.length;
    if (this.#length > MAX_HELD_LENGTH) this.flush();
  };

  flush(): void {
    if (this.#length === 0) return;
    const bytes = concatBytes([...this.#bytes, this.#takeText()]);
    this.#bytes = [];
    this.#length = 0;
    writeAll(this.#open(), bytes);
  }

  #takeText(): Uint8Array {
    const bytes = encodeUtf8(this.#text);
    this.#text = "";
    return bytes;
  }
}

/** By descriptor. */
export const OUTPUTS: Record<1 | 2, Output> = {
  1: new Output(() => stdoutInterface.getStdout()),
  2: new Output(() => stderrInterface.getStderr()),
};

export function flushOutput(): void {
  OUTPUTS[1].flush();
  OUTPUTS[2].flush();
}

const input = perCall("stdin", () => ({ unread: readToEnd(stdinInterface.getStdin()) }));

/** Takes from stdin, which all ways to read it share. */
export function takeInput(maxBytes?: number): Uint8Array {
  const state = input();
  const bytes = state.unread.subarray(0, maxBytes);
  state.unread = state.unread.subarray(bytes.length);
  return bytes;
}

export const stdin: Source = Object.assign(new Source(() => takeInput()), { fd: 0 });
export const stdout: Sink = Object.assign(new Sink(OUTPUTS[1].write), { fd: 1 });
export const stderr: Sink = Object.assign(new Sink(OUTPUTS[2].write), { fd: 2 });
