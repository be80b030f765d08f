import { answer, receive, toolResultOf } from "../agents/index.js";
import { clientFor } from "../agents/setup/index.js";
import { emptyOutcome } from "../engine/dispatch.js";
import type { Engine } from "../engine/engine.js";
import { toolOf } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import { messageOf } from "../system/errors.js";
import { asObject, asString, valueAt } from "../system/json.js";
import { Gate, type GuardOptions } from "./own-tools/gate.js";

/** The part of the SDK's `HookJSONOutput` that all events share. */
export interface ClaudeHookOutput {
  continue?: boolean;
  stopReason?: string;
  systemMessage?: string;
  decision?: "block";
  reason?: string;
}

/** Fits the Claude Agent SDK's `hooks` option, without a dependency on the SDK. */
export type ClaudeAgentHooks = Record<
  string,
  {
    hooks: ((
      input: object,
      toolUseId: string | undefined,
      options: { signal: AbortSignal },
    ) => Promise<ClaudeHookOutput>)[];
    timeout: number;
  }[]
>;

export interface ClaudeAgentHooksOptions extends Pick<GuardOptions, "actions"> {
  /** By default all but `MessageDisplay`, `WorktreeCreate` and `WorktreeRemove`. */
  events?: readonly string[];
  /** How many seconds the SDK waits for the engine. The default is above any hook's default. */
  timeout?: number;
}

/** An engine as the `hooks` option of the Claude Agent SDK's `query`. */
export function claudeAgentHooks(engine: Engine, options: ClaudeAgentHooksOptions = {}): ClaudeAgentHooks {
  const usual = clientFor("claude");
  const { events = usual.events, timeout = usual.timeoutSeconds } = options;
  const callback = async (
    input: object,
    _toolUseId: unknown,
    call?: { signal?: AbortSignal },
  ): Promise<ClaudeHookOutput> => {
    const { outcome, reply } = await respond(engine, input, options, call?.signal).catch((error) => {
      // The SDK runs the tool when a callback throws.
      const reason = `Barbless could not judge this. ${messageOf(error)}`;
      const outcome: Outcome = { ...emptyOutcome(), decision: "deny", reason, messages: [reason], halt: reason };
      return { outcome, reply: answer(receive(input, { agent: "claude", cwd: engine.cwd }), outcome) };
    });
    // A callback has no exit code, and no plain output for a new worktree's path.
    const output = reply.stdout.startsWith("{") ? JSON.parse(reply.stdout) : {};
    if (reply.exitCode === 2 && !output.hookSpecificOutput?.permissionDecision) {
      return { decision: "block", reason: reply.stderr.trim(), ...output };
    }
    const worktreePath = outcome.native?.claude?.worktreePath;
    return worktreePath ? { ...output, hookSpecificOutput: { hookEventName: "WorktreeCreate", worktreePath } } : output;
  };
  return Object.fromEntries(events.map((event) => [event, [{ hooks: [callback], timeout }]]));
}

const AROUND_A_TOOL = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** An embedder's own tools come as those of an MCP server. One that `actions` describes is judged as what it does. */
async function respond(
  engine: Engine,
  input: object,
  { actions }: ClaudeAgentHooksOptions,
  signal?: AbortSignal,
): Promise<{ outcome: Outcome; reply: Reply }> {
  const { hook_event_name, tool_name } = asObject(input);
  const name = asString(tool_name) ?? "";
  const isOwn = valueAt(input, "mcp_server", "source") === "sdk" || Object.hasOwn(actions ?? {}, name);
  if (!isOwn || !AROUND_A_TOOL.includes(`${hook_event_name}`))
    return engine.respond(input, { agent: "claude", signal });

  const received = receive(input, { agent: "claude", cwd: engine.cwd });
  const { event } = received;
  const messages: string[] = [];
  const gate = new Gate(engine, { actions, session: event.session, onMessage: (message) => messages.push(message) });
  const call = { name, id: toolOf(event)?.id, input: toolOf(event)?.input, signal };
  if (!gate.isDescribed(name)) {
    gate.checkKnown(name, call.input);
    const { outcome, reply } = await engine.respond(input, { agent: "claude", signal });
    if (messages.length === 0) return { outcome, reply };
    return { outcome, reply: answer(received, { ...outcome, messages: [...messages, ...outcome.messages] }) };
  }
  const ending = "error" in event ? { error: event.error } : { result: toolResultOf(received) ?? { text: "" } };
  const outcome = await (event.kind === "preToolUse" ? gate.before(call) : gate.after(call, ending));
  return { outcome, reply: answer(received, { ...outcome, messages }) };
}
