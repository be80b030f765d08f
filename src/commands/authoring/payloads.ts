import { receive } from "../../agents/index.js";
import { PROFILES } from "../../agents/profiles.js";
import type { Agent } from "../../event/agent.js";
import type { JsonObject, ToolAction } from "../../event/event.js";
import { eventOf, type Step } from "./cases.js";

interface TestSession {
  /** Absent: the agent whose spelling is the common one. */
  agent?: Agent;
  workspace: string;
  sessionId: string;
}

/** The JSON that an agent would send for a step; `undefined` if it has no such event or tool. */
export function payloadOf(step: Step, { agent, workspace, sessionId }: TestSession): JsonObject | undefined {
  const name = eventOf(step) ?? "";
  const tool = toolIn(step);
  const { output = "", source } = step;
  const subagent = { id: "subagent-1", agentType: step.subagent ?? "general-purpose" };
  // Each kind of event takes its own fields from these.
  const typed = {
    kind: name.replace(/^./, (first) => first.toLowerCase()),
    session: { agent, id: sessionId, subagent: step.subagent ? subagent : undefined },
    tool,
    result: name === "PostToolUse" ? { text: output } : undefined,
    error: output,
    prompt: step.prompt ?? "",
    alreadyContinued: step.alreadyContinued,
    lastMessage: step.lastMessage,
    subagent,
    source: source ?? "startup",
    reason: "other",
    notificationType: source ?? "permission_prompt",
    message: output,
    trigger: source ?? "auto",
  };
  const { event, payload } = receive(typed, { cwd: workspace });

  const { protocol, running } = PROFILES[event.session.agent];
  const hasEvent = protocol.events.some((own) => protocol.eventName(own) === name);
  const hasTool = !tool || running.testedTools.includes(tool.kind);
  return hasEvent && hasTool && !(step.subagent && running.session.subagents === "unnamed") ? payload : undefined;
}

function toolIn({ shell, write, edit, read, fetch, mcp }: Step): ToolAction | undefined {
  if (shell !== undefined) return { kind: "shell", command: shell };
  if (write) return { kind: "edit", changes: [{ kind: "create", path: write.path, newText: write.text }] };
  if (edit) return { kind: "edit", changes: [{ kind: "update", ...edit }] };
  if (read !== undefined) return { kind: "read", path: read };
  if (fetch !== undefined) return { kind: "fetch", url: fetch };
  return mcp && { kind: "mcp", ...mcp };
}
