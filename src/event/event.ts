import type { Agent } from "./agent.js";

export type JsonObject = Record<string, unknown>;

export interface FileChange {
  /** `create` writes the whole file, whether or not it exists. */
  kind: "create" | "update" | "delete" | "move";
  /** Absolute. */
  path: string;
  oldText?: string;
  newText: string;
  movedTo?: string;
}

/** What a tool call does, the same under every agent. Paths are absolute. */
export type ToolAction =
  | { kind: "shell"; command: string }
  | { kind: "edit"; changes: FileChange[] }
  | { kind: "read"; path: string }
  | { kind: "search"; pattern: string; path?: string }
  | { kind: "listFiles"; pattern: string; path?: string }
  | { kind: "fetch"; url: string }
  | { kind: "webSearch"; query: string }
  | { kind: "subagent"; prompt: string; agentType?: string }
  | { kind: "mcp"; server: string; tool: string }
  | { kind: "other" };

/** `name` and `input` are in the calling agent's spelling. */
export type ToolCall = ToolAction & { name: string; id?: string; input: JsonObject };

export interface ToolResult {
  text: string;
  exitCode?: number;
}

export interface Subagent {
  id: string;
  agentType: string;
}

export interface Session {
  agent: Agent;
  id: string;
  cwd: string;
  transcriptPath?: string;
  permissionMode?: string;
  model?: string;
  /** The sub-agent that the event comes from. Some agents name only its type. */
  subagent?: { id?: string; agentType: string };
}

/** What happened, in the terms of `wit/types.wit`. */
export type Occurrence =
  | { kind: "preToolUse"; tool: ToolCall }
  | { kind: "postToolUse"; tool: ToolCall }
  | { kind: "postToolUseFailure"; tool: ToolCall; error: string; interrupted: boolean }
  | { kind: "permissionRequest"; tool: ToolCall }
  | { kind: "userPromptSubmit"; prompt: string }
  | { kind: "stop"; alreadyContinued: boolean; lastMessage?: string }
  | { kind: "subagentStart"; subagent: Subagent }
  | { kind: "subagentStop"; subagent: Subagent; alreadyContinued: boolean; lastMessage?: string }
  | { kind: "sessionStart"; source: string }
  | { kind: "sessionEnd"; reason: string }
  | { kind: "notification"; notificationType: string; message: string; title?: string }
  | { kind: "preCompact"; trigger: string; instructions?: string }
  | { kind: "other"; name: string; tool?: ToolCall };

export type Event = Occurrence & { session: Session };

/** An event together with what the caller sent. */
export interface Received {
  event: Event;
  /** The event's name as Claude Code spells it, or its own PascalCase name if Claude Code has no such event. */
  name: string;
  /** The caller's JSON. */
  payload: JsonObject;
  /** The payload as the caller wrote it, if it came as text. */
  text?: string;
  /** Why the event can't be judged whole, such as a tool input that the agent cut short. */
  incomplete?: string;
}

export function toolOf(event: Occurrence): ToolCall | undefined {
  return "tool" in event ? event.tool : undefined;
}
