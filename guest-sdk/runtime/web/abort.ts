import { setTimeout } from "./timers.js";

type Listener = (event: { type: string; target: AbortSignal }) => void;

export class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort: Listener | null = null;
  /** The limit of `AbortSignal.timeout`. A request blocks all timers, so it hands this to the host. */
  timeoutMs?: number;
  readonly #listeners = new Set<Listener>();

  static abort(reason?: unknown): AbortSignal {
    return new AbortSignal().trigger(reason);
  }

  static timeout(ms: number): AbortSignal {
    const signal = new AbortSignal();
    signal.timeoutMs = ms;
    setTimeout(() => signal.trigger(timeoutError()), ms).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    const any = new AbortSignal();
    for (const signal of signals) {
      if (signal.aborted) return any.trigger(signal.reason);
      signal.addEventListener("abort", () => any.trigger(signal.reason));
    }
    return any;
  }

  addEventListener(_type: string, listener: Listener): void {
    this.#listeners.add(listener);
  }

  removeEventListener(_type: string, listener: Listener): void {
    this.#listeners.delete(listener);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  trigger(reason: unknown = new DOMException("This operation was aborted", "AbortError")): this {
    if (this.aborted) return this;
    this.aborted = true;
    this.reason = reason;
    for (const listener of [this.onabort, ...this.#listeners]) listener?.({ type: "abort", target: this });
    return this;
  }
}

export class AbortController {
  readonly signal: AbortSignal = new AbortSignal();

  abort(reason?: unknown): void {
    this.signal.trigger(reason);
  }
}

export function timeoutError(): Error {
  return new DOMException("The operation was aborted due to timeout", "TimeoutError");
}
