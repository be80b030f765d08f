// The WIT's variants as host and SDK both spell them: a `kind` in camelCase, with the case's fields beside it.
import type * as wit from "./wit.generated.js";

export type JsonObject = Record<string, unknown>;

export type CamelCase<Tag> = Tag extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Tag;

/** Every field must be written, the optional ones too. Code that copies a record uses this to miss none. */
export type EveryField<Fields> = { [Name in keyof Required<Fields>]: Fields[Name] };

/** One object type, where an editor would otherwise show how it was put together. */
type Plain<Fields> = { [Name in keyof Fields]: Fields[Name] } & {};

/** The value of each case of a variant, by its kind. */
type Values<Variant extends { tag: string }> = {
  [Case in Variant as CamelCase<Case["tag"]>]: Case extends { val: infer Value } ? Value : object;
};

/** A union with one member for each kind. */
export type ByKind<Fields> = { [Kind in keyof Fields]: Plain<{ kind: Kind } & Fields[Kind]> }[keyof Fields];

type Actions = Values<wit.Action>;
type Events = Values<wit.Event>;

/** A record brings the names of its own fields. Any other value gets its name here. */
interface NamedActions {
  shell: { command: Actions["shell"] };
  edit: { changes: FileChange[] };
  read: { path: Actions["read"] };
  fetch: { url: Actions["fetch"] };
  webSearch: { query: Actions["webSearch"] };
}

interface NamedEvents<Tool> {
  preToolUse: { tool: Tool };
  postToolUse: { tool: Tool };
  permissionRequest: { tool: Tool };
  userPromptSubmit: { prompt: Events["userPromptSubmit"] };
  subagentStart: { subagent: Events["subagentStart"] };
  subagentStop: Plain<Omit<Events["subagentStop"], "stopping"> & Events["subagentStop"]["stopping"]>;
  sessionStart: {
    /** An open set: `startup`, `resume`, `clear`, `compact`, `fork`. */
    source: Events["sessionStart"];
  };
  sessionEnd: { reason: Events["sessionEnd"] };
}

type WithTool<Fields, Tool> = {
  [Name in keyof Fields]: NonNullable<Fields[Name]> extends wit.ToolCall ? Tool : Fields[Name];
};

export interface FileChange extends wit.FileChange {
  /** `create` writes the whole file, whether or not it exists. */
  kind: wit.ChangeKind;
}

/** What a tool call does, the same under every agent. Paths are absolute. */
export type ToolAction = ByKind<Omit<Actions, keyof NamedActions> & NamedActions>;

/** What each event holds, by its kind. Host and SDK each have a `Tool` of their own. */
export type FieldsByKind<Tool> = {
  [Kind in keyof Events]: Kind extends keyof NamedEvents<Tool> ? NamedEvents<Tool>[Kind] : WithTool<Events[Kind], Tool>;
};
