import type { GuestCall } from "../../guest-call.js";
import { Resource, witError } from "./resource.js";

/** `wasi:io/error`. */
export class IoError extends Resource {
  readonly #message: string;
  readonly #cause: unknown;

  constructor(call: GuestCall, message: string, cause?: unknown) {
    super(call);
    this.#message = message;
    this.#cause = cause;
  }

  /** What `filesystem-error-code` and its kin look at. */
  get cause(): unknown {
    return this.#cause;
  }

  toDebugString(): string {
    return this.#message;
  }
}

/** What a stream's source or sink throws to fail an operation. */
export function streamFailure(call: GuestCall, message: string, cause?: unknown): unknown {
  return witError({ tag: "last-operation-failed", val: new IoError(call, message, cause) });
}

export const STREAM_CLOSED: unknown = witError({ tag: "closed" });
