import { WASI } from "@bjorn3/browser_wasi_shim";
import { MAX_PATH_LENGTH } from "../../../system/links.js";
import type { CurrentCall, GuestCall } from "../../guest-call.js";
import { FileError } from "../files/file-error.js";
import { withErrno } from "./errno.js";
import { RootFd } from "./folder-fd.js";
import { ownFunctions, type Preview1Functions } from "./own-functions.js";
import { OutputFd, StdinFd } from "./stdio-fd.js";

const MAX_IOVECS = 1_024;
const FUEL_PER_IOVEC = 50;

/** The functions that take a list of buffers as their second and third arguments. */
const WITH_IOVECS = new Set(["fd_read", "fd_pread", "fd_write", "fd_pwrite"]);

/** Which arguments are the lengths of paths. */
const PATH_LENGTHS: Record<string, number[]> = {
  path_create_directory: [2],
  path_filestat_get: [3],
  path_filestat_set_times: [3],
  path_open: [3],
  path_readlink: [2],
  path_remove_directory: [2],
  path_rename: [2, 5],
  path_unlink_file: [2],
};

/** The `wasi_snapshot_preview1` functions for one instance, which serves one call. */
export function preview1Imports(current: CurrentCall, memory: () => WebAssembly.Memory): WebAssembly.ModuleImports {
  const call = current();
  const fds = [new StdinFd(call), new OutputFd(call, call.stdout), new OutputFd(call, call.stderr), new RootFd(call)];
  const shim = new WASI([], [], fds, { debug: false });
  shim.inst = {
    exports: {
      get memory(): WebAssembly.Memory {
        return memory();
      },
    },
  };
  const functions: Preview1Functions = { ...shim.wasiImport, ...ownFunctions(call, memory, fds) };

  const guarded =
    (name: string, act: Preview1Functions[string]) =>
    (...signed: unknown[]): number =>
      withErrno(() => {
        // Every 32-bit argument of Preview 1 is unsigned.
        const args = signed.map((value) => (typeof value === "number" ? value >>> 0 : value));
        if (WITH_IOVECS.has(name)) admitIovecs(call, memory(), name, Number(args[1]), Number(args[2]));
        if (PATH_LENGTHS[name]?.some((at) => Number(args[at]) > MAX_PATH_LENGTH)) throw new FileError("ENAMETOOLONG");
        return act(...(args as never[]));
      });
  return Object.fromEntries(Object.entries(functions).map(([name, act]) => [name, guarded(name, act)]));
}

/** The shim copies whatever a guest lists, and all the buffers of a list may cover the same memory. */
function admitIovecs(call: GuestCall, { buffer }: WebAssembly.Memory, name: string, list: number, count: number): void {
  if (!(count <= MAX_IOVECS)) throw new FileError("EINVAL");
  const view = new DataView(buffer);
  let total = 0;
  for (let at = list; at < list + 8 * count; at += 8) {
    const length = view.getUint32(at + 4, true);
    if (view.getUint32(at, true) + length > buffer.byteLength) throw new FileError("EFAULT");
    total += length;
  }
  if (total > buffer.byteLength) throw new FileError("EINVAL");
  call.charge(count * FUEL_PER_IOVEC);
  if (name.endsWith("write")) call.chargeBytes(total);
}
