import type { EveryField } from "../../../guest-sdk/shapes.js";
import type { Rewrite } from "../../../guest-sdk/wit.generated.js";
import { readReply } from "../../agents/index.js";
import type { Agent } from "../../event/agent.js";
import { isBeforeTool, type JsonObject, type Received, type ToolCall, toolOf } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { CopiedFields, Verdict } from "../../event/verdict.js";
import type { GuestResult } from "../../sandbox/protocol.js";
import type { WitVerdict } from "../../sandbox/wit-values.js";
import { parseObject } from "../../system/json.js";

const PASS: Verdict = Object.freeze({ decision: "pass" });

/** What a guest's result means. A classic guest's reply is read by the rules of the agent that it was written for. */
export function readResult(guestResult: GuestResult, dialect: Agent, received: Received): RunResult {
  const { status, detail, doubt, verdict, reply, ms, fuel, memoryBytes, log } = guestResult;
  const result: RunResult = { status, detail, doubt, warnings: guestResult.warnings, ms, fuel, memoryBytes, log };
  if (status !== "ok") return result;
  if (reply) {
    const read = readReply(dialect, reply, received);
    return { ...result, ...read, warnings: [...(result.warnings ?? []), ...(read.warnings ?? [])] };
  }
  result.verdict = verdict ? toVerdict(verdict, received, result) : PASS;
  return result;
}

function toVerdict(answer: WitVerdict, { event }: Received, result: RunResult): Verdict {
  const { decision, reason, rewrite, context, message, halt } = answer;
  const verdict: Verdict = { decision, reason, halt } satisfies EveryField<CopiedFields>;
  if (context) verdict.context = [context];
  if (message) verdict.messages = [message];
  if (!rewrite) return verdict;

  const input = isBeforeTool(event)
    ? rewrittenInput(rewrite, toolOf(event) as ToolCall)
    : "it comes before no tool call";
  if (typeof input === "object") return { ...verdict, updatedInput: input };
  result.doubt = `Its rewrite was dropped, because ${input}.`;
  result.warnings = [...(result.warnings ?? []), result.doubt];
  // The hook allowed the input that it wrote, not the one that will run.
  return decision === "allow" ? { ...verdict, decision: "pass" } : verdict;
}

/** The tool's new input, or why there is none. */
function rewrittenInput({ tag, val }: Rewrite, tool: ToolCall): JsonObject | string {
  if (tag === "command") return tool.kind === "shell" ? { ...tool.input, command: val } : `${tool.name} is no shell`;
  tag satisfies "input";
  return parseObject(val) ?? "it is not a JSON object";
}
