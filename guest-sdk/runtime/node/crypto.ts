import { hmac } from "@noble/hashes/hmac";
import { md5, sha1 } from "@noble/hashes/legacy";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2";
import type { CHash } from "@noble/hashes/utils";
import { queueTask } from "../jobs.js";
import { getRandomValues, randomUUID, crypto as webcrypto } from "../web/crypto.js";
import { Buffer, bytesOf, decoded } from "./buffer.js";
import { missing, withGaps } from "./missing.js";

const HASHES: Record<string, CHash> = { md5, sha1, sha224, sha256, sha384, sha512 };

function hashNamed(name: string): CHash {
  const hash = HASHES[name.toLowerCase().replace("-", "")];
  if (!hash) throw missing(`the hash ${name}`);
  return hash;
}

class Hash {
  readonly #state: { update(bytes: Uint8Array): unknown; digest(): Uint8Array };

  constructor(state: ReturnType<CHash["create"]>) {
    this.#state = state;
  }

  update(data: unknown, encoding?: string): this {
    this.#state.update(bytesOf(data, encoding));
    return this;
  }

  digest(encoding?: string): string | Buffer {
    return decoded(this.#state.digest(), encoding);
  }
}

withGaps("Hash", Hash.prototype, "copy end on once pipe read setEncoding write");

const createHash = (name: string): Hash => new Hash(hashNamed(name).create());

export default {
  createHash,
  createHmac: (name: string, key: unknown): Hash => new Hash(hmac.create(hashNamed(name), bytesOf(key))),
  hash: (name: string, data: unknown, encoding: string = "hex") => createHash(name).update(data).digest(encoding),
  getHashes: (): string[] => Object.keys(HASHES),
  ...{ randomUUID, getRandomValues, randomFillSync: getRandomValues, webcrypto },

  randomBytes(size: number, callback?: (error: null, bytes: Buffer) => void): Buffer {
    const bytes = getRandomValues(Buffer.alloc(size));
    if (callback) queueTask(() => callback(null, bytes));
    return bytes;
  },

  randomInt(first: number, second?: number): number {
    const [min, max] = second === undefined ? [0, first] : [first, second];
    const [high = 0n, low = 0n] = getRandomValues(new BigUint64Array(2));
    return min + Number(((high << 64n) | low) % BigInt(max - min));
  },

  timingSafeEqual(a: Uint8Array, b: Uint8Array): boolean {
    if (a.length !== b.length) throw new RangeError("Input buffers must have the same byte length");
    return a.reduce((difference, byte, index) => difference | (byte ^ (b[index] as number)), 0) === 0;
  },
};
