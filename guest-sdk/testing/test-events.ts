import type { EventFields, EventKind, FileChange, JsonObject, Tool } from "../events.js";
import { inWorkspace } from "./workspace.js";

/** An event without what `callHook` adds. Write one by hand where no builder fits. */
export type TestEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: { kind: Each } & EventFields[Each];
}[Kind];

type BeforeTool = TestEvent<"preToolUse">;

/** Events for `callHook`, spelled as Claude Code would. A relative path starts at `/workspace`. */
export const testEvents = {
  shell: (command: string): BeforeTool => before({ kind: "shell", command, name: "Bash", input: { command } }),

  write: (path: string, text: string): BeforeTool =>
    changing("Write", { kind: "create", path: inWorkspace(path), newText: text }, { content: text }),

  edit: (path: string, oldText: string, newText: string): BeforeTool =>
    changing(
      "Edit",
      { kind: "update", path: inWorkspace(path), oldText, newText },
      { old_string: oldText, new_string: newText },
    ),

  read: (path: string): BeforeTool =>
    before({ kind: "read", path: inWorkspace(path), name: "Read", input: { file_path: inWorkspace(path) } }),

  mcp: (server: string, tool: string, input: JsonObject = {}): BeforeTool =>
    before({ kind: "mcp", server, tool, name: `mcp__${server}__${tool}`, input }),

  /** The same tool call, once it has run. */
  after: ({ tool }: BeforeTool, text: string = "", exitCode?: number): TestEvent<"postToolUse"> => ({
    kind: "postToolUse",
    tool: { ...tool, result: { text, exitCode } },
  }),

  prompt: (prompt: string): TestEvent<"userPromptSubmit"> => ({ kind: "userPromptSubmit", prompt }),

  stop: (fields: Partial<EventFields["stop"]> = {}): TestEvent<"stop"> => ({
    kind: "stop",
    alreadyContinued: false,
    ...fields,
  }),

  sessionStart: (source: string = "startup"): TestEvent<"sessionStart"> => ({ kind: "sessionStart", source }),
};

function before(tool: Tool): BeforeTool {
  return { kind: "preToolUse", tool };
}

function changing(name: string, change: FileChange, input: JsonObject): BeforeTool {
  return before({ kind: "edit", changes: [change], name, input: { file_path: change.path, ...input } });
}
