import { KNOWN_EVENTS } from "../../config/events.js";
import type { Agent } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import { eventOf, hasTool, type Step } from "./cases.js";
import { spellResult, spellTool } from "./tool-spellings.js";

const GEMINI_EVENTS: Record<string, string> = {
  ...{ PreToolUse: "BeforeTool", PostToolUse: "AfterTool", UserPromptSubmit: "BeforeAgent", Stop: "AfterAgent" },
  ...{
    SessionStart: "SessionStart",
    SessionEnd: "SessionEnd",
    PreCompact: "PreCompress",
    Notification: "Notification",
  },
};

const GROK_KEYS: Record<string, string> = {
  tool_response: "toolResult",
  agent_id: "subagentId",
  agent_type: "subagentType",
  trigger: "source",
};

export interface Sitting {
  agent: Agent;
  workspace: string;
  sessionId: string;
}

/** The JSON that an agent would send for a step; `undefined` if it has no such event or tool. */
export function payloadOf(step: Step, { agent, workspace, sessionId }: Sitting): JsonObject | undefined {
  const event = eventOf(step) ?? "";
  const name = agent === "gemini" ? GEMINI_EVENTS[event] : event;
  const tool = spellTool(step, agent, workspace);
  if (!name || !KNOWN_EVENTS[agent].includes(name) || (hasTool(step) && !tool)) return undefined;
  if (agent === "gemini" && step.subagent) return undefined;

  const subagent = step.subagent ?? (event.startsWith("Subagent") ? "general-purpose" : undefined);
  const fields: JsonObject = {
    session_id: sessionId,
    cwd: workspace,
    ...(tool && { tool_name: tool.name, tool_input: tool.input, ...tool.beside }),
    ...(subagent && { agent_id: "subagent-1", agent_type: subagent }),
    ...detailsOf(event, step, agent),
  };
  if (agent !== "grok") return { ...fields, hook_event_name: name, ...(agent === "codex" && { turn_id: "turn-1" }) };

  const camelCase = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return {
    ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [GROK_KEYS[key] ?? camelCase(key), value])),
    hookEventName: name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase(),
    workspaceRoot: workspace,
    ...(event === "Stop" && { reason: "end_turn" }),
    ...(event === "SubagentStop" && { phase: "gate" }),
  };
}

function detailsOf(event: string, step: Step, agent: Agent): JsonObject {
  switch (event) {
    case "PostToolUse":
      return { tool_response: spellResult(step, agent) };
    case "PostToolUseFailure":
      return { error: step.output ?? "" };
    case "UserPromptSubmit":
      return { prompt: step.prompt ?? "" };
    case "Stop":
    case "SubagentStop":
      return {
        stop_hook_active: step.alreadyContinued ?? false,
        [agent === "gemini" ? "prompt_response" : "last_assistant_message"]: step.lastMessage,
      };
    case "SessionStart": {
      const { source = "startup" } = step;
      return { source: agent === "grok" && source === "startup" ? "new" : source };
    }
    case "SessionEnd":
      return { reason: "other" };
    case "Notification":
      return { notification_type: step.source ?? "permission_prompt", message: step.output ?? "" };
    case "PreCompact":
      return { trigger: step.source ?? "auto" };
    default:
      return {};
  }
}
