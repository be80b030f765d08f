import { resolve } from "node:path";
import * as z from "zod/mini";
import { AGENTS } from "../event/agent.js";
import {
  type Event,
  type JsonObject,
  type Occurrence,
  type Received,
  type Session,
  type ToolAction,
  type ToolCall,
  toolOf,
} from "../event/event.js";
import { InputError } from "../system/errors.js";
import { homeOf } from "../system/user-folders.js";
import { writeOccurrence } from "./occurrence.js";
import { COMMON, PROFILES } from "./profiles.js";
import type { ReceiveOptions } from "./receive.js";
import { withHome } from "./tools/paths.js";
import { readTool } from "./tools/read-tool.js";
import { toolNameIn, translateTool } from "./tools/translate.js";
import { compact } from "./values.js";

/** What a tool of an embedder's own does. A command's `cwd` is the folder that the call names for it. */
export type OwnAction = Exclude<ToolAction, { kind: "shell" }> | { kind: "shell"; command: string; cwd?: string };

/** Without `name` and `input` a call gets those of the session's agent. */
type ToolInput = (Exclude<OwnAction, { kind: "other" }> | { kind: "other"; name: string }) & {
  name?: string;
  id?: string;
  input?: JsonObject;
};

/** These are false unless they are given. */
type Flag = "alreadyContinued" | "interrupted";

type AsInput<Each> = Each extends unknown
  ? { [Key in keyof Each as Exclude<Key, Flag>]: Key extends "tool" ? ToolInput : Each[Key] } & {
      [Key in keyof Each as Extract<Key, Flag>]?: boolean;
    }
  : never;

/** An event as an embedder gives it. Relative paths start from the session's `cwd`. */
export type EventInput = AsInput<Occurrence> & {
  session?: Partial<Session>;
  /** The output of a tool that has run. */
  result?: { text: string; exitCode?: number };
};

const typedEvents = new WeakMap<Received, EventInput>();

/** Throws if `value` is no `EventInput`. Classic hooks get the JSON that the session's agent would have sent. */
export function receiveTyped(value: JsonObject, options: ReceiveOptions): Received {
  const parsed = eventSchema.safeParse(value);
  if (!parsed.success) throw new InputError(`its ${parsed.error.issues[0]?.path.join(".")} is missing or not valid`);
  const { result, session: given, ...occurrence } = parsed.data as EventInput;
  const agent = given?.agent ?? options.agent ?? COMMON;
  const session: Session = { ...given, agent, id: given?.id ?? "", cwd: resolve(options.cwd, given?.cwd ?? "") };
  if (options.env) session.home ??= homeOf(options.env);
  const { cwd: folder, ...call } = (("tool" in occurrence && occurrence.tool) || {}) as ToolInput & { cwd?: string };
  const tool = call.kind && completeTool(call, session);
  const event = { ...occurrence, ...(tool && { tool }), session } as Event;
  const name = event.kind === "other" ? event.name : event.kind.replace(/^./, (first) => first.toUpperCase());

  let payload: JsonObject | undefined;
  const received: Received = {
    event,
    name,
    get payload(): JsonObject {
      const dialect = PROFILES[agent].protocol;
      const spelled = tool && translateTool(tool, agent, agent);
      const tool_response = tool && result && dialect.writeResult(result, tool);
      const toolFields = { tool_name: spelled?.name, tool_input: spelled?.input, tool_use_id: tool?.id, tool_response };
      payload ??= dialect.writeFields({ ...writeOccurrence(event, session), ...compact(toolFields) }, received);
      return payload;
    },
  };
  if (folder) [received.agentCwd, session.cwd] = [session.cwd, resolve(session.cwd, withHome(folder, session))];
  typedEvents.set(received, parsed.data as EventInput);
  return received;
}

/** The event as its embedder gave it, if it came typed. */
export function typedEventOf(received: Received): EventInput | undefined {
  return typedEvents.get(received);
}

/** A typed event with another input. The tool's name may be the embedder's own, so its kind tells how to read it. */
export function withTypedInput(received: Received, input: JsonObject): Received | undefined {
  const given = typedEvents.get(received);
  const tool = toolOf(received.event);
  if (!given || !tool) return undefined;
  const { session } = received.event;
  const fields = { tool_name: toolNameIn(session.agent, tool, session.agent), tool_input: input };
  const read = readTool(fields, session);
  const rewritten = receiveTyped({ ...given, session, tool: { ...read.tool, name: tool.name, id: tool.id } }, session);
  if (received.agentCwd) rewritten.agentCwd = received.agentCwd;
  if (read.incomplete) rewritten.incomplete = read.incomplete;
  return rewritten;
}

function completeTool(given: ToolInput, { agent, cwd }: Session): ToolCall {
  const tool: ToolCall = { ...given, name: given.name ?? "", input: given.input ?? {} };
  if ("path" in tool && tool.path !== undefined) tool.path = resolve(cwd, tool.path);
  for (const change of tool.kind === "edit" ? tool.changes : []) {
    change.path = resolve(cwd, change.path);
    if (change.movedTo !== undefined) change.movedTo = resolve(cwd, change.movedTo);
  }
  if (given.name && given.input) return tool;
  const spelled = translateTool(tool, agent, agent);
  return { ...tool, name: given.name ?? spelled.name, input: given.input ?? spelled.input };
}

const text = z.string();
const maybe = z.optional(text);
const kinds = (shared: z.core.$ZodShape, shapes: Record<string, z.core.$ZodShape>): z.ZodMiniType => {
  const options = Object.entries(shapes).map(([kind, own]) => z.object({ ...shared, ...own, kind: z.literal(kind) }));
  return z.discriminatedUnion("kind", options as [(typeof options)[number]]);
};
const kind = z.enum(["create", "update", "delete", "move"]);
const toolSchema = kinds(
  { name: maybe, id: maybe, input: z.optional(z.record(text, z.unknown())) },
  {
    shell: { command: text, cwd: maybe },
    edit: { changes: z.array(z.object({ kind, path: text, oldText: maybe, newText: text, movedTo: maybe })) },
    read: { path: text },
    search: { pattern: text, path: maybe },
    listFiles: { pattern: text, path: maybe },
    fetch: { url: text },
    webSearch: { query: text },
    subagent: { prompt: text, agentType: maybe },
    mcp: { server: text, tool: text },
    other: { name: text },
  },
);
const subagent = z.object({ id: text, agentType: text });
const stopping = { alreadyContinued: z._default(z.boolean(), false), lastMessage: maybe };
const sessionSchema = z.object({
  agent: z.optional(z.enum(AGENTS)),
  id: maybe,
  cwd: maybe,
  home: maybe,
  transcriptPath: maybe,
  permissionMode: maybe,
  model: maybe,
  subagent: z.optional(z.object({ id: maybe, agentType: text })),
});
const eventSchema = kinds(
  { session: z.optional(sessionSchema), result: z.optional(z.object({ text, exitCode: z.optional(z.int()) })) },
  {
    preToolUse: { tool: toolSchema },
    postToolUse: { tool: toolSchema },
    postToolUseFailure: { tool: toolSchema, error: text, interrupted: z._default(z.boolean(), false) },
    permissionRequest: { tool: toolSchema },
    userPromptSubmit: { prompt: text },
    stop: stopping,
    subagentStart: { subagent },
    subagentStop: { subagent, ...stopping },
    sessionStart: { source: text },
    sessionEnd: { reason: text },
    notification: { notificationType: text, message: text, title: maybe },
    preCompact: { trigger: text, instructions: maybe },
    other: { name: text.check(z.minLength(1)), tool: z.optional(toolSchema) },
  },
);
