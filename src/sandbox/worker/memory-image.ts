const BLOCK_BYTES = 4096;
const ZERO_BLOCK = Buffer.alloc(BLOCK_BYTES);

/** A copy of a memory, without its blocks of zeros. */
export class MemoryImage {
  readonly #runs: { start: number; bytes: Uint8Array }[] = [];

  constructor(memory: Buffer) {
    let start = 0;
    for (let at = 0; at <= memory.length; at += BLOCK_BYTES) {
      if (at < memory.length && !isZero(memory, at)) continue;
      if (at > start) this.#runs.push({ start, bytes: new Uint8Array(memory.subarray(start, at)) });
      start = at + BLOCK_BYTES;
    }
  }

  /** Covers all of the memory, which may have grown since. */
  restore(memory: Buffer): void {
    let end = 0;
    for (const { start, bytes } of this.#runs) {
      clear(memory, end, start);
      memory.set(bytes, start);
      end = start + bytes.length;
    }
    clear(memory, end, memory.length);
  }
}

/** Only blocks that changed are written, so that an untouched one takes no real memory. */
function clear(memory: Buffer, start: number, end: number): void {
  // A call mostly changes the ends: its stack grows down, and its heap up.
  let [from, to] = [start, end];
  for (; from < to && !isZero(memory, to - BLOCK_BYTES); to -= BLOCK_BYTES) memory.set(ZERO_BLOCK, to - BLOCK_BYTES);
  for (; from < to && !isZero(memory, from); from += BLOCK_BYTES) memory.set(ZERO_BLOCK, from);
  // The first block is zero, so all are if each equals the next. Untouched blocks share one page, which stays cached.
  if (from === to || memory.compare(memory, from, to - BLOCK_BYTES, from + BLOCK_BYTES, to) === 0) return;
  for (; from < to; from += BLOCK_BYTES) if (!isZero(memory, from)) memory.set(ZERO_BLOCK, from);
}

function isZero(memory: Buffer, block: number): boolean {
  return ZERO_BLOCK.compare(memory, block, block + BLOCK_BYTES) === 0;
}
