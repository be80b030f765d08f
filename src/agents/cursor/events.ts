// All of this folder follows Cursor's documentation. It needs a login, so no test runs it.
import { type JsonObject, type Received, toolOf } from "../../event/event.js";
import { asObject, asString, parseObject } from "../../system/json.js";
import { compact, omit, reversed } from "../values.js";

export const COMMON_NAMES: ReadonlyMap<string, string> = new Map([
  ["preToolUse", "PreToolUse"],
  ["postToolUse", "PostToolUse"],
  ["postToolUseFailure", "PostToolUseFailure"],
  ["beforeSubmitPrompt", "UserPromptSubmit"],
  ["stop", "Stop"],
  ["subagentStart", "SubagentStart"],
  ["subagentStop", "SubagentStop"],
  ["sessionStart", "SessionStart"],
  ["sessionEnd", "SessionEnd"],
  ["preCompact", "PreCompact"],
]);
const OWN_NAMES = reversed(COMMON_NAMES);

interface NarrowEvent {
  name: string;
  /** The tools that it is fired for. */
  matcher: string;
  /** Its own fields, from those of the general event. */
  write(general: JsonObject, input: JsonObject): JsonObject;
  /** The way back. */
  read(own: JsonObject): JsonObject;
}

const shell = (name: string): NarrowEvent => ({
  name,
  matcher: "^Shell$",
  write: ({ tool_output }, { command }) => ({ command, output: tool_output, sandbox: false }),
  read: ({ command, output }) => ({ tool_name: "Shell", tool_input: { command }, tool_output: output }),
});
const mcp = (name: string): NarrowEvent => ({
  name,
  matcher: "^MCP:",
  write: ({ tool_name, tool_output }, input) => ({
    tool_name: String(tool_name).replace(/^MCP:/, ""),
    tool_input: JSON.stringify(input),
    result_json: tool_output,
  }),
  read: ({ tool_name, result_json }) => ({ tool_name: `MCP:${tool_name}`, tool_output: result_json }),
});

/** It fires these for one kind of tool, beside the general event. Barbless is installed for the general ones only. */
export const NARROW_EVENTS: ReadonlyMap<string, NarrowEvent> = new Map([
  ["beforeShellExecution", shell("PreToolUse")],
  ["afterShellExecution", shell("PostToolUse")],
  ["beforeMCPExecution", mcp("PreToolUse")],
  ["afterMCPExecution", mcp("PostToolUse")],
  [
    "beforeReadFile",
    {
      name: "PreToolUse",
      matcher: "^Read$",
      write: (_, { file_path }) => ({ file_path }),
      read: ({ file_path }) => ({ tool_name: "Read", tool_input: { file_path } }),
    },
  ],
  [
    "afterFileEdit",
    {
      name: "PostToolUse",
      matcher: "^Write$",
      write: (_, { file_path, content, old_string = "", new_string = content }) => ({
        file_path,
        edits: [{ old_string, new_string }],
      }),
      read: ({ file_path, edits }) => ({ tool_name: "StrReplace", tool_input: { file_path, edits } }),
    },
  ],
]);

export function eventName(own: string): string {
  return COMMON_NAMES.get(own) ?? NARROW_EVENTS.get(own)?.name ?? own;
}

export function readFields(given: JsonObject, name: string): JsonObject {
  const payload = { ...given, ...NARROW_EVENTS.get(given.hook_event_name as string)?.read(given) };
  const { conversation_id, workspace_roots, tool_output, error_message, loop_count, ...fields } = payload;
  return compact({
    ...omit(fields, ["cursor_version", "user_email"]),
    session_id: conversation_id ?? fields.session_id,
    // It may be empty, and a hook of the user's runs in another folder.
    cwd: fields.cwd || [workspace_roots].flat()[0],
    tool_response: tool_output,
    error: error_message,
    ...(name === "SessionStart" && { source: fields.source ?? "startup" }),
    ...(name.endsWith("Stop") && { stop_hook_active: Number(loop_count) > 0 }),
    ...(name.startsWith("Subagent") && { agent_id: fields.subagent_id, agent_type: fields.subagent_type }),
  });
}

export function writeFields(given: JsonObject, { name, event }: Received): JsonObject {
  const { tool_response, error, stop_hook_active, agent_id, agent_type, ...fields } = given;
  const tool = toolOf(event);
  return compact({
    transcript_path: null,
    ...fields,
    hook_event_name: OWN_NAMES.get(name) ?? name,
    conversation_id: fields.session_id ?? "",
    generation_id: "",
    workspace_roots: [fields.cwd],
    tool_output: tool_response,
    error_message: error,
    ...(tool?.kind === "mcp" && { mcp_server_name: tool.server }),
    ...(name.endsWith("Stop") && { status: "completed", loop_count: stop_hook_active ? 1 : 0 }),
    ...(name.startsWith("Subagent") && { subagent_id: agent_id, subagent_type: agent_type }),
  });
}

export function respell(payload: JsonObject, key: string): JsonObject {
  if (payload.hook_event_name === key) return payload;
  const general = { ...payload, ...NARROW_EVENTS.get(payload.hook_event_name as string)?.read(payload) };
  const input = asObject(parseObject(asString(general.tool_input) ?? "") ?? general.tool_input);
  const own = NARROW_EVENTS.get(key)?.write(general, input);
  return {
    ...(own ? omit(general, ["tool_name", "tool_input", "tool_output"]) : general),
    ...own,
    hook_event_name: key,
  };
}
