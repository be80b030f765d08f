import type { Agent, JsonObject, Received, ToolResult } from "../event/event.js";
import type { Outcome, RunResult } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";

/** Reads a typed event, any agent's JSON as an object, or that JSON as text or bytes. */
export function receive(payload: unknown, options: { agent?: Agent; cwd: string }): Received {
  throw new Error("There are no dialects.");
}

/** The same event, with another input for its tool. */
export function withToolInput(received: Received, input: JsonObject): Received {
  throw new Error("There are no dialects.");
}

/** The output of a tool that has run. */
export function toolResultOf(received: Received): ToolResult | undefined {
  throw new Error("There are no dialects.");
}

/** What a hook written for `dialect` gets on stdin: the caller's own JSON if the two are the same. */
export function payloadFor(dialect: Agent, received: Received): string {
  throw new Error("There are no dialects.");
}

/** What a classic hook's reply means, by the rules of the agent that it was written for. */
export function readReply(dialect: Agent, reply: Reply, received: Received): RunResult {
  throw new Error("There are no dialects.");
}

/** The outcome, as the calling agent expects it from a hook. */
export function answer(received: Received, outcome: Outcome): Reply {
  throw new Error("There are no dialects.");
}
