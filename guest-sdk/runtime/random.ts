import wasiRandom from "wasi:random/random@0.2.12";
import { dependsOnCall } from "./build-time.js";
import { atEndOfCall, isInCall } from "./call.js";

let seed: Uint32Array | undefined;

export function randomBytes(count: number): Uint8Array {
  const bytes = new Uint8Array(count);
  for (let filled = 0; filled < count; ) {
    const chunk: Uint8Array = wasiRandom.getRandomBytes(BigInt(Math.min(count - filled, 65_536)));
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}

/** `Math.random`, seeded anew in each call that uses it. The engine's own would repeat its snapshot's numbers. */
export function random(): number {
  dependsOnCall();
  const words = seed ?? new Uint32Array(randomBytes(16).buffer);
  if (!seed && isInCall()) {
    seed = words;
    atEndOfCall(() => (seed = undefined));
  }
  return ((xorshift(words) >>> 5) * 2 ** 26 + (xorshift(words) >>> 6)) / 2 ** 53;
}

function xorshift(words: Uint32Array): number {
  const first = words[0] as number;
  let last = words[3] as number;
  words.copyWithin(1, 0, 3);
  last ^= last << 11;
  words[0] = last ^ (last >>> 8) ^ first ^ (first >>> 19);
  return words[0];
}
