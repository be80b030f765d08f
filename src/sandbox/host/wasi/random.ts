import type { CurrentCall, HostImports } from "../../guest-call.js";
import { randomBytes } from "../random-bytes.js";

/** `wasi:random`. The insecure kind is the secure kind. */
export function randomImports(current: CurrentCall): HostImports {
  const bytes = (count: bigint): Uint8Array => randomBytes(current(), Number(count));
  const u64 = (): bigint => new DataView(bytes(8n).buffer).getBigUint64(0);
  return {
    "wasi:random/random": { getRandomBytes: bytes, getRandomU64: u64 },
    "wasi:random/insecure": { getInsecureRandomBytes: bytes, getInsecureRandomU64: u64 },
    "wasi:random/insecure-seed": { insecureSeed: () => [u64(), u64()] },
  };
}
