import { PROFILES } from "../agents/profiles.js";
import { AGENTS, type Agent } from "../event/agent.js";

const TOOL_EVENTS = new Set([
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  ...["PermissionRequest", "PermissionDenied", "PreSkillShellCommand"],
]);

/** Whether an event, by its canonical name, is about one tool call. */
export function isToolEvent(event: string): boolean {
  return TOOL_EVENTS.has(event);
}

const ALL_EVENTS = new Set(AGENTS.flatMap((agent) => PROFILES[agent].protocol.events));

export function isKnownEvent(name: string): boolean {
  return ALL_EVENTS.has(name);
}

/** The events that an agent is known to fire, by their canonical names. */
export function commonEventsOf(agent: Agent): string[] {
  const { events, eventName } = PROFILES[agent].protocol;
  return events.map((event) => eventName(event));
}
