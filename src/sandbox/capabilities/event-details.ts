import { toolOf } from "../../event/event.js";
import type { CapabilityScope } from "./scope.js";

/** The WIT's `session-info`. */
export interface SessionInfo {
  agent: string;
  id: string;
  cwd: string;
  workspace?: string;
  permissionMode?: string;
  model?: string;
  subagentType?: string;
}

export function session({ event, project: workspace }: CapabilityScope): SessionInfo {
  const { agent, id, cwd, permissionMode, model, subagent } = event.session;
  return { agent, id, cwd, workspace, permissionMode, model, subagentType: subagent?.agentType };
}

export function toolInput({ event }: CapabilityScope): string | undefined {
  const tool = toolOf(event);
  return tool && JSON.stringify(tool.input);
}
