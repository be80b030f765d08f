// Runs inside OpenCode. There a throw is a deny, so only a hook's deny throws.
import type { JsonObject } from "../../event/event.js";
import {
  type Block,
  consult,
  type Heard,
  replaceInPlace,
  type Send,
  textIn,
  withFeedback,
} from "../in-process/exchange.js";

interface Host {
  directory: string;
  client: {
    tui: { showToast(request: object): Promise<unknown> };
    session: { promptAsync(request: object): Promise<unknown> };
  };
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
  args?: JsonObject;
}

/** An MCP server's tool has `content`, and any other `output`. */
interface Result {
  output?: string;
  content?: Block[];
  attachments?: unknown[];
  metadata?: { exit?: number };
}

interface Message {
  message: { id: string; agent?: string; model?: object };
  parts: (Block & JsonObject)[];
}

interface BusEvent {
  type: string;
  properties?: { sessionID?: string; info?: { id: string; parentID?: string } };
}

interface Session {
  /** Present in a sub-agent's. */
  parent?: string;
  isNew?: boolean;
  isStarted?: boolean;
  /** Whether a turn is under way that has not failed, nor been cut short. */
  isWorking?: boolean;
  /** The prompt with which a Stop hook has kept it at work. */
  continuation?: string;
  /** Who got the last prompt. */
  agent?: string;
  model?: object;
}

export function plugin({ directory, client }: Host, send: Send): object {
  const isHeadless = process.argv.includes("run");
  const sessions = new Map<string, Session>();
  const sessionOf = (id: string): Session => sessions.get(id) ?? (sessions.set(id, {}).get(id) as Session);
  const rootOf = (id: string): string => (sessionOf(id).parent ? rootOf(sessionOf(id).parent as string) : id);
  let servers: string[] = [];
  let stopping: Promise<unknown> | undefined;

  const tell = (message: string): unknown =>
    isHeadless ? console.error(message) : client.tui.showToast({ body: { message, variant: "warning" } });
  function judge(hook_event_name: string, id: string, fields: JsonObject): Promise<Heard> {
    const { parent, agent = "" } = sessionOf(id);
    const who = parent && { agent_id: id, agent_type: agent };
    return consult(
      send,
      "opencode",
      { hook_event_name, session_id: rootOf(id), cwd: directory, ...who, ...fields },
      tell,
    );
  }
  const toolFields = ({ tool, callID }: Call, tool_input: unknown): JsonObject => ({
    tool_name: tool,
    tool_input,
    tool_use_id: callID,
    mcp_server: servers.find((server) => tool.startsWith(`${server.replace(/[^\w-]/g, "_")}_`)),
  });

  async function stop(id: string, session: Session): Promise<void> {
    session.isWorking = false;
    const { denied } = await judge("Stop", id, { stop_hook_active: session.continuation !== undefined });
    if (denied === undefined) return;
    if (isHeadless) return void tell(`Barbless: \`opencode run\` can't be kept at work, as a hook asked: ${denied}`);
    session.continuation = denied;
    const body = { agent: session.agent, model: session.model, parts: [{ type: "text", text: denied }] };
    await client.session.promptAsync({ path: { id }, body });
  }

  return {
    async config({ mcp }: { mcp?: object }) {
      servers = Object.keys(mcp ?? {}).sort((a, b) => b.length - a.length);
    },

    async "tool.execute.before"(call: Call, { args }: { args: JsonObject }) {
      const { denied, input } = await judge("PreToolUse", call.sessionID, toolFields(call, args));
      if (denied !== undefined) throw new Error(denied);
      if (input) replaceInPlace(args, input);
    },

    async "tool.execute.after"(call: Call, result: Result | undefined) {
      if (!result) return;
      const blocks = Array.isArray(result.content) ? result.content : [{ type: "text", text: result.output }];
      const tool_response = { text: textIn(blocks), exitCode: result.metadata?.exit };
      const heard = await judge("PostToolUse", call.sessionID, { ...toolFields(call, call.args), tool_response });
      if (Array.isArray(result.content)) result.content = withFeedback(blocks, heard);
      else result.output = textIn(withFeedback(blocks, heard));
      if (heard.result !== undefined) result.attachments = undefined;
    },

    async "chat.message"({ sessionID }: { sessionID: string }, { message, parts }: Message) {
      const session = Object.assign(sessionOf(sessionID), { agent: message.agent, model: message.model });
      if (session.parent) return;
      const prompt = textIn(parts.filter(({ synthetic }) => !synthetic));
      if (prompt !== session.continuation) {
        session.continuation = undefined;
        if (!session.isStarted)
          await judge("SessionStart", sessionID, { source: session.isNew ? "startup" : "resume" });
        session.isStarted = true;
        const { denied, context } = await judge("UserPromptSubmit", sessionID, { prompt });
        if (denied !== undefined) {
          // It doesn't show what is thrown here.
          await Promise.allSettled([tell(denied)]);
          throw new Error(denied);
        }
        // Parts are put in the order of their ids.
        const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}0`;
        if (context) parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
      }
      session.isWorking = true;
    },

    async "experimental.session.compacting"({ sessionID }: { sessionID: string }) {
      await judge("PreCompact", sessionID, { trigger: "auto" });
    },

    async event({ event: { type, properties: { sessionID = "", info } = {} } }: { event: BusEvent }) {
      if (type === "session.created" && info) Object.assign(sessionOf(info.id), { isNew: true, parent: info.parentID });
      const session = sessions.get(sessionID);
      if (type === "session.error" && session) session.isWorking = false;
      if (type === "session.idle" && session?.isWorking)
        stopping = Promise.allSettled([stopping, stop(sessionID, session)]);
    },

    async dispose() {
      await stopping;
      for (const [id, { isStarted }] of sessions) if (isStarted) await judge("SessionEnd", id, { reason: "other" });
    },
  };
}
