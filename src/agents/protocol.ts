import type { JsonObject, Received, ToolCall, ToolResult } from "../event/event.js";
import type { Outcome, RunResult } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import { asString } from "../system/json.js";
import type { Environment } from "../system/user-folders.js";
import { denyShape } from "./reply.js";
import type { ArgumentUse } from "./tools/arguments.js";
import { startingAt, type Whereabouts } from "./tools/paths.js";

/**
 * An agent's events, tools and answers. Every translation passes through the "common" spelling of events, fields and
 * tools, which is that of the agent `COMMON`, since the others were modelled on it.
 */
export interface Protocol {
  /** The agent's name, for messages. */
  title: string;
  /**
   * How well a payload shows that this agent sent it. `env` is the hook's, where it is known. It proves nothing alone,
   * since an agent that another one started inherits that one's variables.
   */
  recognize(payload: JsonObject, env: Environment): "sure" | "likely" | undefined;

  /** The events that it is known to fire, as its config spells them. Any other name still loads. */
  events: readonly string[];
  /** The event that a payload names, in the agent's spelling. */
  eventIn(payload: JsonObject): string | undefined;
  /** The common name of an event that a config or a payload of this agent names. */
  eventName(own: string): string;
  /** For each event that has one, the common field that a matcher is tested against. */
  matchFields: ReadonlyMap<string, string>;
  /** What a matcher is tested against, given that field's value, on an event without a tool. Nothing: it is ignored. */
  matchSubjects(value: string, name: string): string[] | undefined;
  /** A payload's fields in the common spelling, but for the tool's name, input and response. */
  readFields(payload: JsonObject, name: string): JsonObject;
  /** The way back, for an event from another agent. */
  writeFields(fields: JsonObject, received: Received): JsonObject;
  /** Present if the key under which a hook is declared chooses the form of its payload. */
  respell: ((payload: JsonObject, eventKey: string) => JsonObject) | undefined;
  /** A copy of a payload, with another input for its tool. */
  withToolInput(payload: JsonObject, input: JsonObject): JsonObject;
  /** Nothing, unless the agent has cut the payload. */
  cutShort(payload: JsonObject): CutPayload | undefined;

  /** The events that come in place of `PreToolUse` for some calls. That event's guards judge those too. */
  otherToolGates: readonly string[];

  /** A tool that none of these three names is unknown, and is judged by what its arguments seem to carry. */
  tools: readonly ToolSpelling[];
  toolArguments: ToolArguments;
  /** The tools that run no command and open no file that the call names. */
  harmlessTools: readonly string[];
  /** The absolute path that one of its tools makes of a written one, and then any that it may take instead. */
  pathsMeant(written: string, at: Whereabouts, tool: string, input: JsonObject): [string, ...string[]];
  /** Whether it can type into a running command, with no event. */
  typesUnseen: boolean;
  /** Further names by which this agent's matchers know one of its tools. */
  aliases: ReadonlyMap<string, readonly string[]>;
  /** Whether its only tool for edits is `apply_patch`, which may change many files in one call. */
  editsByPatch: boolean;
  /** Whether it takes a shell command that calls `apply_patch` for that edit. */
  patchesInShell: boolean;
  /** Whether its matchers also know an MCP tool by the common name. */
  matchesCommonMcpNames: boolean;
  readMcpName(name: string, fields: JsonObject): McpTool | undefined;
  /** Each tool that a name may stand for, where it doesn't show the end of the server's. Matchers try them all. */
  mcpToolsMeant(name: string): McpTool[];
  writeMcpName(mcp: McpTool): string;
  readResult(response: unknown, tool: ToolCall): ToolResult;
  writeResult(result: ToolResult, tool: ToolCall): unknown;
  /** Nothing, if only a deny takes the place of a tool's result. */
  replacing: Replacing | undefined;

  /** What the agent makes of its own hook's reply. `output` is stdout, if that is one JSON object. */
  readReply(reply: Reply, output: JsonObject | undefined, received: Received): RunResult;
  /** What its hooks print to deny, for messages. */
  denyShape(name: string): JsonObject;
  /** Whether context on a stop keeps it at work. */
  continuesOnContext: boolean;
  /** Whether a deny changes what the agent does. */
  canBlock(name: string): boolean;
  /** The events on which `additionalContext` reaches the model. */
  contextEvents: ReadonlySet<string>;
  /** `hasContext`: the event is one of `contextEvents`. */
  answer(outcome: Outcome, received: Received, hasContext: boolean): Reply;
}

export interface CutPayload {
  part: "input" | "result";
  /** Why it can't be judged whole. */
  why: string;
  /** What came of it, in the usual shape. */
  mended: JsonObject;
}

/** How an agent takes `updatedToolOutput`. It ignores, in silence, one that lacks the shape of the tool's result. */
export interface Replacing {
  /** Of the replacement's JSON. */
  maxBytes: number;
  /** What the model would read of a replacement. */
  textOf(replacement: unknown, tool: ToolCall): string;
  /** One that shows the model `text`, and nothing of `response`. Nothing, if this tool's shape is not known. */
  withText(text: string, response: JsonObject, tool: ToolCall): unknown;
}

/** One of an agent's tools. Where several share a common name, the first is used for writing. */
export interface ToolSpelling {
  name: string;
  common: string;
  /** The input's keys that differ: own to common. */
  keys?: Readonly<Record<string, string>>;
  /** In place of `keys`, for an input that has another shape. */
  reshape?: Record<"toCommon" | "toOwn", (input: JsonObject) => JsonObject>;
  /** Keys that the tool requires and that other agents' tools lack, each with a neutral value. */
  required?: JsonObject;
  /** The key of the folder in which its command runs. */
  folder?: string;
  /** It does only a part of what the common tool does, so it is never used for writing. */
  isNarrow?: true;
}

/** By tool, and by key at any depth: what becomes of the arguments that the tool's action leaves out. */
export type ToolArguments = Readonly<Record<string, Readonly<Record<string, ArgumentUse>>>>;

export interface McpTool {
  server: string;
  tool: string;
}

/** What holds for an agent unless its profile says otherwise. */
export const USUAL_PROTOCOL = {
  eventIn: (payload) => asString(payload.hook_event_name),
  eventName: (own) => own,
  matchSubjects: (value) => [value],
  readFields: (payload) => payload,
  withToolInput: (payload, tool_input) => ({ ...payload, tool_input }),
  respell: undefined,
  mcpToolsMeant: () => [],
  cutShort: () => undefined,
  replacing: undefined,
  otherToolGates: [],
  pathsMeant: (written, { cwd }) => [startingAt(cwd, written)],
  typesUnseen: false,
  editsByPatch: false,
  patchesInShell: false,
  matchesCommonMcpNames: true,
  denyShape,
} satisfies Partial<Protocol>;

const MATCHED: Record<string, string[]> = {
  tool_name: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"],
  agent_type: ["SubagentStart", "SubagentStop"],
  source: ["SessionStart", "ConfigChange", "DirectoryAdded"],
  reason: ["SessionEnd", "StopCancelled"],
  trigger: ["Setup", "PreCompact", "PostCompact"],
  notification_type: ["Notification"],
  command_name: ["UserPromptExpansion"],
  error: ["StopFailure"],
  to_model: ["PreModelSwitch", "PostModelSwitch"],
  mcp_server_name: ["Elicitation", "ElicitationResult"],
  load_reason: ["InstructionsLoaded"],
  file_path: ["FileChanged"],
};

/** `matchFields` for an agent that matches on these events. Agents agree on each event's field. */
export function matchFieldsOf(events: readonly string[]): Map<string, string> {
  const all = Object.entries(MATCHED).flatMap(([field, names]) => names.map((name) => [name, field] as const));
  return new Map(all.filter(([name]) => events.includes(name)));
}
