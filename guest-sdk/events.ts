import type { FieldsByKind, JsonObject, ToolAction } from "./shapes.js";
import type * as wit from "./wit.generated.js";

export type { FileChange, JsonObject, ToolAction } from "./shapes.js";
export type { Stopping, Subagent } from "./wit.generated.js";

export type Tool = ToolAction & {
  /** As the calling agent spells it. */
  name: string;
  /** In the calling agent's spelling. Fetched when it is first read. */
  readonly input: JsonObject;
  /** The output of a tool that has run. Fetched when it is first read. */
  readonly result?: ToolResult;
};

export interface ToolResult extends wit.ToolOutput {}

export interface Session extends wit.SessionInfo {}

/** What each event holds, by the name of its handler. `other` is any event without one, such as `PostCompact`. */
export interface EventFields extends FieldsByKind<Tool> {}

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
