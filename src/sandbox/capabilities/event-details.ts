import { payloadFor, toolResultOf } from "../../agents/index.js";
import { type ToolResult, toolOf } from "../../event/event.js";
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

export function session({ call }: CapabilityScope): SessionInfo {
  const { agent, id, cwd, permissionMode, model, subagent } = call.received.event.session;
  const workspace = call.surroundings.project;
  return { agent, id, cwd, workspace, permissionMode, model, subagentType: subagent?.agentType };
}

export function payload({ call: { received } }: CapabilityScope): string {
  return payloadFor(received.event.session.agent, received);
}

export function toolInput({ call }: CapabilityScope): string | undefined {
  const tool = toolOf(call.received.event);
  return tool && JSON.stringify(tool.input);
}

export function toolResult({ call }: CapabilityScope): ToolResult | undefined {
  return toolResultOf(call.received);
}
