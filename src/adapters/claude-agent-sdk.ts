import { clientFor } from "../agents/setup/index.js";
import type { Engine } from "../engine/engine.js";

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

export interface ClaudeAgentHooksOptions {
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
    const { outcome, reply } = await engine.respond(input, { agent: "claude", signal: call?.signal });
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
