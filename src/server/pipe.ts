import { execFile } from "node:child_process";
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { promisify } from "node:util";

const SYSTEM_PATH = "/usr/bin:/bin:/run/current-system/sw/bin";

export async function makePipes(paths: readonly string[]): Promise<void> {
  await promisify(execFile)("mkfifo", ["-m", "600", ...paths], { env: { PATH: SYSTEM_PATH } });
}

/** Opens a named pipe for reading. Holding both its ends means that it never waits and never ends. */
export function readPipe(path: string): Socket {
  return open(path, constants.O_RDWR, { writable: false });
}

/** Opens a named pipe for writing. It throws if nobody reads it, and closes on the first write after the reader left. */
export function writePipe(path: string): Socket {
  return open(path, constants.O_WRONLY, { readable: false });
}

/** Opens a named pipe for writing. What is written waits there for a reader. */
export function heldPipe(path: string): Socket {
  return open(path, constants.O_RDWR, { readable: false });
}

/** Writes a short text to a named pipe. It throws if nobody reads it. */
export function tell(path: string, text: string): void {
  const fd = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  try {
    writeSync(fd, text);
  } finally {
    closeSync(fd);
  }
}

function open(path: string, access: number, options: SocketConstructorOpts): Socket {
  return new Socket({ fd: openSync(path, access | constants.O_NONBLOCK), ...options }).on("error", () => {});
}
