import type * as wit from "./wit.generated.js";

export type { FileStatus } from "./wit.generated.js";

export interface FileInfo {
  kind: "file" | "folder" | "other";
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

/** The SDK gives text where the WIT has bytes. */
type AsText<Fields> = { [Name in keyof Fields]: Uint8Array extends Fields[Name] ? string : Fields[Name] };

export interface Invocation extends AsText<wit.Invocation> {}
export interface Completion extends AsText<wit.Completion> {}

/** All that the SDK asks of whatever runs it. Each function may throw a `HostError`. */
export interface Host {
  stateGet: wit.StateInterface["get"];
  stateSet: wit.StateInterface["set"];
  stateSwap: wit.StateInterface["swap"];
  stateKeys: wit.StateInterface["keys"];
  transcriptTail: wit.TranscriptInterface["tail"];
  gitRoot: wit.GitInterface["root"];
  gitBranch: wit.GitInterface["branch"];
  gitBranchIn: wit.GitInterface["branchIn"];
  gitStatus: wit.GitInterface["status"];
  gitStaged: wit.GitInterface["staged"];
  exec(invocation: Invocation): Completion;
  variable(name: string): string | undefined;
  /** A relative path starts at the workspace. Those that look give `undefined` where there is nothing. */
  readFile(path: string): Uint8Array | undefined;
  fileInfo(path: string): FileInfo | undefined;
  listFolder(path: string): string[] | undefined;
  /** Makes the folders on the way. */
  writeFile(path: string, content: Uint8Array, append: boolean): void;
  removeFile(path: string): void;
}
