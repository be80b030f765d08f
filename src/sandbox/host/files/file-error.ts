import { codeOf } from "../../../system/errors.js";
import { plainText } from "../../../system/plain-text.js";
import type { GuestCall } from "../../guest-call.js";

/** An error for the guest. Like the error of a failed system call, it has a `code` such as `ENOENT`. */
export class FileError extends Error {
  constructor(readonly code: string) {
    super(code);
  }
}

/** Fails an operation and tells the user why, since the guest may swallow the error. */
export function refuse(call: GuestCall, sentence: string, code: string = "EACCES"): never {
  call.warn(plainText(sentence));
  throw new FileError(code);
}

/** The code of a failed file operation. Any other error, such as the end of the call, is thrown again. */
export function errnoOf(error: unknown): string {
  const code = codeOf(error);
  if (typeof code !== "string" || !/^E[A-Z0-9]+$/.test(code)) throw error;
  return code;
}
