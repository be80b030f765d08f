import call from "barbless:hook/call@1.0.0";
import type { EventKind, FileChange, JsonObject, Session, ToolResult } from "../events.js";
import { withoutNulls } from "./wit.js";

export interface Variant {
  tag: string;
  // biome-ignore lint/suspicious/noExplicitAny: its type is in wit/types.wit, by its tag.
  val: any;
}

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
    this.#payload ??= JSON.parse(call.payload());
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
    this.#input ??= JSON.parse(call.toolInput() ?? "{}");
    return this.#input as JsonObject;
  }

  get result(): ToolResult | undefined {
    this.#result ??= withoutNulls(call.toolResult()) ?? undefined;
    return this.#result;
  }
}

type Fields = Record<string, unknown>;
type Reader = [kind: EventKind, fill: (event: Fields, val: Variant["val"]) => void];

const withTool = (event: Fields, val: Variant["val"]): void => {
  event.tool = toTool(val);
};
const withFields = (event: Fields, val: Fields): void => {
  Object.assign(event, withoutNulls(val));
  if (val.tool) withTool(event, val.tool);
};
const withOne = (field: string) => (event: Fields, val: unknown) => {
  event[field] = val;
};

/** By the tags of the WIT's `event`. */
export const READERS: Record<string, Reader> = {
  "pre-tool-use": ["preToolUse", withTool],
  "post-tool-use": ["postToolUse", withTool],
  "post-tool-use-failure": ["postToolUseFailure", withFields],
  "permission-request": ["permissionRequest", withTool],
  "user-prompt-submit": ["userPromptSubmit", withOne("prompt")],
  stop: ["stop", withFields],
  "subagent-start": ["subagentStart", withOne("subagent")],
  "subagent-stop": ["subagentStop", (event, { subagent, stopping }) => withFields(event, { subagent, ...stopping })],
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

function toTool({ name, action: { tag, val } }: { name: string; action: Variant }): object {
  const tool = new GuestTool() as unknown as Fields;
  tool.name = name;
  tool.kind = tag;
  if (tag === "shell") tool.command = val;
  else if (tag === "edit") tool.changes = withoutNullChanges(val);
  else if (tag === "read") tool.path = val;
  else if (tag === "fetch") tool.url = val;
  else if (tag === "web-search") Object.assign(tool, { kind: "webSearch", query: val });
  else Object.assign(tool, withoutNulls(val), tag === "list-files" && { kind: "listFiles" });
  return tool;
}

function withoutNullChanges(changes: FileChange[]): FileChange[] {
  for (let index = 0; index < changes.length; index++) {
    const change = changes[index] as FileChange;
    change.oldText ??= undefined;
    change.movedTo ??= undefined;
  }
  return changes;
}
