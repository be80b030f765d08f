import type { Agent } from "./agent.js";
import type { JsonObject } from "./event.js";

/** `pass` is no opinion. `allow` skips the user's permission prompt. */
export type Decision = "pass" | "allow" | "ask" | "deny";

/** One hook's answer. */
export interface Verdict {
  decision: Decision;
  reason?: string;
  /** The tool's whole new input, in the caller's spelling. */
  updatedInput?: JsonObject;
  /** For the model. */
  context?: string[];
  /** For the user. */
  messages?: string[];
  /** Ends the agent's turn, for this reason. */
  halt?: string;
  /** Output fields that only one agent knows, such as `updatedToolOutput`. They reach that agent alone. */
  native?: NativeFields;
}

export type NativeFields = Partial<Record<Agent, JsonObject>>;

/** How a classic hook ends, and how Barbless answers when it is one. */
export interface Reply {
  exitCode: number;
  stdout: string;
  stderr: string;
}
