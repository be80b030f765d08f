import { wasi } from "@bjorn3/browser_wasi_shim";
import { errnoOf } from "../files/file-error.js";

/** Runs one function of Preview 1, and gives its error number. */
export function withErrno(act: () => unknown): number {
  try {
    return (act() as number | undefined) ?? wasi.ERRNO_SUCCESS;
  } catch (error) {
    const errno: unknown = wasi[`ERRNO_${errnoOf(error).slice(1)}` as keyof typeof wasi];
    return typeof errno === "number" ? errno : wasi.ERRNO_IO;
  }
}
