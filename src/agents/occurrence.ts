import { resolve } from "node:path";
import type { Agent } from "../event/agent.js";
import type { JsonObject, Occurrence, Session, Subagent, ToolCall } from "../event/event.js";
import { asString } from "../system/json.js";
import { compact, textOf } from "./values.js";

export const TOOL_EVENTS: ReadonlySet<string> = new Set([
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
]);

/** What happened, from an event's fields in the common spelling. */
export function readOccurrence(name: string, fields: JsonObject, tool: ToolCall | undefined): Occurrence {
  if (tool) return toolOccurrence(name, fields, tool);
  switch (name) {
    case "UserPromptSubmit":
      return { kind: "userPromptSubmit", prompt: textOf(fields.prompt) };
    case "Stop":
      return { kind: "stop", ...stopping(fields) };
    case "SubagentStart":
      return { kind: "subagentStart", subagent: subagent(fields) };
    case "SubagentStop":
      return { kind: "subagentStop", subagent: subagent(fields), ...stopping(fields) };
    case "SessionStart":
      return { kind: "sessionStart", source: textOf(fields.source) };
    case "SessionEnd":
      return { kind: "sessionEnd", reason: textOf(fields.reason) };
    case "Notification": {
      const [notificationType, message] = [textOf(fields.notification_type), textOf(fields.message)];
      return compact({ kind: "notification", notificationType, message, title: asString(fields.title) });
    }
    case "PreCompact": {
      const instructions = asString(fields.custom_instructions);
      return compact({ kind: "preCompact", trigger: textOf(fields.trigger), instructions });
    }
    default:
      return { kind: "other", name };
  }
}

function toolOccurrence(name: string, fields: JsonObject, tool: ToolCall): Occurrence {
  switch (name) {
    case "PreToolUse":
      return { kind: "preToolUse", tool };
    case "PostToolUse":
      return { kind: "postToolUse", tool };
    case "PostToolUseFailure":
      return { kind: "postToolUseFailure", tool, error: textOf(fields.error), interrupted: !!fields.is_interrupt };
    case "PermissionRequest":
      return { kind: "permissionRequest", tool };
    default: {
      const occurrence = readOccurrence(name, fields, undefined);
      return occurrence.kind === "other" ? { ...occurrence, tool } : occurrence;
    }
  }
}

function stopping(fields: JsonObject): { alreadyContinued: boolean; lastMessage?: string } {
  const lastMessage = asString(fields.last_assistant_message);
  return compact({ alreadyContinued: fields.stop_hook_active === true, lastMessage });
}

function subagent(fields: JsonObject): Subagent {
  return { id: textOf(fields.agent_id), agentType: textOf(fields.agent_type) };
}

export function readSession(agent: Agent, fields: JsonObject, name: string, fallbackCwd: string): Session {
  const cwd = asString(fields.cwd) ?? "";
  const id = asString(fields.session_id) ?? "";
  const session: Session = { agent, id, cwd: cwd.startsWith("/") ? cwd : resolve(fallbackCwd, cwd) };
  if (typeof fields.transcript_path === "string") session.transcriptPath = fields.transcript_path;
  if (typeof fields.permission_mode === "string") session.permissionMode = fields.permission_mode;
  if (typeof fields.model === "string") session.model = fields.model;
  // SubagentStart comes from the parent, and is about the sub-agent that it names.
  if (typeof fields.agent_type === "string" && name !== "SubagentStart") {
    session.subagent = compact({ id: asString(fields.agent_id), agentType: fields.agent_type });
  }
  return session;
}

/** The way back: the common fields of an event, but for those of its tool. */
export function writeOccurrence(event: Occurrence, session: Session): JsonObject {
  const who = "subagent" in event ? event.subagent : session.subagent;
  return compact({
    session_id: session.id,
    transcript_path: session.transcriptPath,
    cwd: session.cwd,
    permission_mode: session.permissionMode,
    model: session.model,
    agent_id: who?.id,
    agent_type: who?.agentType,
    ...ownFields(event),
  });
}

function ownFields(event: Occurrence): JsonObject {
  switch (event.kind) {
    case "postToolUseFailure":
      return { error: event.error, is_interrupt: event.interrupted };
    case "userPromptSubmit":
      return { prompt: event.prompt };
    case "stop":
    case "subagentStop":
      return { stop_hook_active: event.alreadyContinued, last_assistant_message: event.lastMessage };
    case "sessionStart":
      return { source: event.source };
    case "sessionEnd":
      return { reason: event.reason };
    case "notification":
      return { notification_type: event.notificationType, message: event.message, title: event.title };
    case "preCompact":
      return { trigger: event.trigger, custom_instructions: event.instructions ?? null };
    default:
      return {};
  }
}
