// What a client and the server say to each other. docs/server.md is the contract.
import { MAX_EVENT_BYTES } from "../event/limits.js";
import type { Reply } from "../event/verdict.js";
import { InputError } from "../system/errors.js";
import { MIB } from "../system/units.js";

export const GREETING = "barbless 1";
/** How often the server says that it is still at work. */
export const HEARTBEAT_MS = 500;
/** A server that stays silent for this long, though woken each second, is killed. The bash client has the same number. */
export const STUCK_SECONDS = 30;

const MAX_HEADER_BYTES = 8 * MIB;
const LAST_FIELD = /^(event|status)=/;

/** A request's `NAME=VALUE` fields, without the NUL that ends each. */
export type Fields = readonly Buffer[];

export function encodeFields(fields: Fields): Buffer {
  return Buffer.concat(fields.flatMap((field) => [field, Buffer.of(0)]));
}

export function encodeReply({ exitCode, stdout, stderr }: Reply): string {
  // No shell variable can hold a NUL.
  const [out, err] = [stdout.replaceAll("\0", ""), stderr.replaceAll("\0", "")];
  return `reply ${exitCode} ${Buffer.byteLength(out)} ${Buffer.byteLength(err)}\n${out}${err}`;
}

/** The reply in all that the server has said so far, once it is whole. */
export function decodeReply(said: Buffer): Reply | undefined {
  const head = /^ready\n(?:wait\n)*reply (\d+) (\d+) (\d+)\n/.exec(said.toString("latin1"));
  if (!head) return undefined;
  const start = head[0].length;
  const middle = start + Number(head[2]);
  const end = middle + Number(head[3]);
  if (said.length < end) return undefined;
  const text = (from: number, to: number): string => said.toString("utf8", from, to);
  return { exitCode: Number(head[1]), stdout: text(start, middle), stderr: text(middle, end) };
}

/** Gathers a request from its chunks. Of an event past the limit it keeps just enough for the engine to refuse. */
export class RequestReader {
  readonly #fields: Buffer[] = [];
  #headerBytes = 0;
  #parts: Buffer[] = [];
  #size = 0;

  /** The request's fields, once the last has ended. */
  push(chunk: Buffer): Fields | undefined {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      this.#keep(chunk.subarray(start, end));
      const field = Buffer.concat(this.#parts);
      this.#fields.push(field);
      if (LAST_FIELD.test(field.toString("latin1", 0, 8))) return this.#fields;
      this.#headerBytes += field.length + 1;
      if (this.#headerBytes > MAX_HEADER_BYTES) {
        throw new InputError(`The fields before the event are past the limit of ${MAX_HEADER_BYTES / MIB} MiB.`);
      }
      this.#parts = [];
      this.#size = 0;
      start = end + 1;
    }
    this.#keep(chunk.subarray(start));
    return undefined;
  }

  #keep(part: Buffer): void {
    if (this.#size > "event=".length + MAX_EVENT_BYTES) return;
    this.#parts.push(part);
    this.#size += part.length;
  }
}
