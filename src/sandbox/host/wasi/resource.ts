import type { GuestCall } from "../../guest-call.js";
import { perCall } from "../per-call.js";

export const MAX_HANDLES: number = 4_096;

const handlesOf = perCall(() => ({ count: 0 }));

/**
 * Something that a guest has a handle to. For a handle that the guest made up, the bindings call the method on a bare
 * object with the class's prototype. So keep all state in `#private` fields, which throw on such an object.
 */
export class Resource {
  readonly #call: GuestCall;
  readonly #release: () => void;

  /** `close` runs when the guest drops the handle, or when the call ends. */
  constructor(call: GuestCall, close?: () => void) {
    const handles = handlesOf(call);
    this.#call = call;
    this.#release = call.hold(() => {
      handles.count--;
      close?.();
    });
    if (++handles.count > MAX_HANDLES) throw new RangeError(`it holds over ${MAX_HANDLES} handles`);
  }

  protected get call(): GuestCall {
    return this.#call;
  }

  [Symbol.dispose](): void {
    this.#release();
  }
}

/** Throw this from a function that returns a `result`: the bindings hand `payload` to the guest as its error. */
export function witError(payload: unknown): { payload: unknown } {
  return { payload };
}
