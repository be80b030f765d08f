export type JsonObject = Record<string, unknown>;

export interface FileChange {
  kind: "create" | "update" | "delete" | "move";
  path: string;
  oldText?: string;
  newText: string;
  movedTo?: string;
}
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

export type Tool = ToolAction & {
  name: string;
  readonly input: JsonObject;
  readonly result?: ToolResult;
};

export interface ToolResult {
  text: string;
  exitCode?: number;
}

export interface Session {
  agent: string;
  id: string;
  cwd: string;
  workspace?: string;
  permissionMode?: string;
  model?: string;
  subagentType?: string;
}

export interface Subagent {
  id: string;
  agentType: string;
}

export interface Stopping {
  alreadyContinued: boolean;
  lastMessage?: string;
}
export interface EventFields {
  preToolUse: { tool: Tool };
  postToolUse: { tool: Tool };
  postToolUseFailure: { tool: Tool; error: string; interrupted: boolean };
  permissionRequest: { tool: Tool };
  userPromptSubmit: { prompt: string };
  stop: Stopping;
  subagentStart: { subagent: Subagent };
  subagentStop: Stopping & { subagent: Subagent };
  sessionStart: { source: string };
  sessionEnd: { reason: string };
  notification: { notificationType: string; message: string; title?: string };
  preCompact: { trigger: string; instructions?: string };
  other: { name: string; tool?: Tool };
}

export type EventKind = keyof EventFields;
export interface EventContext<Config = JsonObject> {
  readonly session: Session;
  readonly payload: JsonObject;
  readonly config: Config;
}

export type HookEvent<Kind extends EventKind = EventKind, Config = JsonObject> = {
  [Each in Kind]: { kind: Each } & EventFields[Each] & EventContext<Config>;
}[Kind];
