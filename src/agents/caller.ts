import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { GEMINI_ONLY_EVENTS } from "./gemini/protocol.js";
import { asString } from "./json.js";

/**
 * Which agent sent a payload. A sure sign outranks `named`, since Grok also runs the hooks in Claude Code's settings,
 * and so calls a command that says `--agent claude`.
 */
export function identifyCaller(payload: JsonObject, named: Agent | undefined): Agent {
  if (payload.hookEventName !== undefined) return "grok";
  if (GEMINI_ONLY_EVENTS.has(payload.hook_event_name as string)) return "gemini";
  if (named) return named;
  if (typeof payload.timestamp === "string" && isSharedWithGemini(payload.hook_event_name)) return "gemini";
  return looksLikeCodex(payload) ? "codex" : "claude";
}

function isSharedWithGemini(name: unknown): boolean {
  return name === "SessionStart" || name === "SessionEnd" || name === "Notification";
}

function looksLikeCodex({ turn_id, hook_event_name, tool_name, transcript_path }: JsonObject): boolean {
  if (turn_id !== undefined) return hook_event_name !== "MessageDisplay";
  if (tool_name === "apply_patch") return true;
  // Outside a turn, only the transcript tells the two apart.
  if (hook_event_name !== "SessionStart" && hook_event_name !== "SessionEnd") return false;
  return transcript_path === null || /\/rollout-[^/]*$/.test(asString(transcript_path) ?? "");
}
