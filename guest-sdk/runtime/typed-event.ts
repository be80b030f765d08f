import call from "barbless:hook/call@1.1.0";
import type { EventFields, FileChange, JsonObject, Session, Tool, ToolAction, ToolResult } from "../events.js";
import type { CamelCase } from "../shapes.js";
import type * as wit from "../wit.generated.js";
import { noteText } from "./long-texts.js";
import { type FromHost, withoutNulls } from "./wit.js";

/** What is lazy is a getter of the class, so that an event that reads none of it makes only two objects. */
class GuestEvent {
  #session?: Session;
  #payload?: JsonObject;
  #config?: unknown;

  get session(): Session {
    this.#session ??= withoutNulls(call.session());
    return this.#session as Session;
  }

  get payload(): JsonObject {
    this.#payload ??= JSON.parse(noteText(call.payload()));
    return this.#payload as JsonObject;
  }

  get config(): unknown {
    this.#config ??= JSON.parse(call.config()) ?? {};
    return this.#config;
  }
}

class GuestTool {
  #input?: JsonObject;
  #result?: ToolResult;

  get input(): JsonObject {
    this.#input ??= JSON.parse(noteText(call.toolInput()) ?? "{}");
    return this.#input as JsonObject;
  }

  get result(): ToolResult | undefined {
    this.#result ??= withoutNulls(call.toolResult()) ?? undefined;
    noteText(this.#result?.text);
    return this.#result;
  }
}

type Fields = Record<string, unknown>;

/** How each case of the WIT's `event` becomes the event of its kind. */
type Readers = {
  [Case in wit.Event as Case["tag"]]: [
    kind: CamelCase<Case["tag"]>,
    fill: (event: EventFields[CamelCase<Case["tag"]>], val: FromHost<Case["val"]>) => void,
  ];
};
export type Reader = [kind: string, fill: (event: object, val: unknown) => void];

const withTool = (event: { tool?: Tool }, val: FromHost<wit.ToolCall>): void => {
  event.tool = toTool(val);
};
const withFields = (event: object, val: Fields & { tool?: FromHost<wit.ToolCall> | null }): void => {
  Object.assign(event, withoutNulls(val));
  if (val.tool) withTool(event, val.tool);
};
const withOne =
  <Name extends string>(field: Name) =>
  <Value>(event: Record<Name, Value>, val: Value) => {
    event[field] = val;
  };

export const READERS: Readers = {
  "pre-tool-use": ["preToolUse", withTool],
  "post-tool-use": ["postToolUse", withTool],
  "post-tool-use-failure": ["postToolUseFailure", withFields],
  "permission-request": ["permissionRequest", withTool],
  "user-prompt-submit": ["userPromptSubmit", (event, prompt) => withOne("prompt")(event, noteText(prompt))],
  stop: ["stop", withFields],
  "subagent-start": ["subagentStart", withOne("subagent")],
  "subagent-stop": [
    "subagentStop",
    (event, { subagent, stopping }) =>
      withFields(event, { subagent, ...stopping } satisfies Record<keyof typeof event, unknown>),
  ],
  "session-start": ["sessionStart", withOne("source")],
  "session-end": ["sessionEnd", withOne("reason")],
  notification: ["notification", withFields],
  "pre-compact": ["preCompact", withFields],
  other: ["other", withFields],
};

export function toEvent(reader: Reader, val: unknown): object {
  const event = new GuestEvent() as unknown as Fields;
  event.kind = reader[0];
  reader[1](event, val);
  return event;
}

type Action = Exclude<FromHost<wit.Action>, { tag: "other" }> | { tag: "other"; val?: undefined };

function toTool({ name, action: { tag, val } }: { name: string; action: Action }): Tool {
  const tool = new GuestTool() as unknown as Fields;
  tool.name = name;
  tool.kind = tag satisfies ToolAction["kind"] | "web-search" | "list-files";
  if (tag === "shell") tool.command = noteText(val);
  else if (tag === "edit") tool.changes = withoutNullChanges(val);
  else if (tag === "read") tool.path = val;
  else if (tag === "fetch") tool.url = val;
  else if (tag === "web-search") Object.assign(tool, { kind: "webSearch", query: val });
  else
    Object.assign(tool, withoutNulls(val satisfies object | undefined), tag === "list-files" && { kind: "listFiles" });
  return tool as Tool;
}

function withoutNullChanges(changes: FromHost<wit.FileChange[]>): FileChange[] {
  for (let index = 0; index < changes.length; index++) {
    const change = changes[index] as FileChange;
    change.oldText = noteText(change.oldText) ?? undefined;
    noteText(change.newText);
    change.movedTo ??= undefined;
  }
  return changes as Omit<FromHost<wit.FileChange>, "oldText" | "movedTo">[];
}
