import * as z from "zod/mini";
import type { ModelHandler } from "../../config/hook.js";
import type { RunResult } from "../../event/outcome.js";
import type { Verdict } from "../../event/verdict.js";
import { attempt } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";

/** What `"ok": false` does on each event that a model may judge. */
const EFFECTS = new Map<string, "keepWorking" | "deny" | "denyAndHalt" | "haltUnlessContinued" | "none">([
  ["Stop", "keepWorking"],
  ["SubagentStop", "keepWorking"],
  ["PreToolUse", "haltUnlessContinued"],
  ["PostToolUse", "haltUnlessContinued"],
  ["TeammateIdle", "haltUnlessContinued"],
  ["PostToolBatch", "denyAndHalt"],
  // A refused prompt is the end of its turn already.
  ["UserPromptSubmit", "deny"],
  ["UserPromptExpansion", "deny"],
  ["PostToolUseFailure", "deny"],
  ["TaskCreated", "deny"],
  ["TaskCompleted", "deny"],
  ["PermissionRequest", "none"],
  ["PermissionDenied", "none"],
]);

const MAX_ANSWER_LENGTH = 64 * 1024;
const MAX_OPENING_BRACES = 100;

const judgement = z.object({ ok: z.boolean(), reason: z.nullish(z.string()), impossible: z.nullish(z.boolean()) });
type Judgement = z.infer<typeof judgement>;

export function canJudge({ type }: ModelHandler, eventName: string): boolean {
  return EFFECTS.has(eventName) && !(type === "agent" && eventName === "PermissionRequest");
}

/** What a model's last words mean for the event. An `ok` is no objection, and never skips a permission prompt. */
export function readJudgement(text: string | undefined, handler: ModelHandler, eventName: string): RunResult {
  const answer = (text ?? "").slice(-MAX_ANSWER_LENGTH);
  const found = judgement.safeParse(lastObjectIn(answer)).data;
  if (found) return { status: "ok", verdict: found.ok ? { decision: "pass" } : objection(found, handler, eventName) };
  const said = JSON.stringify(plainLine(answer, 120));
  return { status: "failed", detail: `Its model answered ${said}, not {"ok": …}. Reword the prompt, or set "model".` };
}

function objection(found: Judgement, { type, continueOnBlock }: ModelHandler, eventName: string): Verdict {
  const reason = found.reason || "The hook's model objected, and gave no reason.";
  const effect = EFFECTS.get(eventName);
  if (effect === "none" || (effect === "keepWorking" && found.impossible)) {
    return { decision: "pass", messages: [reason] };
  }
  const halts = effect === "denyAndHalt" || (effect === "haltUnlessContinued" && type === "prompt" && !continueOnBlock);
  return halts ? { decision: "deny", reason, halt: reason } : { decision: "deny", reason };
}

/** Models put words and code fences around JSON, and may quote the event before they answer. */
function lastObjectIn(text: string): unknown {
  const upToEnd = text.slice(0, text.lastIndexOf("}") + 1);
  for (const { index } of [...upToEnd.matchAll(/\{\s*"/g)].slice(-MAX_OPENING_BRACES)) {
    const found: unknown = attempt(() => JSON.parse(upToEnd.slice(index)));
    if (found) return found;
  }
  return undefined;
}
