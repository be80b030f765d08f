import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import type { GuestCall, Output } from "../../guest-call.js";
import { readStdin } from "../stdin.js";
import { type Answer, fdstat, OK } from "./values.js";

/** Like a pipe, so that no guest takes it for a terminal. */
abstract class PipeFd extends Fd {
  constructor(protected readonly call: GuestCall) {
    super();
  }

  override fd_fdstat_get(): Answer<{ fdstat: wasi.Fdstat }> {
    return fdstat(wasi.FILETYPE_UNKNOWN, 0, wasi.RIGHTS_FD_SEEK | wasi.RIGHTS_FD_TELL);
  }

  override fd_fdstat_set_flags(): number {
    return wasi.ERRNO_SUCCESS;
  }

  override fd_filestat_get(): Answer<{ filestat: wasi.Filestat }> {
    return { ...OK, filestat: new wasi.Filestat(0n, wasi.FILETYPE_UNKNOWN, 0n) };
  }

  override fd_seek(): Answer<{ offset: bigint }> {
    return { ret: wasi.ERRNO_SPIPE, offset: 0n };
  }
}

export class StdinFd extends PipeFd {
  override fd_read(size: number): Answer<{ data: Uint8Array }> {
    const data = readStdin(this.call, size) ?? new Uint8Array();
    this.call.chargeBytes(data.length);
    return { ...OK, data };
  }
}

export class OutputFd extends PipeFd {
  readonly #output: Output;

  constructor(call: GuestCall, output: Output) {
    super(call);
    this.#output = output;
  }

  override fd_write(data: Uint8Array): Answer<{ nwritten: number }> {
    this.#output.write(data);
    return { ...OK, nwritten: data.length };
  }
}
