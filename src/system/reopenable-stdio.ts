// Node joins a child by sockets, and Linux refuses to open a socket as /dev/stdin, /dev/stdout or /dev/stderr.
// Scripts do that, and it works under some agents, and on macOS. So they get a file to read and pipes to write.
import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "./errors.js";

export interface Stdio {
  /** The child's three descriptors. Close them once it has started. */
  child: [number, number, number];
  /** The ends from which its stdout and stderr are read. */
  output: [number, number];
}

const { O_RDONLY, O_WRONLY, O_RDWR, O_NONBLOCK, O_DIRECTORY } = constants;
/** Opens a file that never has a name, in the given folder. Node has no constant for it. */
export const O_TMPFILE: number = 0o20000000 | O_DIRECTORY;

let unavailable = process.platform !== "linux";

/** Undefined where sockets must do: they need no folder to write in, and no mkfifo. */
export function openStdio(stdin: string | Uint8Array): Stdio | undefined {
  if (unavailable) return undefined;
  const opened: number[] = [];
  const keep = (fd: number): number => opened[opened.push(fd) - 1] as number;
  try {
    const output: Stdio["output"] = [keep(takePipe()), keep(takePipe())];
    const file = keep(openSync("/dev/shm", O_TMPFILE | O_RDWR, 0o600));
    writeFileSync(file, stdin);
    const reopen = (fd: number, flags: number): number => keep(openSync(`/proc/self/fd/${fd}`, flags));
    const child: Stdio["child"] = [reopen(file, O_RDONLY), reopen(output[0], O_WRONLY), reopen(output[1], O_WRONLY)];
    closeSync(file);
    return { child, output };
  } catch (error) {
    for (const fd of opened) closeSync(fd);
    unavailable = !["ENOSPC", "EMFILE"].includes(codeOf(error) ?? "");
    return undefined;
  }
}

const spare: number[] = [];
let batchSize = 8;

/** Node can't make a pipe, and starting mkfifo costs as much as a hook does, so they are made in batches. */
function takePipe(): number {
  if (spare.length > 0) return spare.pop() as number;
  const folder = mkdtempSync(join(tmpdir(), "barbless-pipes-"));
  try {
    const names = Array.from({ length: batchSize }, (_, index) => String(index));
    execFileSync("mkfifo", names, { cwd: folder, env: { PATH: "/usr/bin:/bin" }, stdio: "ignore" });
    for (const name of names) spare.push(openSync(join(folder, name), O_RDONLY | O_NONBLOCK));
    batchSize = 64;
    return spare.pop() as number;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
