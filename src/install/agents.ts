import { isAbsolute, join } from "node:path";
import type { Agent } from "../event/event.js";
import { type Environment, userFolders } from "../system/user-folders.js";

/** What installing needs to know of an agent. Events are in the agent's own spelling. */
interface AgentProfile {
  title: string;
  /** The file that the entry goes into, within the agent's folder. */
  file: string;
  events: string[];
  /** Events that fire very often, or change what the agent does by merely having a hook. */
  eventsOnDemand: string[];
}

const SHARED_EVENTS = [
  ...["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop"],
  ...["PreCompact", "PostCompact", "Stop", "SessionEnd"],
];

export const PROFILES: Record<Agent, AgentProfile> = {
  claude: {
    title: "Claude Code",
    file: "settings.json",
    events: [
      ...SHARED_EVENTS,
      ...["PermissionRequest", "PermissionDenied", "PostToolUseFailure", "PostToolBatch", "PreSkillShellCommand"],
      ...["UserPromptExpansion", "Notification", "StopFailure", "Interrupt", "Setup", "InstructionsLoaded"],
      ...["TaskCreated", "TaskCompleted", "TeammateIdle", "Elicitation", "ElicitationResult", "ConfigChange"],
      ...["CwdChanged", "DirectoryAdded", "FileChanged", "PreModelSwitch", "PostModelSwitch"],
    ],
    eventsOnDemand: ["MessageDisplay", "WorktreeCreate", "WorktreeRemove"],
  },
  grok: {
    title: "Grok CLI",
    file: "hooks/barbless.json",
    events: [
      ...SHARED_EVENTS,
      "PermissionDenied",
      "PostToolUseFailure",
      "Notification",
      "StopFailure",
      "StopCancelled",
    ],
    eventsOnDemand: [],
  },
  codex: { title: "Codex", file: "hooks.json", events: [...SHARED_EVENTS, "PermissionRequest"], eventsOnDemand: [] },
  gemini: {
    title: "Gemini CLI",
    file: "settings.json",
    events: [
      ...["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "Notification", "PreCompress"],
      ...["AfterAgent", "SessionEnd"],
    ],
    eventsOnDemand: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
  },
};

/** The folder of the user's own settings for an agent. */
export function agentFolder(agent: Agent, env: Environment): string {
  const moved = {
    claude: env.CLAUDE_CONFIG_DIR,
    grok: env.GROK_HOME,
    codex: env.CODEX_HOME,
    gemini: env.GEMINI_CLI_HOME && join(env.GEMINI_CLI_HOME, ".gemini"),
  }[agent];
  return moved && isAbsolute(moved) ? moved : join(userFolders(env).home, `.${agent}`);
}

export function settingsFile(agent: Agent, env: Environment): string {
  return join(agentFolder(agent, env), PROFILES[agent].file);
}
