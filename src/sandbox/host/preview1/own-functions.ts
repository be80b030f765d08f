import { type Fd, wasi } from "@bjorn3/browser_wasi_shim";
import type { GuestCall } from "../../guest-call.js";
import { FileError } from "../files/file-error.js";
import { filesOf } from "../files/guest-files.js";
import { randomBytes } from "../random-bytes.js";
import { MONOTONIC_RESOLUTION, monotonicNow, NS_PER_MS, wallNow } from "../time.js";
import { NO_SOCKETS } from "../wasi/sockets.js";
import { FolderFd } from "./folder-fd.js";
import { pollOneoff } from "./poll.js";

export type Preview1Functions = Record<string, (...args: never[]) => unknown>;

/** What the shim gets wrong, or can't do over real files and within limits. Returning nothing is success. */
export function ownFunctions(
  call: GuestCall,
  memory: () => WebAssembly.Memory,
  fds: (Fd | undefined)[],
): Preview1Functions {
  const view = (): DataView => new DataView(memory().buffer);
  const bytesAt = (at: number, length: number): Buffer => Buffer.from(memory().buffer, at, length);
  const folder = (fd: number): FolderFd => {
    const opened = fds[fd];
    if (!(opened instanceof FolderFd)) throw new FileError(opened ? "ENOTDIR" : "EBADF");
    return opened;
  };
  const noSockets = (): number => {
    call.warn(NO_SOCKETS);
    return wasi.ERRNO_NOTSUP;
  };

  /** The pair of functions that hands over a list of strings. */
  const stringList = (name: string, list: () => string[]): Preview1Functions => {
    let encoded: Buffer[] | undefined;
    const strings = (): Buffer[] => (encoded ??= list().map((text) => Buffer.from(`${text}\0`)));
    return {
      [`${name}_sizes_get`]: (countOut: number, sizeOut: number) => {
        const size = strings().reduce((sum, { length }) => sum + length, 0);
        view().setUint32(countOut, strings().length, true);
        view().setUint32(sizeOut, size, true);
      },
      [`${name}_get`]: (pointersOut: number, textOut: number) => {
        let at = textOut;
        for (const [index, text] of strings().entries()) {
          call.chargeBytes(text.length);
          view().setUint32(pointersOut + 4 * index, at, true);
          at += text.copy(bytesAt(at, text.length));
        }
      },
    };
  };

  return {
    ...stringList("args", () => call.spec.args),
    ...stringList("environ", () => environment(call)),
    clock_res_get: (clock: number, out: number) =>
      view().setBigUint64(out, clock === wasi.CLOCKID_REALTIME ? NS_PER_MS : MONOTONIC_RESOLUTION, true),
    clock_time_get: (clock: number, _precision: bigint, out: number) =>
      view().setBigUint64(out, clock === wasi.CLOCKID_REALTIME ? wallNow() : monotonicNow(), true),
    poll_oneoff: (input: number, output: number, count: number, countOut: number) =>
      pollOneoff(call, view(), input, output, count, countOut),
    random_get: (at: number, length: number) => bytesAt(at, length).set(randomBytes(call, length)),
    proc_exit: (code: number) => call.exit(code & 0xff),
    proc_raise: () => wasi.ERRNO_NOSYS,

    path_rename: (oldFd: number, oldAt: number, oldLength: number, newFd: number, newAt: number, newLength: number) =>
      filesOf(call).rename(
        folder(oldFd).at(bytesAt(oldAt, oldLength).toString()),
        folder(newFd).at(bytesAt(newAt, newLength).toString()),
      ),
    path_readlink: (fd: number, at: number, length: number, out: number, outLength: number, countOut: number) => {
      const target = filesOf(call).readLink(folder(fd).at(bytesAt(at, length).toString()));
      view().setUint32(countOut, Buffer.from(target).copy(bytesAt(out, outLength)), true);
    },
    path_link: () => filesOf(call).makeLink(),
    path_symlink: () => filesOf(call).makeLink(),

    sock_accept: noSockets,
    sock_recv: noSockets,
    sock_send: noSockets,
    sock_shutdown: noSockets,
  };
}

/** Preview 1 has no working directory. Go takes it from `PWD`. */
function environment(call: GuestCall): string[] {
  const variables = new Map([...call.ask("environment"), ["PWD", call.session().cwd]]);
  return [...variables].map(([name, value]) => `${name}=${value}`);
}
