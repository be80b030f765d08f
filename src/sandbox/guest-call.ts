import type { SessionInfo } from "../../guest-sdk/wit.generated.js";
import type { Grants } from "../event/grants.js";
import type { AnswerTo, Arguments, RequestName } from "./requests.js";

/** A Wasm hook as a worker knows it. It is sent once, not with each event. */
export interface GuestSpec {
  /** Absent: a default that grows with the event. */
  fuel?: number;
  memoryBytes: number;
  timeoutMs: number;
  grants: Grants;
  /** The handler's `config`, as JSON. */
  config: string;
  /** The module's path, then the handler's `args`. */
  args: string[];
  /** For a script that was a command. `cwd` is where that would have gone, in place of the agent's folder. */
  script?: { cwd?: string };
  /** The project's real path. */
  workspace?: string;
  /** The user's home, and Barbless's own folders: what a workspace must not give away should it contain them. */
  userHome: string;
  ownFolders: string[];
  /** The folder on the host that has the hook's `home/` and `tmp/`. It may not exist yet. */
  privateFolder: string;
  /** The same for its `state/`, which no other hook ever shares. */
  ownFolder: string;
}

/** Where a guest finds its private home and temp folders, which are `HOME` and `TMPDIR` to it. */
export const GUEST_HOME: string = "/.barbless/home";
export const GUEST_TMP: string = "/.barbless/tmp";

/** Collects what a guest prints, up to the output limit. */
export interface Output {
  write(bytes: Uint8Array): void;
}

/** The running call, as the host interfaces see it. What throws here ends the call: let it pass through. */
export interface GuestCall {
  readonly spec: GuestSpec;
  readonly stdout: Output;
  readonly stderr: Output;
  session(): SessionInfo;
  /** The event for a classic guest; empty for a typed one. */
  stdin(): Uint8Array;
  /** Takes fuel for work that the host does, at about one unit for 10 ns, and checks the deadline. */
  charge(fuel: number): void;
  /** Takes fuel for moving so many bytes. */
  chargeBytes(count: number): void;
  /** Counts memory that the host holds for the guest against its cap, until the call ends. */
  reserve(bytes: number): void;
  /** Sleeps, or ends the call as a timeout if the deadline comes first. */
  sleep(ms: number): void;
  /** Has the main thread serve a capability, and waits. Throws the `HostError` that the capability threw. */
  ask<Name extends RequestName>(name: Name, ...args: Arguments<Name>): AnswerTo<Name>;
  /** Tells the user of a refused or missing capability, whatever the guest makes of the error. Repeats are dropped. */
  warn(sentence: string): void;
  /**
   * Registers a resource that the guest now has a handle to. Call the result when the guest drops it. `close` runs then,
   * or when the call ends, and is told if a limit or a crash ended it. An instance with a handle left open is not used again.
   */
  hold(close?: (isCutOff?: boolean) => void): () => void;
  setExitCode(code: number): void;
  exit(code: number): never;
}

/** Host interfaces by name without version, as jco's bindings take them. */
export type HostImports = Record<string, Record<string, unknown>>;

/** Host interfaces are made once for each worker. This gives them the call that is running. */
export type CurrentCall = () => GuestCall;
