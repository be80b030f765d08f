// Grok calls every MCP tool through its `use_tool`. A hook gets the MCP tool's name, but the input of `use_tool`:
// an envelope with the name again, and the arguments inside.
import type { JsonObject } from "../../event/event.js";
import { asObject } from "../../system/json.js";

function isEnvelope(name: unknown, input: unknown): boolean {
  return typeof name === "string" && name.includes("__") && asObject(input).tool_name === name;
}

/** The arguments in an envelope. Any other input comes back as it is. */
export function unwrap(name: unknown, input: unknown): unknown {
  return isEnvelope(name, input) ? asObject(input).tool_input : input;
}

export function wrap(name: unknown, input: unknown): JsonObject {
  return { tool_name: name, tool_input: input };
}

/** A new input for the call in `payload`, in an envelope if the old one was. */
export function wrapLike({ toolName, toolInput }: JsonObject, input: JsonObject): JsonObject {
  return isEnvelope(toolName, toolInput) ? wrap(toolName, input) : input;
}
