import type { JsonObject, Received, ToolCall, ToolResult } from "../event/event.js";
import type { Outcome, RunResult } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";

/**
 * All that is particular to one agent. Every translation passes through the "common" spelling of events, fields and
 * tools, which is Claude Code's, since the other three were modelled on it.
 */
export interface Protocol {
  /** The agent's name, for messages. */
  title: string;

  /** The events that it is known to fire, as its config spells them. Any other name still loads. */
  events: readonly string[];
  /** The common name of an event that a config or a payload of this agent names. */
  eventName(own: string): string;
  /** For each event that has one, the common field that a matcher is tested against. */
  matchFields: ReadonlyMap<string, string>;
  /** A payload's fields in the common spelling, but for the tool's name, input and response. */
  readFields(payload: JsonObject, name: string): JsonObject;
  /** The way back, for an event from another agent. */
  writeFields(fields: JsonObject, received: Received): JsonObject;

  tools: readonly ToolSpelling[];
  /** Further names by which this agent's matchers know one of its tools. */
  aliases: ReadonlyMap<string, readonly string[]>;
  readMcpName(name: string, fields: JsonObject): McpTool | undefined;
  writeMcpName(mcp: McpTool): string;
  readResult(response: unknown, tool: ToolCall): ToolResult;
  writeResult(result: ToolResult, tool: ToolCall): unknown;

  /** What the agent makes of its own hook's reply. `output` is stdout, if that is one JSON object. */
  readReply(reply: Reply, output: JsonObject | undefined, received: Received): RunResult;
  /** Whether a deny changes what the agent does. */
  canBlock(name: string): boolean;
  /** The events on which `additionalContext` reaches the model. */
  contextEvents: ReadonlySet<string>;
  answer(outcome: Outcome, received: Received): Reply;
}

/** One of an agent's tools. Where several share a common name, the first is used for writing. */
export interface ToolSpelling {
  name: string;
  common: string;
  /** The input's keys that differ: own to common. */
  keys?: Readonly<Record<string, string>>;
  /** Keys that the tool requires and that other agents' tools lack, each with a neutral value. */
  required?: JsonObject;
}

export interface McpTool {
  server: string;
  tool: string;
}
