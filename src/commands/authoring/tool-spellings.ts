import { resolve } from "node:path";
import type { Agent } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import type { Step } from "./cases.js";

export interface SpelledTool {
  name: string;
  input: JsonObject;
  /** Fields that the agent adds to the event for this tool. */
  beside?: JsonObject;
}

/** A step's tool call as `agent` would make it; `undefined` if it has no such tool. */
export function spellTool(step: Step, agent: Agent, workspace: string): SpelledTool | undefined {
  const named = (names: Partial<Record<Agent, string>>, input: JsonObject): SpelledTool | undefined => {
    const name = names[agent];
    return name === undefined ? undefined : { name, input };
  };
  const { shell, write, edit, read, mcp } = step;
  if (shell !== undefined) {
    const names = { claude: "Bash", grok: "run_terminal_command", codex: "Bash", gemini: "run_shell_command" };
    return named(names, { command: shell });
  }
  if (write) {
    if (agent === "codex") return patch(`*** Add File: ${write.path}`, ...marked("+", write.text));
    const input = { file_path: resolve(workspace, write.path), content: write.text };
    return named({ claude: "Write", grok: "write", gemini: "write_file" }, input);
  }
  if (edit) {
    const { path, oldText, newText } = edit;
    if (agent === "codex")
      return patch(`*** Update File: ${path}`, "@@", ...marked("-", oldText), ...marked("+", newText));
    const input = { file_path: resolve(workspace, path), old_string: oldText, new_string: newText };
    return named({ claude: "Edit", grok: "search_replace", gemini: "replace" }, input);
  }
  if (read !== undefined) {
    const input = { [agent === "grok" ? "target_file" : "file_path"]: resolve(workspace, read) };
    return named({ claude: "Read", grok: "read_file", gemini: "read_file" }, input);
  }
  if (!mcp) return undefined;
  const { server, tool, input } = mcp;
  if (agent !== "gemini") return { name: `${agent === "grok" ? "" : "mcp__"}${server}__${tool}`, input };
  return { name: `mcp_${server}_${tool}`, input, beside: { mcp_context: { server_name: server, tool_name: tool } } };
}

/** A tool's result, as `agent` reports it. */
export function spellResult({ shell, output = "" }: Step, agent: Agent): unknown {
  if (agent === "gemini") return { llmContent: output, returnDisplay: output };
  if (agent === "codex" || shell === undefined) return output;
  if (agent === "grok") return { type: "Bash", output_for_prompt: output, exit_code: 0, command: shell };
  return { stdout: output, stderr: "", interrupted: false };
}

function patch(...lines: string[]): SpelledTool {
  return { name: "apply_patch", input: { command: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n") } };
}

function marked(mark: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => mark + line);
}
