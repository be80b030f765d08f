import type { Agent } from "../event/agent.js";

const SHARED = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd", "PreCompact"];
const SUBAGENTS = ["SubagentStart", "SubagentStop"];

/** The events that each agent is known to fire, as its config spells them. Any other name still loads. */
export const KNOWN_EVENTS: Record<Agent, readonly string[]> = {
  claude: [
    ...SHARED,
    ...SUBAGENTS,
    ...["PermissionRequest", "PermissionDenied", "PostToolUseFailure", "PostToolBatch", "PreSkillShellCommand"],
    ...["UserPromptExpansion", "StopFailure", "Interrupt", "Setup", "Notification", "PostCompact"],
    ...["PreModelSwitch", "PostModelSwitch", "TaskCreated", "TaskCompleted", "TeammateIdle", "Elicitation"],
    ...["ElicitationResult", "ConfigChange", "InstructionsLoaded", "CwdChanged", "FileChanged", "DirectoryAdded"],
    ...["WorktreeCreate", "WorktreeRemove", "MessageDisplay"],
  ],
  grok: [
    ...SHARED,
    ...SUBAGENTS,
    ...["PostToolUseFailure", "PermissionDenied", "StopFailure", "StopCancelled", "Notification", "PostCompact"],
  ],
  codex: [...SHARED, ...SUBAGENTS, "PermissionRequest", "PostCompact", "Interrupt"],
  gemini: [
    ...["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection"],
    ...["SessionStart", "SessionEnd", "PreCompress", "Notification"],
  ],
};

const TOOL_EVENTS = new Set([
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  ...["PermissionRequest", "PermissionDenied", "PreSkillShellCommand"],
]);

/** Whether an event, by its canonical name, is about one tool call. */
export function isToolEvent(event: string): boolean {
  return TOOL_EVENTS.has(event);
}

const ALL_EVENTS = new Set(Object.values(KNOWN_EVENTS).flat());

export function isKnownEvent(name: string): boolean {
  return ALL_EVENTS.has(name);
}
