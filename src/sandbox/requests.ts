import type { Completion, FileStatus, Invocation } from "../../guest-sdk/wit.generated.js";
import type { ToolResult } from "../event/event.js";
import type { HttpResponse } from "../system/net/client.js";
import type { GuestRequest, RequestFailure } from "./capabilities/net.js";
import type { Guest } from "./protocol.js";

/** All that a worker can ask of the main thread. The types say nothing of sizes or paths: a guest chooses those. */
interface Requests {
  /** The worker's own, the first time that it meets a guest. */
  guest(): Guest;
  stdin(): string;
  payload(): string;
  toolInput(): string | undefined;
  toolResult(): ToolResult | undefined;
  environment(): [name: string, value: string][];
  withheldVariables(names: string[]): string[];
  noteAbsent(paths: string[]): void;
  stateGet(key: string): string | undefined;
  stateSet(key: string, value?: string): void;
  stateSwap(key: string, expected?: string, value?: string): boolean;
  stateKeys(): string[];
  transcriptTail(maxBytes: number): string;
  gitRoot(): string | undefined;
  gitBranch(): string | undefined;
  gitBranchIn(folder: string): string | undefined;
  gitStatus(): FileStatus[];
  gitStaged(): string[];
  exec(invocation: Invocation): Completion;
  request(request: GuestRequest): HttpResponse | RequestFailure;
}

export type RequestName = keyof Requests;
export type Arguments<Name extends RequestName> = Parameters<Requests[Name]>;
export type AnswerTo<Name extends RequestName> = ReturnType<Requests[Name]>;
