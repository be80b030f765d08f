import type { CurrentCall, HostImports } from "../../guest-call.js";
import { cliImports } from "./cli.js";
import { clockImports } from "./clocks.js";
import { filesystemImports } from "./filesystem.js";
import { IoError } from "./io-error.js";
import { Pollable } from "./io-poll.js";
import { InputStream, OutputStream } from "./io-streams.js";
import { randomImports } from "./random.js";
import { socketImports } from "./sockets.js";

/** All of WASI 0.2 that the `wasi:cli/command` world imports. */
export function wasiImports(current: CurrentCall): HostImports {
  return {
    "wasi:io/error": { Error: IoError },
    "wasi:io/poll": { Pollable, poll: Pollable.poll },
    "wasi:io/streams": { InputStream, OutputStream },
    ...cliImports(current),
    ...clockImports(current),
    ...filesystemImports(current),
    ...randomImports(current),
    ...socketImports(current),
  };
}
