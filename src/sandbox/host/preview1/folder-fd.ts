import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import type { GuestCall } from "../../guest-call.js";
import { FileError } from "../files/file-error.js";
import type { GuestPath } from "../files/file-policy.js";
import { type FolderEntry, filesOf, type GuestFiles, type OpenFolder } from "../files/guest-files.js";
import { OpenFile } from "../files/open-file.js";
import { FileFd } from "./file-fd.js";
import { type Answer, FILETYPES, fdstat, filestat, OK, toNewTimes } from "./values.js";

const FOLLOW_LINKS = 1;
const FUEL_PER_ENTRY = 200;
/** About what the host keeps for a descriptor, besides its path. The shim never uses a number again. */
const FD_BYTES = 128;

/** An open folder. It only translates: all rules are in `GuestFiles`. A failure is thrown, for `withErrno`. */
export class FolderFd extends Fd {
  readonly #call: GuestCall;
  readonly #folder: OpenFolder;
  #entries?: FolderEntry[];

  constructor(call: GuestCall, folder: OpenFolder) {
    super();
    this.#call = call;
    this.#folder = folder;
  }

  get files(): GuestFiles {
    return filesOf(this.#call);
  }

  at(path: string): GuestPath {
    return { from: this.#folder.path, path };
  }

  override fd_fdstat_get(): Answer<{ fdstat: wasi.Fdstat }> {
    return fdstat(wasi.FILETYPE_DIRECTORY);
  }

  override fd_filestat_get(): Answer<{ filestat: wasi.Filestat }> {
    return this.path_filestat_get(0, ".");
  }

  override fd_read(): never {
    throw new FileError("EISDIR");
  }

  /** Go skips an entry whose inode is 0. The real one would take a system call for each. */
  override fd_readdir_single(cookie: bigint): Answer<{ dirent: wasi.Dirent | null }> {
    this.#call.charge(FUEL_PER_ENTRY);
    if (cookie === 0n || !this.#entries) this.#entries = this.files.list(this.#folder);
    const entry = this.#entries[Number(cookie)];
    return {
      ...OK,
      dirent: entry ? new wasi.Dirent(cookie + 1n, cookie + 1n, entry.name, FILETYPES[entry.kind]) : null,
    };
  }

  override path_open(
    lookup: number,
    path: string,
    how: number,
    rights: bigint,
    _inherited: bigint,
    flags: number,
  ): Answer<{ fd_obj: Fd }> {
    const opened = this.files.open(this.at(path), {
      follow: (lookup & FOLLOW_LINKS) !== 0,
      read: (rights & BigInt(wasi.RIGHTS_FD_READ)) !== 0n,
      write: (rights & BigInt(wasi.RIGHTS_FD_WRITE)) !== 0n,
      create: (how & wasi.OFLAGS_CREAT) !== 0,
      exclusive: (how & wasi.OFLAGS_EXCL) !== 0,
      truncate: (how & wasi.OFLAGS_TRUNC) !== 0,
      directory: (how & wasi.OFLAGS_DIRECTORY) !== 0,
    });
    this.#call.reserve(FD_BYTES + path.length + this.#folder.path.length);
    return { ...OK, fd_obj: opened instanceof OpenFile ? new FileFd(opened, flags) : new FolderFd(this.#call, opened) };
  }

  override path_filestat_get(lookup: number, path: string): Answer<{ filestat: wasi.Filestat }> {
    return filestat(this.files.stat(this.at(path), (lookup & FOLLOW_LINKS) !== 0));
  }

  override path_filestat_set_times(
    lookup: number,
    path: string,
    accessed: bigint,
    modified: bigint,
    flags: number,
  ): number {
    this.files.setTimes(this.at(path), (lookup & FOLLOW_LINKS) !== 0, toNewTimes(accessed, modified, flags));
    return wasi.ERRNO_SUCCESS;
  }

  override path_create_directory(path: string): number {
    this.files.makeFolder(this.at(path));
    return wasi.ERRNO_SUCCESS;
  }

  override path_remove_directory(path: string): number {
    this.files.removeFolder(this.at(path));
    return wasi.ERRNO_SUCCESS;
  }

  override path_unlink_file(path: string): number {
    this.files.removeFile(this.at(path));
    return wasi.ERRNO_SUCCESS;
  }
}

/** The one preopen. */
export class RootFd extends FolderFd {
  constructor(call: GuestCall) {
    super(call, { path: "/" });
  }

  override fd_prestat_get(): Answer<{ prestat: wasi.Prestat }> {
    return { ...OK, prestat: wasi.Prestat.dir("/") };
  }
}
