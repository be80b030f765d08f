import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import { FileError } from "../files/file-error.js";
import type { OpenFile } from "../files/open-file.js";
import { type Answer, fdstat, filestat, OK, toNewTimes } from "./values.js";

/** An open file, with the position that Preview 1 keeps for it. A failure is thrown, for `withErrno`. */
export class FileFd extends Fd {
  readonly #file: OpenFile;
  readonly #release: () => void;
  #flags: number;
  #position = 0n;

  constructor(file: OpenFile, flags: number) {
    super();
    this.#file = file;
    this.#release = file.share();
    this.#flags = flags;
  }

  override fd_close(): number {
    this.#release();
    return wasi.ERRNO_SUCCESS;
  }

  override fd_fdstat_get(): Answer<{ fdstat: wasi.Fdstat }> {
    const { canRead, canWrite } = this.#file.access;
    const lacking =
      (canRead ? 0 : wasi.RIGHTS_FD_READ | wasi.RIGHTS_FD_READDIR) | (canWrite ? 0 : wasi.RIGHTS_FD_WRITE);
    return fdstat(wasi.FILETYPE_REGULAR_FILE, this.#flags, lacking);
  }

  override fd_fdstat_set_flags(flags: number): number {
    this.#flags = flags;
    return wasi.ERRNO_SUCCESS;
  }

  override fd_filestat_get(): Answer<{ filestat: wasi.Filestat }> {
    return filestat(this.#file.stat());
  }

  override fd_filestat_set_size(size: bigint): number {
    this.#file.resize(size);
    return wasi.ERRNO_SUCCESS;
  }

  override fd_filestat_set_times(accessed: bigint, modified: bigint, flags: number): number {
    this.#file.setTimes(toNewTimes(accessed, modified, flags));
    return wasi.ERRNO_SUCCESS;
  }

  override fd_pread(size: number, offset: bigint): Answer<{ data: Uint8Array }> {
    return { ...OK, data: this.#file.read(offset, size) };
  }

  override fd_read(size: number): Answer<{ data: Uint8Array }> {
    const answer = this.fd_pread(size, this.#position);
    this.#position += BigInt(answer.data.length);
    return answer;
  }

  override fd_pwrite(data: Uint8Array, offset: bigint): Answer<{ nwritten: number }> {
    this.#file.write(offset, data);
    return { ...OK, nwritten: data.length };
  }

  override fd_write(data: Uint8Array): Answer<{ nwritten: number }> {
    if (this.#flags & wasi.FDFLAGS_APPEND) {
      this.#file.append(data);
      this.#position = this.#file.stat().size;
    } else {
      this.#file.write(this.#position, data);
      this.#position += BigInt(data.length);
    }
    return { ...OK, nwritten: data.length };
  }

  override fd_seek(offset: bigint, whence: number): Answer<{ offset: bigint }> {
    const start = whence === wasi.WHENCE_END ? this.#file.stat().size : [0n, this.#position][whence];
    if (start === undefined || start + offset < 0n) throw new FileError("EINVAL");
    this.#position = start + offset;
    return this.fd_tell();
  }

  override fd_tell(): Answer<{ offset: bigint }> {
    return { ...OK, offset: this.#position };
  }

  override fd_sync(): number {
    this.#file.sync();
    return wasi.ERRNO_SUCCESS;
  }
}
