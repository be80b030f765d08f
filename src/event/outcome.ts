import type { JsonObject } from "./event.js";
import type { Decision, NativeFields, Verdict } from "./verdict.js";

export type RunStatus = "ok" | "failed" | "timeout" | "limit" | "skipped";

/** What a runner makes of one hook. A failure is data, never an exception. */
export interface RunResult {
  status: RunStatus;
  verdict?: Verdict;
  /** For a status other than `ok`: the cause and the cure, as sentences that don't name the hook. */
  detail?: string;
  /** For a skip that the dispatcher treats apart from others. `detail` may hold a hook's words, so nothing compares it. */
  cause?: "chainEnded" | "outOfTime";
  /** Why a part of an `ok` answer may be lost. For a hook whose failures block, that is a failure, and this its detail. */
  doubt?: string;
  /** What the user must hear although the verdict counts: a refused capability, cut output, noise around JSON. */
  warnings?: string[];
  /** The hook's own time. Where it is absent, the dispatcher measures around the runner. */
  ms?: number;
  fuel?: number;
  memoryBytes?: number;
  /** What a Wasm hook logged. */
  log?: string;
}

export const CANCELLED = { status: "skipped", detail: "The caller cancelled the event." } as const satisfies RunResult;

/** One hook's part in an outcome. */
export interface Run extends Pick<RunResult, "status" | "detail" | "warnings" | "fuel" | "memoryBytes" | "log"> {
  hook: string;
  ms: number;
  decision?: Decision;
  /** For a deny or an ask: the hook's reason, and the ID with which that ends, as in `(rule: ID)`. */
  reason?: string;
  rule?: string;
  /** Why the decision had no effect: the hook has `"mode": "observe"`, or the user made an exception. */
  waived?: "observe" | "exception";
}

/** All hooks' answers to one event, merged. */
export interface Outcome {
  decision: Decision;
  reason?: string;
  /** The tool's whole new input, in the caller's spelling. */
  updatedInput?: JsonObject;
  /** For the model. */
  context: string[];
  /** For the user. */
  messages: string[];
  /** The agent should end its turn, for this reason. */
  halt?: string;
  /** Output fields of classic hooks that only one agent knows. */
  native?: NativeFields;
  runs: Run[];
}
