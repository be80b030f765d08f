// For `@openai/agents`. The types here are the parts of the SDK's that are used.
import type { Engine } from "../engine/engine.js";
import type { Session } from "../event/event.js";
import { Gate, type GuardOptions } from "./own-tools/gate.js";
import { type RunContext, type Tool, Turn } from "./own-tools/openai-turn.js";

export interface AgentGuardOptions<Context = unknown> extends Omit<GuardOptions, "session"> {
  /** A function gets the `context` of each run, so that one agent can serve many conversations. */
  session?: Partial<Session> | ((context: Context) => Partial<Session>);
}

interface Agent {
  handoffs: (Agent | { agent: Agent })[];
  getAllTools(context: RunContext, ...rest: unknown[]): Promise<Tool[]>;
  clone(config: object): Agent;
}

const guarded = new WeakMap<Engine, WeakMap<Agent, AgentGuardOptions>>();

/**
 * Puts an engine's hooks around each tool call of an agent, of its clones, and of those that it hands off to. The agent
 * is changed, and returned.
 */
export function withHooks<Given extends { getAllTools: unknown }, Context = unknown>(
  engine: Engine,
  agent: Given,
  options: AgentGuardOptions<Context> = {},
): Given {
  guard(engine, agent as unknown as Agent, options as AgentGuardOptions);
  return agent;
}

function guard(engine: Engine, agent: Agent, options: AgentGuardOptions): Agent {
  const agents = guarded.get(engine) ?? new WeakMap<Agent, AgentGuardOptions>();
  const isNew = !agents.has(agent);
  guarded.set(engine, agents.set(agent, options));
  if (!isNew) return agent;
  const current = (): AgentGuardOptions => agents.get(agent) as AgentGuardOptions;
  // A run that is resumed may start at any of these.
  const guardHandoffs = (): void => {
    for (const handoff of agent.handoffs) {
      const next = "agent" in handoff ? handoff.agent : handoff;
      if (!agents.has(next)) guard(engine, next, current());
    }
  };
  guardHandoffs();

  const [getAllTools, clone] = [agent.getAllTools.bind(agent), agent.clone.bind(agent)];
  agent.clone = (config) => guard(engine, clone(config), current());
  // The SDK asks before each turn of the model. Its answer has the tools of MCP servers too.
  agent.getAllTools = async (context, ...rest) => {
    guardHandoffs();
    const { session, ...others } = current();
    const gate = new Gate(engine, {
      ...others,
      session: typeof session === "function" ? session(context.context) : session,
    });
    const turn = new Turn(gate, context);
    return (await getAllTools(context, ...rest)).map((tool) => turn.guard(tool));
  };
  return agent;
}
