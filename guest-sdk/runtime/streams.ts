import type { StreamError } from "../wasi.generated.js";
import { concatBytes } from "./utf8.js";
import { drop, type Handle, payloadOf, using } from "./wit.js";

const READ_BYTES = 16n * 1024n * 1024n;
/** The most that WASI lets `blocking-write-and-flush` take. */
const SMALL_WRITE_BYTES = 4096;

/** Reads an `input-stream` to its end, and drops it. */
export function readToEnd(stream: Handle): Uint8Array {
  const chunks: Uint8Array[] = [];
  try {
    for (;;) chunks.push(stream.blockingRead(READ_BYTES));
  } catch (error) {
    if (payloadOf<StreamError>(error)?.tag !== "closed") throw streamFailure(error);
  } finally {
    drop(stream);
  }
  return concatBytes(chunks);
}

/** Writes to an `output-stream`, and drops it. */
export function writeAll(stream: Handle, bytes: Uint8Array): void {
  try {
    if (bytes.length <= SMALL_WRITE_BYTES) stream.blockingWriteAndFlush(bytes);
    else writeInParts(stream, bytes);
  } catch (error) {
    throw streamFailure(error);
  } finally {
    drop(stream);
  }
}

function writeInParts(stream: Handle, bytes: Uint8Array): void {
  for (let offset = 0; offset < bytes.length; ) {
    const room = Number(stream.checkWrite());
    if (room === 0) using(stream.subscribe(), (pollable) => pollable.block());
    else stream.write(bytes.subarray(offset, offset + room));
    offset += room;
  }
  stream.blockingFlush();
}

/** A stream's error is a handle too. */
function streamFailure(error: unknown): unknown {
  const payload = payloadOf<StreamError>(error);
  if (!payload) return error;
  const cause =
    payload.tag === "last-operation-failed"
      ? using(payload.val, (failure) => failure.toDebugString())
      : "the stream is closed";
  return Object.assign(new Error(cause), { payload: "io" });
}
