// An action as a call of the simplest common tool.
import type { FileChange, JsonObject, ToolAction } from "../../event/event.js";
import { compact } from "../values.js";

const PLAIN_NAMES: Partial<Record<ToolAction["kind"], string>> = {
  shell: "Bash",
  read: "Read",
  search: "Grep",
  listFiles: "Glob",
  fetch: "WebFetch",
  webSearch: "WebSearch",
  subagent: "Agent",
};

/** The common name of the simplest tool that does this. */
export function plainName(action: ToolAction): string | undefined {
  if (action.kind !== "edit") return PLAIN_NAMES[action.kind];
  return action.changes.length > 0 && action.changes.every(isWholeFile) ? "Write" : "Edit";
}

function isWholeFile({ kind }: FileChange): boolean {
  return kind === "create" || kind === "delete";
}

/** What an action says, under the common keys of the tool `name`. */
export function inputOf(action: ToolAction, name: string): JsonObject {
  switch (action.kind) {
    case "shell":
      return { command: action.command };
    case "edit": {
      const joined = (key: "oldText" | "newText"): string => action.changes.flatMap((it) => it[key] ?? []).join("\n");
      const file_path = action.changes[0]?.path ?? "";
      if (/^write/i.test(name)) return { file_path, content: joined("newText") };
      return { file_path, old_string: joined("oldText"), new_string: joined("newText") };
    }
    case "read":
      return { file_path: action.path };
    case "search":
    case "listFiles":
      return compact({ pattern: action.pattern, path: action.path });
    case "fetch":
      return { url: action.url };
    case "webSearch":
      return { query: action.query };
    case "subagent":
      return compact({ prompt: action.prompt, subagent_type: action.agentType });
    default:
      return {};
  }
}
