export type JsonObject = Record<string, unknown>;

export interface FileChange {
  /** `create` writes the whole file, whether or not it exists. */
  kind: "create" | "update" | "delete" | "move";
  /** Absolute. */
  path: string;
  /** The text that is replaced, where the tool names it. */
  oldText?: string;
  /** The text that is put in. Empty for a deletion or a plain move. */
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

export type Tool = ToolAction & {
  /** As the calling agent spells it. */
  name: string;
  /** In the calling agent's spelling. Fetched when it is first read. */
  readonly input: JsonObject;
  /** The output of a tool that has run. Fetched when it is first read. */
  readonly result?: ToolResult;
};

export interface ToolResult {
  /** What the model is shown. */
  text: string;
  /** A shell command's exit code, where the agent reports it. */
  exitCode?: number;
}

export interface Session {
  /** An open set: `claude`, `grok`, `codex`, `gemini`. */
  agent: string;
  id: string;
  /** The agent's working directory, which follows its `cd`. */
  cwd: string;
  /** The project's root, if there is a project. */
  workspace?: string;
  permissionMode?: string;
  model?: string;
  /** The type of the sub-agent that the event comes from. */
  subagentType?: string;
}

export interface Subagent {
  id: string;
  agentType: string;
}

export interface Stopping {
  /** A hook has already kept the agent at work in this turn. */
  alreadyContinued: boolean;
  lastMessage?: string;
}

/** What each event holds, by the name of its handler. */
export interface EventFields {
  preToolUse: { tool: Tool };
  postToolUse: { tool: Tool };
  postToolUseFailure: { tool: Tool; error: string; interrupted: boolean };
  permissionRequest: { tool: Tool };
  userPromptSubmit: { prompt: string };
  stop: Stopping;
  subagentStart: { subagent: Subagent };
  subagentStop: Stopping & { subagent: Subagent };
  /** An open set: `startup`, `resume`, `clear`, `compact`, `fork`. */
  sessionStart: { source: string };
  sessionEnd: { reason: string };
  notification: { notificationType: string; message: string; title?: string };
  preCompact: { trigger: string; instructions?: string };
  /** Any event that has no handler's name of its own, such as `PostCompact`. Its fields are in `payload`. */
  other: { name: string; tool?: Tool };
}

export type EventKind = keyof EventFields;

/** What every event has. Each is fetched when it is first read, and costs nothing until then. */
export interface EventContext<Config = JsonObject> {
  readonly session: Session;
  /** The agent's whole JSON. */
  readonly payload: JsonObject;
  /** The handler's `config` in hooks.json; an empty object if it has none. */
  readonly config: Config;
}

export type HookEvent<Kind extends EventKind = EventKind, Config = JsonObject> = {
  [Each in Kind]: { kind: Each } & EventFields[Each] & EventContext<Config>;
}[Kind];
