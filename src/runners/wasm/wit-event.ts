import type { EveryField } from "../../../guest-sdk/shapes.js";
import type * as wit from "../../../guest-sdk/wit.generated.js";
import type { Event, Session, ToolCall } from "../../event/event.js";

/** A variant in which no field of a case's record may be left out. */
type Whole<Case> = Case extends { val: infer Value extends object } ? Case & { val: EveryField<Value> } : Case;

/** An event as the `event` of wit/types.wit. */
export function toWitEvent(event: Event): Whole<wit.Event> {
  switch (event.kind) {
    case "preToolUse":
      return { tag: "pre-tool-use", val: toolCall(event.tool) };
    case "postToolUse":
      return { tag: "post-tool-use", val: toolCall(event.tool) };
    case "postToolUseFailure": {
      const { tool, error, interrupted } = event;
      return { tag: "post-tool-use-failure", val: { tool: toolCall(tool), error, interrupted } };
    }
    case "permissionRequest":
      return { tag: "permission-request", val: toolCall(event.tool) };
    case "userPromptSubmit":
      return { tag: "user-prompt-submit", val: event.prompt };
    case "stop":
      return { tag: "stop", val: stopping(event) };
    case "subagentStart":
      return { tag: "subagent-start", val: event.subagent };
    case "subagentStop":
      return { tag: "subagent-stop", val: { subagent: event.subagent, stopping: stopping(event) } };
    case "sessionStart":
      return { tag: "session-start", val: event.source };
    case "sessionEnd":
      return { tag: "session-end", val: event.reason };
    case "notification": {
      const { notificationType, message, title } = event;
      return { tag: "notification", val: { notificationType, message, title } };
    }
    case "preCompact":
      return { tag: "pre-compact", val: { trigger: event.trigger, instructions: event.instructions } };
    case "other":
      return { tag: "other", val: { name: event.name, tool: event.tool && toolCall(event.tool) } };
  }
}

export function toWitSession(session: Session): EveryField<Omit<wit.SessionInfo, "workspace">> {
  const { agent, id, cwd, permissionMode, model, subagent } = session;
  return { agent, id, cwd, permissionMode, model, subagentType: subagent?.agentType };
}

function stopping({ alreadyContinued, lastMessage }: wit.Stopping): EveryField<wit.Stopping> {
  return { alreadyContinued, lastMessage };
}

function toolCall(tool: ToolCall): EveryField<wit.ToolCall> {
  return { name: tool.name, action: action(tool) };
}

function action(tool: ToolCall): Whole<wit.Action> {
  switch (tool.kind) {
    case "shell":
      return { tag: "shell", val: tool.command };
    case "edit":
      return { tag: "edit", val: tool.changes };
    case "read":
      return { tag: "read", val: tool.path };
    case "search":
      return { tag: "search", val: { pattern: tool.pattern, path: tool.path } };
    case "listFiles":
      return { tag: "list-files", val: { pattern: tool.pattern, path: tool.path } };
    case "fetch":
      return { tag: "fetch", val: tool.url };
    case "webSearch":
      return { tag: "web-search", val: tool.query };
    case "subagent":
      return { tag: "subagent", val: { prompt: tool.prompt, agentType: tool.agentType } };
    case "mcp":
      return { tag: "mcp", val: { server: tool.server, tool: tool.tool } };
    case "other":
      return { tag: "other" };
  }
}
