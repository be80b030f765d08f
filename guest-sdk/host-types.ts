export interface FileStatus {
  /** Relative to the repository's root. */
  path: string;
  /** The two letters of `git status --porcelain`: the index, then the work tree. */
  code: string;
}

export interface FileInfo {
  kind: "file" | "folder" | "other";
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

export interface Invocation {
  program: string;
  args: string[];
  stdin?: string;
  cwd?: string;
}

export interface Completion {
  /** 128 plus the signal's number, if a signal ended the program. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** All that the SDK asks of whatever runs it. Each function may throw a `HostError`. */
export interface Host {
  stateGet(key: string): string | undefined;
  stateSet(key: string, value: string | undefined): void;
  stateSwap(key: string, expected: string | undefined, value: string | undefined): boolean;
  stateKeys(): string[];
  transcriptTail(maxBytes: number): string;
  gitRoot(): string | undefined;
  gitBranch(): string | undefined;
  gitStatus(): FileStatus[];
  gitStaged(): string[];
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
