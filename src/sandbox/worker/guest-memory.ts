import { MAX_PAGES, PAGE_BYTES } from "../meter/abi.js";
import { MemoryImage } from "./memory-image.js";
import type { RunningCall } from "./running-call.js";

const realBuffer = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer")?.get as () => ArrayBuffer;

/** A memory that a `GuestMemory` has taken over. */
export type MeteredMemory = WebAssembly.Memory & { readonly view: DataView };

/**
 * A guest's linear memory. A real memory can't shrink, so the guest is shown a size of its own, which can be put back.
 */
export class GuestMemory {
  /** The size that the guest sees. */
  pages: number;
  readonly #memory: WebAssembly.Memory;
  readonly #maxPages: number;
  readonly #current: () => RunningCall;
  #buffer!: ArrayBuffer;
  #bytes!: Buffer;
  #view!: DataView;
  #savedPages = 0;
  #saved?: MemoryImage;

  constructor(memory: WebAssembly.Memory, maxPages: number, current: () => RunningCall) {
    this.#memory = memory;
    this.#maxPages = maxPages;
    this.#current = current;
    this.#attach();
    this.pages = this.#realPages;
    // Whatever the bindings copy, they reach through here, so this is where their work is bounded.
    const metered = <Value>(get: () => Value): PropertyDescriptor => ({
      get: (): Value => {
        current().access();
        return get();
      },
    });
    Object.defineProperties(memory, { buffer: metered(() => this.#buffer), view: metered(() => this.#view) });
  }

  /** How far the real memory has grown past the snapshot. */
  get surplusBytes(): number {
    return (this.#realPages - this.#savedPages) * PAGE_BYTES;
  }

  /** Does what `memory.grow` does, but ends the call at the memory cap: a guest could hide a mere refusal. */
  grow(delta: number): number {
    const before = this.pages;
    if (before + delta > this.#maxPages && this.#maxPages < MAX_PAGES) return -1;
    this.#current().reserve(delta * PAGE_BYTES);
    if (before + delta > this.#realPages) {
      this.#memory.grow(before + delta - this.#realPages);
      this.#attach();
    }
    this.pages += delta;
    return before;
  }

  save(): void {
    this.#savedPages = this.pages;
    this.#saved = new MemoryImage(this.#bytes);
  }

  restore(): void {
    this.#saved?.restore(this.#bytes);
    this.pages = this.#savedPages;
  }

  get #realPages(): number {
    return this.#bytes.length / PAGE_BYTES;
  }

  #attach(): void {
    const buffer = realBuffer.call(this.#memory);
    this.#buffer = buffer;
    this.#bytes = Buffer.from(buffer);
    this.#view = new DataView(buffer);
    buffer.slice = (start = 0, end = buffer.byteLength): ArrayBuffer => {
      this.#current().copyOut(Math.max(0, Math.min(end, buffer.byteLength) - start));
      return ArrayBuffer.prototype.slice.call(buffer, start, end);
    };
  }
}
