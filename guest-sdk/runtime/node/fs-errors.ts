import { workingFolder } from "../environment.js";
import { errorCodeOf, fileHooks } from "../filesystem.js";
import { invalidType } from "./buffer.js";
import { fileURLToPath } from "./file-url.js";
import { noteAbsent, placed, withOwnTemporary } from "./own-folders.js";

Object.assign(fileHooks, { onAbsent: noteAbsent, placed });

/** From WASI's `error-code` to Node's code, number and words. */
const ERRORS: Record<string, [string, number, string]> = {
  "not-permitted": ["EPERM", 1, "operation not permitted"],
  "no-entry": ["ENOENT", 2, "no such file or directory"],
  "bad-descriptor": ["EBADF", 9, "bad file descriptor"],
  access: ["EACCES", 13, "permission denied"],
  exist: ["EEXIST", 17, "file already exists"],
  "cross-device": ["EXDEV", 18, "cross-device link not permitted"],
  "not-directory": ["ENOTDIR", 20, "not a directory"],
  "is-directory": ["EISDIR", 21, "illegal operation on a directory"],
  invalid: ["EINVAL", 22, "invalid argument"],
  "file-too-large": ["EFBIG", 27, "file too large"],
  "insufficient-space": ["ENOSPC", 28, "no space left on device"],
  "read-only": ["EROFS", 30, "read-only file system"],
  "name-too-long": ["ENAMETOOLONG", 36, "name too long"],
  "not-empty": ["ENOTEMPTY", 39, "directory not empty"],
  loop: ["ELOOP", 40, "too many symbolic links encountered"],
  quota: ["EDQUOT", 122, "disk quota exceeded"],
};

/** Calls `operate` with the absolute path, and turns its failure into the error that Node would throw. */
export function onPath<Result>(syscall: string, name: unknown, operate: (path: string) => Result): Result {
  const path = textOf(name);
  return inNodesWords(syscall, path, () => operate(absolute(path)));
}

export function inNodesWords<Result>(syscall: string, path: string | undefined, operate: () => Result): Result {
  try {
    return operate();
  } catch (error) {
    const wasiCode = errorCodeOf(error);
    if (wasiCode === undefined) throw error;
    const [code, number, words] = ERRORS[wasiCode] ?? ["EIO", 5, "i/o error"];
    const message = `${code}: ${words}, ${syscall}${path === undefined ? "" : ` '${path}'`}`;
    throw Object.assign(new Error(message), { errno: -number, code, syscall, path });
  }
}

export function fail(wasiCode: string): never {
  throw { payload: wasiCode };
}

export function textOf(name: unknown): string {
  if (typeof name === "string") return name;
  if (name instanceof Uint8Array) return String(name);
  if (Object(name) === name && "href" in (name as object)) return fileURLToPath(name);
  throw invalidType("path", "string or an instance of Buffer or URL", name);
}

export function absolute(path: string): string {
  if (path === "") fail("no-entry");
  return path.startsWith("/") ? withOwnTemporary(path) : `${workingFolder().path}/${path}`;
}
