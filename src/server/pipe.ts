import { execFile } from "node:child_process";
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { promisify } from "node:util";

const SYSTEM_PATH = "/usr/bin:/bin:/run/current-system/sw/bin";

export async function makePipes(paths: readonly string[]): Promise<void> {
  await promisify(execFile)("mkfifo", ["-m", "600", ...paths], { env: { PATH: SYSTEM_PATH } });
}

/** Opens a named pipe for reading. Holding both its ends means that it never waits and never ends. */
export function readPipe(path: string): Socket {
  return quiet(new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), writable: false }));
}

/** Opens a named pipe for writing. It throws if nobody reads it, and closes on the first write after the reader left. */
export function writePipe(path: string): Socket {
  return quiet(new Socket({ fd: openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), readable: false }));
}

function quiet(socket: Socket): Socket {
  return socket.on("error", () => {});
}
