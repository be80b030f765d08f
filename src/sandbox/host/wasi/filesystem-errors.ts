import type { GuestCall } from "../../guest-call.js";
import { errnoOf } from "../files/file-error.js";
import { type IoError, streamFailure } from "./io-error.js";
import { witError } from "./resource.js";

const ERROR_CODES: Record<string, string> = {
  EACCES: "access",
  EAGAIN: "would-block",
  EBADF: "bad-descriptor",
  EBUSY: "busy",
  EDQUOT: "quota",
  EEXIST: "exist",
  EFBIG: "file-too-large",
  EILSEQ: "illegal-byte-sequence",
  EINVAL: "invalid",
  EISDIR: "is-directory",
  ELOOP: "loop",
  EMFILE: "quota",
  ENAMETOOLONG: "name-too-long",
  ENOENT: "no-entry",
  ENOMEM: "insufficient-memory",
  ENOSPC: "insufficient-space",
  ENOTDIR: "not-directory",
  ENOTEMPTY: "not-empty",
  ENOTSUP: "unsupported",
  EOVERFLOW: "overflow",
  EPERM: "not-permitted",
  EROFS: "read-only",
  ETXTBSY: "text-file-busy",
  EXDEV: "cross-device",
};

/** Runs a file operation whose failure is an `error-code`. */
export function withErrorCode<Result>(act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw witError(ERROR_CODES[errnoOf(error)] ?? "io");
  }
}

/** Runs a file operation whose failure is a `stream-error`. */
export function withStreamError<Result>(call: GuestCall, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    const errno = errnoOf(error);
    throw streamFailure(call, errno, new FilesystemFailure(ERROR_CODES[errno] ?? "io"));
  }
}

export function filesystemErrorCode({ cause }: IoError): string | undefined {
  return cause instanceof FilesystemFailure ? cause.code : undefined;
}

class FilesystemFailure {
  constructor(readonly code: string) {}
}
