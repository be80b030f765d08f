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
  /** While set, takes the output in place of the host. */
  captured?: Uint8Array[];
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
    if (this.captured) {
      this.captured.push(typeof chunk === "string" ? encodeUtf8(chunk) : new Uint8Array(chunk));
      return;
    }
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

/** Runs `work` with another stdin, and gives what it printed. */
export function withOwnStreams(given: Uint8Array, work: () => void): { stdout: Uint8Array; stderr: Uint8Array } {
  const outer = [input().unread, OUTPUTS[1].captured, OUTPUTS[2].captured] as const;
  const [out, err]: [Uint8Array[], Uint8Array[]] = [[], []];
  [input().unread, OUTPUTS[1].captured, OUTPUTS[2].captured] = [given, out, err];
  try {
    work();
  } finally {
    [input().unread, OUTPUTS[1].captured, OUTPUTS[2].captured] = outer;
  }
  return { stdout: concatBytes(out), stderr: concatBytes(err) };
}

export const newStdin = (): Source => Object.assign(new Source(() => takeInput()), { fd: 0 });
export const stdin: Source = newStdin();
export const stdout: Sink = Object.assign(new Sink(OUTPUTS[1].write), { fd: 1 });
export const stderr: Sink = Object.assign(new Sink(OUTPUTS[2].write), { fd: 2 });
