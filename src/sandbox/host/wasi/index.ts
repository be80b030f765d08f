import type { CurrentCall, HostImports } from "../../guest-call.js";
import { randomBytes } from "../random-bytes.js";
import { cliImports } from "./cli.js";
import { clockImports } from "./clocks.js";
import { Descriptor, DirectoryEntryStream } from "./filesystem-descriptor.js";
import { filesystemErrorCode } from "./filesystem-errors.js";
import { IoError } from "./io-error.js";
import { Pollable } from "./io-poll.js";
import { InputStream, OutputStream } from "./io-streams.js";
import { socketImports } from "./sockets.js";

/** All of WASI 0.2 that the `wasi:cli/command` world imports. */
export function wasiImports(current: CurrentCall): HostImports {
  const bytes = (count: bigint): Uint8Array => randomBytes(current(), Number(count));
  const u64 = (): bigint => new DataView(bytes(8n).buffer).getBigUint64(0);
  return {
    "wasi:io/error": { Error: IoError },
    "wasi:io/poll": { Pollable, poll: Pollable.poll },
    "wasi:io/streams": { InputStream, OutputStream },
    // With `/` as the one preopen, the paths in an event work as they are.
    "wasi:filesystem/preopens": { getDirectories: () => [[new Descriptor(current(), { path: "/" }), "/"]] },
    "wasi:filesystem/types": { Descriptor, DirectoryEntryStream, filesystemErrorCode },
    "wasi:random/random": { getRandomBytes: bytes, getRandomU64: u64 },
    // The insecure kind is the secure kind.
    "wasi:random/insecure": { getInsecureRandomBytes: bytes, getInsecureRandomU64: u64 },
    "wasi:random/insecure-seed": { insecureSeed: () => [u64(), u64()] },
    ...cliImports(current),
    ...clockImports(current),
    ...socketImports(current),
  };
}
