// What Barbless's plugin in an agent says, and hears. This file is loaded in the agent's process, so it stays light.
import type { Agent } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import type { Reply } from "../../event/verdict.js";
import { asObject, asString, parseObject } from "../../system/json.js";
import { plainText } from "../../system/plain-text.js";

/** Hands an event's JSON to Barbless. */
export type Send = (event: string, cwd: string) => Promise<Reply>;

/** An event in the common spelling, but for its tool's name and input. */
export type Sent = JsonObject & { hook_event_name: string; session_id: string; cwd: string };

export interface Heard {
  denied?: string;
  asked?: string;
  input?: JsonObject;
  /** In place of the tool's output. */
  result?: string;
  context?: string;
}

/** It never rejects, since to these agents a throw is a deny. `tell` shows the user a message. */
export async function consult(
  send: Send,
  agent: Agent,
  event: Sent,
  tell: (message: string) => unknown,
): Promise<Heard> {
  const say = (message: string | undefined): void =>
    void (message && (async () => tell(plainText(message)))().catch(() => {}));
  try {
    const { exitCode, stdout, stderr } = await send(JSON.stringify({ ...event, plugin_of: agent }), event.cwd);
    // A deny always has a reason. Bash too ends with 2, and without a word, if the client is damaged.
    if (exitCode === 2 && stderr.trim()) return { denied: stderr.trim() };
    if (exitCode !== 0) throw new Error(stderr.trim() || `its client ended with code ${exitCode}.`);
    const output = stdout.trim() === "" ? {} : parseObject(stdout);
    if (!output) throw new Error("its answer is not JSON. Run `barbless doctor`.");
    const own = asObject(output.hookSpecificOutput);
    say(asString(output.systemMessage));
    return {
      denied: output.decision === "block" ? String(output.reason) : undefined,
      asked: own.permissionDecision === "ask" ? (asString(own.permissionDecisionReason) ?? "") : undefined,
      input: own.updatedInput as JsonObject | undefined,
      result: asString(own.updatedToolOutput),
      context: asString(own.additionalContext),
    };
  } catch (error) {
    say(`Barbless failed, so its hooks did not run: ${error instanceof Error ? error.message : error}`);
    return {};
  }
}

/** These agents keep their own reference to a tool's input. */
export function replaceInPlace(input: JsonObject, rewritten: JsonObject): void {
  for (const key of Object.keys(input)) delete input[key];
  for (const [key, value] of Object.entries(rewritten)) if (key !== "__proto__") input[key] = value;
}

export interface Block {
  type: string;
  text?: string;
}

export function textIn(blocks: readonly Block[]): string {
  return blocks.flatMap(({ text }) => text ?? []).join("\n");
}

/** A tool's output, as the hooks leave it. */
export function withFeedback(blocks: readonly Block[], { result, context }: Heard): Block[] {
  const block = (text: string): Block => ({ type: "text", text });
  return [...(result === undefined ? blocks : [block(result)]), ...(context ? [block(context)] : [])];
}
