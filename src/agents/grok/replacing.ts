import type { JsonObject, ToolCall } from "../../event/event.js";
import { asObject, asString } from "../../system/json.js";
import type { Replacing } from "../protocol.js";
import { readResult } from "./tools.js";

export const replacing: Replacing = {
  // Of the 64 KiB that Grok reads, the rest is for the answer's other parts.
  maxBytes: 56 * 1024,
  // A result holds its text several times, and a hook need change only the one that the model gets.
  textOf(value, tool) {
    const { output_for_prompt, FileContent } = asObject(value);
    return asString(output_for_prompt ?? asObject(FileContent).content) ?? readResult(value, tool).text;
  },
  withText,
};

/** What a result that was cut short may have lost. */
const SHELL_RESULT = { exit_code: 0, command: "", truncated: false, timed_out: false, current_dir: "", total_bytes: 0 };

function withText(text: string, response: JsonObject, { kind }: ToolCall): unknown {
  if (kind === "mcp") return text;
  switch (response.type) {
    case "Bash":
      return { ...SHELL_RESULT, ...response, output: [], output_for_prompt: text, output_file: "" };
    case "ReadFile": {
      const { absolute_path = "", offset = null, total_lines = 1 } = asObject(response.FileContent);
      return { type: "ReadFile", FileContent: { content: text, raw_output: text, absolute_path, offset, total_lines } };
    }
    case "GrepSearch":
      return {
        exit_code: 0,
        match_count: 0,
        ...response,
        stdout: [...Buffer.from(text)],
        stderr: [],
        file_matches: [],
      };
    case "ListDir":
      return { type: "ListDir", Content: { absolute_root_path: "", ...asObject(response.Content), content: text } };
    case "SubagentCompleted":
      return { ...response, output: text };
    default:
      return undefined;
  }
}
