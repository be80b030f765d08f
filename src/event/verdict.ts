import type * as wit from "../../guest-sdk/wit.generated.js";
import type { Agent } from "./agent.js";
import type { JsonObject } from "./event.js";

export type { Decision } from "../../guest-sdk/wit.generated.js";

/** The fields that pass unchanged from the WIT's `verdict`. */
export type CopiedFields = Omit<wit.Verdict, "rewrite" | "context" | "message">;

/** One hook's answer. */
export interface Verdict extends CopiedFields {
  /** The tool's whole new input, in the caller's spelling. */
  updatedInput?: JsonObject;
  /** For the model. */
  context?: string[];
  /** For the user. */
  messages?: string[];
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
