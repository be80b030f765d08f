import type { DescriptorStat } from "../../../../guest-sdk/wasi.generated.js";
import type { GuestCall } from "../../guest-call.js";
import { FileError } from "../files/file-error.js";
import type { GuestPath } from "../files/file-policy.js";
import { type FileStat, isSameFile } from "../files/file-stat.js";
import { type FolderEntry, filesOf, type GuestFiles, type OpenFolder } from "../files/guest-files.js";
import { OpenFile } from "../files/open-file.js";
import { withErrorCode, withStreamError } from "./filesystem-errors.js";
import * as wit from "./filesystem-values.js";
import { chunkLength, InputStream, OutputStream } from "./io-streams.js";
import { Resource } from "./resource.js";

export class DirectoryEntryStream extends Resource {
  readonly #entries: Iterator<FolderEntry, undefined>;

  constructor(call: GuestCall, entries: FolderEntry[]) {
    super(call);
    this.#entries = entries.values();
  }

  readDirectoryEntry(): { type: string; name: string } | undefined {
    const entry = this.#entries.next().value;
    return entry && { type: wit.DESCRIPTOR_TYPES[entry.kind], name: entry.name };
  }
}

/** `descriptor` of `wasi:filesystem/types`. It only translates: all rules are in `GuestFiles`. */
export class Descriptor extends Resource {
  readonly #opened: OpenFile | OpenFolder;

  constructor(call: GuestCall, opened: OpenFile | OpenFolder) {
    super(call, opened instanceof OpenFile ? opened.share() : undefined);
    this.#opened = opened;
  }

  readViaStream(offset: bigint): InputStream {
    const { call } = this;
    let position = offset;
    return this.#onFile((file) => {
      const source = (maxBytes: number): Uint8Array | undefined => {
        const bytes = withStreamError(call, () => file.read(position, maxBytes));
        position += BigInt(bytes.length);
        return bytes.length === 0 && maxBytes > 0 ? undefined : bytes;
      };
      return new InputStream(call, source, file.share());
    });
  }

  writeViaStream(offset: bigint): OutputStream {
    let position = offset;
    return this.#outputStream((file, bytes) => {
      file.write(position, bytes);
      position += BigInt(bytes.length);
    });
  }

  appendViaStream(): OutputStream {
    return this.#outputStream((file, bytes) => file.append(bytes));
  }

  read(length: bigint, offset: bigint): [Uint8Array, boolean] {
    const maxBytes = chunkLength(length);
    const bytes = this.#onFile((file) => file.read(offset, maxBytes));
    return [bytes, bytes.length < maxBytes];
  }

  write(bytes: Uint8Array, offset: bigint): bigint {
    this.#onFile((file) => file.write(offset, bytes));
    return BigInt(bytes.length);
  }

  advise(): void {}

  sync(): void {
    if (this.#opened instanceof OpenFile) this.#onFile((file) => file.sync());
  }

  syncData(): void {
    this.sync();
  }

  getFlags(): wit.DescriptorFlags {
    const access = this.#opened instanceof OpenFile ? this.#opened.access : undefined;
    return { read: access?.canRead ?? true, write: access?.canWrite ?? false, mutateDirectory: !access };
  }

  getType(): string {
    return wit.DESCRIPTOR_TYPES[this.#opened instanceof OpenFile ? "file" : "folder"];
  }

  setSize(size: bigint): void {
    this.#onFile((file) => file.resize(size));
  }

  setTimes(accessed: wit.NewTimestamp, modified: wit.NewTimestamp): void {
    if (this.#opened instanceof OpenFile) this.#onFile((file) => file.setTimes(wit.toNewTimes(accessed, modified)));
    else this.setTimesAt({ symlinkFollow: false }, ".", accessed, modified);
  }

  stat(): DescriptorStat {
    return wit.toDescriptorStat(this.#stat());
  }

  metadataHash(): wit.MetadataHash {
    return wit.toMetadataHash(this.#stat());
  }

  isSameObject(other: Descriptor): boolean {
    return isSameFile(this.#stat(), other.#stat());
  }

  readDirectory(): DirectoryEntryStream {
    const entries = this.#at(".", (files, { from }) => files.list({ path: from }));
    return new DirectoryEntryStream(this.call, entries);
  }

  openAt(how: wit.PathFlags, path: string, flags: wit.OpenFlags, { read, write }: wit.DescriptorFlags): Descriptor {
    const options = { ...flags, read, write, follow: how.symlinkFollow };
    const opened = this.#at(path, (files, at) => files.open(at, options));
    return new Descriptor(this.call, opened);
  }

  statAt(how: wit.PathFlags, path: string): DescriptorStat {
    return wit.toDescriptorStat(this.#at(path, (files, at) => files.stat(at, how.symlinkFollow)));
  }

  metadataHashAt(how: wit.PathFlags, path: string): wit.MetadataHash {
    return wit.toMetadataHash(this.#at(path, (files, at) => files.stat(at, how.symlinkFollow)));
  }

  setTimesAt(how: wit.PathFlags, path: string, accessed: wit.NewTimestamp, modified: wit.NewTimestamp): void {
    this.#at(path, (files, at) => files.setTimes(at, how.symlinkFollow, wit.toNewTimes(accessed, modified)));
  }

  createDirectoryAt(path: string): void {
    this.#at(path, (files, at) => files.makeFolder(at));
  }

  removeDirectoryAt(path: string): void {
    this.#at(path, (files, at) => files.removeFolder(at));
  }

  unlinkFileAt(path: string): void {
    this.#at(path, (files, at) => files.removeFile(at));
  }

  renameAt(oldPath: string, newFolder: Descriptor, newPath: string): void {
    this.#at(oldPath, (files, from) => newFolder.#at(newPath, (_, to) => files.rename(from, to)));
  }

  readlinkAt(path: string): string {
    return this.#at(path, (files, at) => files.readLink(at));
  }

  linkAt(): void {
    this.#at(".", (files) => files.makeLink());
  }

  symlinkAt(): void {
    this.linkAt();
  }

  #stat(): FileStat {
    return this.#opened instanceof OpenFile
      ? this.#onFile((file) => file.stat())
      : this.#at(".", (files, at) => files.stat(at, false));
  }

  #outputStream(write: (file: OpenFile, bytes: Uint8Array) => void): OutputStream {
    const { call } = this;
    return this.#onFile((file) => {
      if (!file.access.canWrite) throw new FileError("EBADF");
      return new OutputStream(
        call,
        { write: (bytes) => withStreamError(call, () => write(file, bytes)) },
        file.share(),
      );
    });
  }

  #onFile<Result>(act: (file: OpenFile) => Result): Result {
    return withErrorCode(() => {
      if (!(this.#opened instanceof OpenFile)) throw new FileError("EISDIR");
      return act(this.#opened);
    });
  }

  #at<Result>(path: string, act: (files: GuestFiles, at: GuestPath) => Result): Result {
    return withErrorCode(() => {
      if (this.#opened instanceof OpenFile) throw new FileError("ENOTDIR");
      return act(filesOf(this.call), { from: this.#opened.path, path });
    });
  }
}
