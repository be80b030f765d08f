import { MIB } from "../../../system/units.js";
import type { GuestCall, Output } from "../../guest-call.js";
import { STREAM_CLOSED } from "./io-error.js";
import { Pollable } from "./io-poll.js";
import { Resource } from "./resource.js";

/** The most that one read gives, and that `check-write` permits. */
const MAX_CHUNK_BYTES = 1 * MIB;

/** Gives at most `maxBytes`, waiting for them if it must; `undefined` at the end. May throw a `streamFailure`. */
export type ByteSource = (maxBytes: number) => Uint8Array | undefined;

/** `input-stream` of `wasi:io/streams`. It charges for the bytes that it moves. */
export class InputStream extends Resource {
  readonly #source: ByteSource;

  constructor(call: GuestCall, source: ByteSource, close?: () => void) {
    super(call, close);
    this.#source = source;
  }

  read(length: bigint): Uint8Array {
    const bytes = this.#source(chunkLength(length));
    if (!bytes) throw STREAM_CLOSED;
    this.call.chargeBytes(bytes.length);
    return bytes;
  }

  blockingRead(length: bigint): Uint8Array {
    return this.read(length);
  }

  skip(length: bigint): bigint {
    return BigInt(this.read(length).length);
  }

  blockingSkip(length: bigint): bigint {
    return this.skip(length);
  }

  subscribe(): Pollable {
    return new Pollable(this.call);
  }
}

/** `output-stream` of `wasi:io/streams`. Nothing is buffered. The sink may throw a `streamFailure` or `STREAM_CLOSED`. */
export class OutputStream extends Resource {
  readonly #sink: Output;

  constructor(call: GuestCall, sink: Output, close?: () => void) {
    super(call, close);
    this.#sink = sink;
  }

  checkWrite(): bigint {
    return BigInt(MAX_CHUNK_BYTES);
  }

  /** The bindings have charged for copying `bytes`, and have bounded them by the guest's memory. */
  write(bytes: Uint8Array): void {
    this.#sink.write(bytes);
  }

  blockingWriteAndFlush(bytes: Uint8Array): void {
    this.write(bytes);
  }

  flush(): void {}

  blockingFlush(): void {}

  writeZeroes(length: bigint): void {
    const count = chunkLength(length);
    if (BigInt(count) !== length) throw new RangeError("it wrote more than check-write permits");
    this.call.chargeBytes(count);
    this.write(new Uint8Array(count));
  }

  blockingWriteZeroesAndFlush(length: bigint): void {
    this.writeZeroes(length);
  }

  splice(source: InputStream, length: bigint): bigint {
    const bytes = source.read(length);
    this.write(bytes);
    return BigInt(bytes.length);
  }

  blockingSplice(source: InputStream, length: bigint): bigint {
    return this.splice(source, length);
  }

  subscribe(): Pollable {
    return new Pollable(this.call);
  }
}

/** How much of a guest's `u64` one operation serves. */
export function chunkLength(length: bigint): number {
  return Math.min(Number(BigInt.asUintN(64, length)), MAX_CHUNK_BYTES);
}
