import { MAX_OUTPUT_BYTES } from "../../event/limits.js";
import type { Output } from "../guest-call.js";

export class CappedOutput implements Output {
  wasCut = false;
  #bytes?: Buffer;
  #length = 0;

  write(bytes: Uint8Array): void {
    const kept = bytes.subarray(0, MAX_OUTPUT_BYTES - this.#length);
    if (kept.length < bytes.length) this.wasCut = true;
    const needed = this.#length + kept.length;
    if (!this.#bytes || needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(Math.min(2 * needed, MAX_OUTPUT_BYTES));
      this.#bytes?.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    this.#bytes.set(kept, this.#length);
    this.#length = needed;
  }

  text(): string {
    return this.#bytes?.toString("utf8", 0, this.#length) ?? "";
  }
}
