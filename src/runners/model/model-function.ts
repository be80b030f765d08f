import type { JsonObject } from "../../event/event.js";

/**
 * An embedder's own way to ask a model, for `prompt` and `agent` hooks. It is called once for each turn, with the whole
 * conversation. A string stands for a reply with only text. What it throws is the hook's failure.
 */
export type ModelFunction = (request: ModelRequest) => Promise<ModelReply | string>;

export interface ModelRequest {
  /** The handler's `model`, as written. Absent: use a small, fast one. */
  model?: string;
  system: string;
  messages: ModelMessage[];
  /** What the model may call. Empty for a `prompt` hook. */
  tools: ModelTool[];
  /** Aborted when the hook's time is up. */
  signal: AbortSignal;
}

export interface ModelReply {
  text?: string;
  /** Barbless runs these, and asks again. */
  toolCalls?: ModelToolCall[];
  /** Why the model did not finish, such as a refusal or a limit on tokens. An objection in `text` still counts. */
  unfinished?: string;
  /** Anything that the function needs back in later turns, such as signed reasoning. Barbless doesn't read it. */
  native?: unknown;
}

export type ModelMessage =
  { role: "user"; text: string } | ({ role: "assistant" } & ModelReply) | { role: "tool"; results: ModelToolResult[] };

export interface ModelTool {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  inputSchema: JsonObject;
}

export interface ModelToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ModelToolResult {
  /** The id of the call. */
  id: string;
  text: string;
  isError: boolean;
}
