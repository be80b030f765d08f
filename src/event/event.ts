import type { ByKind, FieldsByKind, JsonObject, ToolAction } from "../../guest-sdk/shapes.js";
import type { Agent } from "./agent.js";

export type { FileChange, JsonObject, ToolAction } from "../../guest-sdk/shapes.js";
export type { Subagent, ToolOutput as ToolResult } from "../../guest-sdk/wit.generated.js";

/** `name` and `input` are in the calling agent's spelling. */
export type ToolCall = ToolAction & { name: string; id?: string; input: JsonObject };

export interface Session {
  agent: Agent;
  id: string;
  /** The agent's working directory, or the folder in which the call runs its command. */
  cwd: string;
  /** The user's home folder, which a path may call `~`. */
  home?: string;
  transcriptPath?: string;
  permissionMode?: string;
  model?: string;
  /** The sub-agent that the event comes from. Some agents name only its type. */
  subagent?: { id?: string; agentType: string };
}

/** What happened, in the terms of `wit/types.wit`. */
export type Occurrence = ByKind<FieldsByKind<ToolCall>>;

export type Event = Occurrence & { session: Session };

/** An event together with what the caller sent. */
export interface Received {
  event: Event;
  /** The event's name in Barbless's own config, such as `PreToolUse`. One that is unknown there keeps its own. */
  name: string;
  /** The caller's JSON. */
  payload: JsonObject;
  /** For the user, if the caller is none of the known agents: how far its event could be judged. */
  fromStranger?: string;
  /** The payload as the caller wrote it, if it came as text. */
  text?: string;
  /** The agent's own working directory, where the session's is a folder that the call names. Hooks start here. */
  agentCwd?: string;
  /** Why the event can't be judged whole, such as a tool input that the agent cut short. */
  incomplete?: string;
  /** What an incomplete event lacks a part of, if the rest can be judged. Then hooks run, and may object. */
  partial?: "input" | "result";
}

export function toolOf(event: Occurrence): ToolCall | undefined {
  return "tool" in event ? event.tool : undefined;
}

/** Whether the tool's input can still be rewritten. */
export function isBeforeTool({ kind }: Occurrence): boolean {
  return kind === "preToolUse" || kind === "permissionRequest";
}
