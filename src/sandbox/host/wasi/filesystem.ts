import type { CurrentCall, HostImports } from "../../guest-call.js";

export function filesystemImports(_current: CurrentCall): HostImports {
  return {
    "wasi:filesystem/preopens": { getDirectories: () => [] },
    "wasi:filesystem/types": {
      Descriptor: class {},
      DirectoryEntryStream: class {},
      filesystemErrorCode: () => undefined,
    },
  };
}
