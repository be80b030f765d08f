// The functions of `fs` that read and write a file's content, by its path or by a descriptor.
import { atEndOfCall, perCall } from "../call.js";
import { type OpenMode, open, readWhole, type Stat, writeTo, writeWhole } from "../filesystem.js";
import { readToEnd } from "../streams.js";
import { drop, type Handle } from "../wit.js";
import { type Buffer, bytesOf, decoded } from "./buffer.js";
import { fail, inNodesWords, onPath } from "./fs-errors.js";
import { Stats } from "./fs-stats.js";
import { missing } from "./missing.js";
import { isOwn } from "./own-folders.js";
import { OUTPUTS, takeInput } from "./stdio.js";

export type Options = string | { encoding?: string | null; flag?: string | number; mode?: unknown } | null | undefined;

export const constants = {
  ...{ F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o40000 },
  ...{ O_RDONLY: 0, O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024 },
};

/** It reads as empty, and takes anything. */
const NULL_DEVICE = 3;
const DEVICES = new Map<unknown, number>([
  ...["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null"].map((path, fd) => [path, fd] as const),
  ...[0, 1, 2].flatMap((fd) => [[`/dev/fd/${fd}`, fd] as const, [`/proc/self/fd/${fd}`, fd] as const]),
]);

interface OpenFile {
  handle: Handle;
  position: number;
  append?: boolean;
  isOwn: boolean;
}

const openFiles = perCall("Files", () => {
  const files = new Map<number, OpenFile>();
  atEndOfCall(() => {
    for (const { handle } of files.values()) drop(handle);
  });
  return files;
});
let lastDescriptor = 16;

export function encodingIn(options: Options): string | null | undefined {
  return typeof options === "string" ? options : options?.encoding;
}

export function readFileSync(file: unknown, options?: Options): string | Buffer {
  const fd = typeof file === "number" ? file : DEVICES.get(file);
  return decoded(fd === undefined ? onPath("open", file, readWhole) : readRest(fd), encodingIn(options));
}

export function writeFileSync(file: unknown, data: unknown, options?: Options, usualFlag: string = "w"): void {
  const bytes = bytesOf(data, encodingIn(options));
  const fd = typeof file === "number" ? file : DEVICES.get(file);
  const flag = (typeof options === "object" && options?.flag) || usualFlag;
  if (fd === undefined) onPath("open", file, (path) => writeWhole(path, bytes, modeOf(flag)));
  else writeSync(fd, bytes);
  const hasMode = fd === undefined && typeof options === "object" && options?.mode !== undefined;
  if (hasMode && !onPath("open", file, isOwn)) missing("a way to set a file's permissions");
}

export function appendFileSync(file: unknown, data: unknown, options?: Options): void {
  writeFileSync(file, data, options, "a");
}

export function openSync(name: unknown, flags?: string | number): number {
  const device = DEVICES.get(name);
  if (device !== undefined) return device;
  const mode = modeOf(flags ?? "r");
  const handle = onPath("open", name, (path) => open(path, mode));
  openFiles().set(++lastDescriptor, { handle, position: 0, append: mode.append, isOwn: onPath("open", name, isOwn) });
  return lastDescriptor;
}

export function closeSync(fd: number): void {
  if (fd <= NULL_DEVICE) return;
  onFile("close", fd, ({ handle }) => drop(handle));
  openFiles().delete(fd);
}

type Range = { offset?: number; length?: number; position?: number | bigint | null };

export function readSync(
  fd: number,
  buffer: Uint8Array,
  from?: number | Range,
  count?: number,
  at?: number | null,
): number {
  const range: Range = typeof from === "object" && from ? from : { offset: from ?? 0, length: count, position: at };
  const { offset = 0, length = buffer.byteLength - offset } = range;
  const position = Number(range.position ?? -1);
  const target = bytesOf(buffer).subarray(offset, offset + length);
  if (fd <= NULL_DEVICE) {
    const bytes = fd === 0 ? takeInput(target.length) : [];
    target.set(bytes);
    return bytes.length;
  }
  return onFile("read", fd, (file) => {
    const start = position < 0 ? file.position : position;
    let done = 0;
    while (done < target.length) {
      const [bytes, isAtEnd] = file.handle.read(BigInt(target.length - done), BigInt(start + done));
      target.set(bytes, done);
      done += bytes.length;
      if (isAtEnd || bytes.length === 0) break;
    }
    if (position < 0) file.position += done;
    return done;
  });
}

export function writeSync(fd: number, data: unknown, ...rest: unknown[]): number {
  const isText = typeof data === "string";
  const [offset, length] = isText ? [] : (rest as (number | undefined)[]);
  const bytes = bytesOf(data, isText ? (rest[1] as string) : undefined)
    .subarray(offset ?? 0)
    .subarray(0, length);
  const position = rest[isText ? 0 : 2];
  if (fd === 1 || fd === 2) OUTPUTS[fd].write(bytes);
  if (fd <= NULL_DEVICE) return bytes.length;
  return onFile("write", fd, (file) => {
    writeTo(file.handle, bytes, file.append ? undefined : typeof position === "number" ? position : file.position);
    if (typeof position !== "number") file.position += bytes.length;
    return bytes.length;
  });
}

export function fstatSync(fd: number): Stats {
  const pipe = { type: "fifo", size: 0n, linkCount: 1n } as Stat;
  return new Stats(fd <= NULL_DEVICE ? pipe : onFile("fstat", fd, ({ handle }) => handle.stat()));
}

export function ftruncateSync(fd: number, size: number = 0): void {
  onFile("ftruncate", fd, ({ handle }) => handle.setSize(BigInt(size)));
}

export function truncateSync(name: unknown, size?: number): void {
  const fd = openSync(name, "r+");
  ftruncateSync(fd, size);
  closeSync(fd);
}

/** As `chmodSync`. */
export function fchmodSync(fd: number): void {
  if (!onFile("fchmod", fd, (file) => file.isOwn)) missing("fs.chmod");
}

export function fsyncSync(fd: number): void {
  if (fd > NULL_DEVICE) onFile("fsync", fd, ({ handle }) => handle.sync());
}

function readRest(fd: number): Uint8Array {
  if (fd <= NULL_DEVICE) return fd === 0 ? takeInput() : new Uint8Array();
  return onFile("read", fd, (file) => {
    const bytes = readToEnd(file.handle.readViaStream(BigInt(file.position)));
    file.position += bytes.length;
    return bytes;
  });
}

function onFile<Result>(syscall: string, fd: number, operate: (file: OpenFile) => Result): Result {
  return inNodesWords(syscall, undefined, () => operate(openFiles().get(fd) ?? fail("bad-descriptor")));
}

function modeOf(flags: string | number): OpenMode {
  if (typeof flags === "number") {
    const has = (bit: number): boolean => (flags & bit) !== 0;
    const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;
    const [create, exclusive, truncate, append] = [O_CREAT, O_EXCL, O_TRUNC, O_APPEND].map(has);
    return { read: !has(O_WRONLY), write: has(O_WRONLY | O_RDWR), create, exclusive, truncate, append };
  }
  const [reads, truncate, append, both, exclusive] = ["r", "w", "a", "+", "x"].map((letter) => flags.includes(letter));
  return { read: reads || both, write: !reads || both, create: !reads, exclusive, truncate, append };
}
