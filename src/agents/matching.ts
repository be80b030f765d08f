import type { Agent } from "../event/agent.js";
import { type Received, type ToolCall, toolOf } from "../event/event.js";
import { asString } from "../system/json.js";
import { COMMON, callerOf, PROFILES } from "./profiles.js";
import { spellingOf } from "./tools/read-tool.js";
import { toolNameIn } from "./tools/translate.js";

/** The `Received.name` of the event that a key in a config of `dialect` stands for. */
export function canonicalEventName(dialect: Agent, name: string): string {
  return PROFILES[dialect].protocol.eventName(name);
}

/** Whether a matcher means anything on this event, given by its canonical name or by the agent's own. */
export function hasMatchField(dialect: Agent, eventName: string): boolean {
  return PROFILES[dialect].protocol.matchFields.has(canonicalEventName(dialect, eventName));
}

/**
 * The strings that a matcher written for `dialect` is tested against: the hook fires if it fits any of them.
 * Undefined means that the matcher is ignored.
 */
export function matchSubjects(dialect: Agent, received: Received): readonly string[] | undefined {
  const { event, name } = received;
  const { protocol } = PROFILES[dialect];
  const field = protocol.matchFields.get(name);
  if (!field) return undefined;
  if (field === "tool_name") {
    const tool = toolOf(event);
    return tool?.name ? toolSubjects(dialect, tool, event.session.agent) : undefined;
  }
  return protocol.matchSubjects(asString(callerOf(received).readFields(received.payload, name)[field]) ?? "", name);
}

/** The tool's real name always counts, so that a matcher can name any agent's tool. */
function toolSubjects(agent: Agent, tool: ToolCall, caller: Agent): string[] {
  const { protocol } = PROFILES[agent];
  const subjects = [tool.name];
  const add = (name: string): void => {
    if (!subjects.includes(name)) subjects.push(name);
  };
  const spelling = spellingOf(PROFILES[caller].protocol, tool.name);
  if (spelling && agent === COMMON) add(spelling.common);
  if (!spelling || agent !== caller) for (const each of kindsOfCall(tool)) add(toolNameIn(agent, each, caller));
  for (const mcp of tool.kind === "mcp" ? [tool, ...PROFILES[caller].protocol.mcpToolsMeant(tool.name)] : []) {
    if (agent !== caller) add(protocol.writeMcpName(mcp));
    if (protocol.matchesCommonMcpNames) add(PROFILES[COMMON].protocol.writeMcpName(mcp));
  }
  for (const name of [...subjects]) protocol.aliases.get(name)?.forEach(add);
  return subjects;
}

/** One patch can both write whole files and replace parts of others, which elsewhere are two tools. */
function kindsOfCall(tool: ToolCall): ToolCall[] {
  if (tool.kind !== "edit" || tool.changes.length < 2) return [tool];
  const oneOfEach = new Map(tool.changes.map((change) => [change.kind, change]));
  return [...oneOfEach.values()].map((change) => ({ ...tool, changes: [change] }));
}
