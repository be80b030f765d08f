import type { CurrentCall, HostImports } from "../../guest-call.js";
import { Descriptor, DirectoryEntryStream } from "./filesystem-descriptor.js";
import { filesystemErrorCode } from "./filesystem-errors.js";

/** `wasi:filesystem`. With `/` as the one preopen, the paths in an event work as they are. */
export function filesystemImports(current: CurrentCall): HostImports {
  return {
    "wasi:filesystem/preopens": { getDirectories: () => [[new Descriptor(current(), { path: "/" }), "/"]] },
    "wasi:filesystem/types": { Descriptor, DirectoryEntryStream, filesystemErrorCode },
  };
}
