// What passes between the main thread and a worker.

import type { MessagePort } from "node:worker_threads";
import type { SessionInfo } from "../../guest-sdk/wit.generated.js";
import type { RunStatus } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import type { GuestSpec } from "./guest-call.js";
import type { HostError } from "./host-error.js";
import type { Artifact } from "./load/load.js";
import type { AnswerTo, Arguments, RequestName } from "./requests.js";
import type { WitEvent, WitVerdict } from "./wit-values.js";

/** A hook that workers can run. A worker asks for it by its id the first time, and keeps it. */
export interface Guest {
  id: number;
  spec: GuestSpec;
  artifact: Artifact;
}

/** One event, for one or more guests in turn. */
export interface Task {
  guests: number[];
  /** Absent if no guest is typed. */
  event?: WitEvent;
  eventBytes: number;
  /** Most guards ask for it, and a request would cost them a trip. */
  session: Omit<SessionInfo, "workspace">;
  /** Its texts need `unpackTexts`, as a response's may. */
  isPacked?: true;
}

export interface GuestResult {
  status: RunStatus;
  ms: number;
  fuel: number;
  memoryBytes: number;
  detail?: string;
  /** A typed guest's answer, unless it is a bare pass. */
  verdict?: WitVerdict;
  /** A classic guest's answer. */
  reply?: Reply;
  /** As in `RunResult`. */
  doubt?: string;
  warnings?: string[];
  log?: string;
}

/** A worker's first message: the port on which it will ask the main thread. */
export interface Greeting {
  port: MessagePort;
}

/** What the guest at `index` in the task needs. */
export interface Request<Name extends RequestName = RequestName> {
  index: number;
  name: Name;
  args: Arguments<Name>;
  remainingMs: number;
}

export type Response<Name extends RequestName = RequestName> =
  { value: AnswerTo<Name>; slow?: true; isPacked?: true } | { error: HostError["payload"] };

/** The cells of the Int32Array that a worker shares with the main thread. */
export const CELL = {
  /** The main thread sets this when it has posted a response. */
  answered: 0,
  /** The main thread sets this to end the task. */
  cancelled: 1,
  /** The worker changes this whenever it changes the two below. */
  serial: 2,
  /** Which guest of the task is running. */
  index: 3,
  /** How long the guest may still run; 0 while no guest's code does. */
  allowanceMs: 4,
} as const;

export const CELL_COUNT: number = 5;

/** A worker returns the rest of a task undone after this long, so that slow hooks run side by side. */
export const BATCH_MS: number = 50;
