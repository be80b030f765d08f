import { parse } from "jsonc-parser";
import type { ModelHandler } from "../../config/hook.js";
import { MAX_OUTPUT_BYTES } from "../../event/limits.js";
import type { RunResult } from "../../event/outcome.js";
import type { Verdict } from "../../event/verdict.js";
import { attempt } from "../../system/errors.js";
import { asObject, asString, type JsonObject } from "../../system/json.js";
import { objectsInText } from "../../system/json-in-text.js";
import { plainLine } from "../../system/plain-text.js";
import type { ModelReply } from "./model-function.js";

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

export function canJudge({ type }: ModelHandler, eventName: string): boolean {
  return EFFECTS.has(eventName) && !(type === "agent" && eventName === "PermissionRequest");
}

/** What a model's last words mean for the event. An `ok` is no objection, and never skips a permission prompt. */
export function readJudgement(reply: ModelReply, handler: ModelHandler, eventName: string): RunResult {
  const answer = (reply.text ?? "").slice(0, MAX_OUTPUT_BYTES);
  // Models put words and code fences around JSON, and may quote either answer. In doubt the objection holds.
  const given = objectsInText(answer, /"ok"/);
  const against = given.findLast(({ ok }) => ok === false) ?? brokenObjectionIn(answer, given);
  if (against) return { status: "ok", verdict: objection(against, handler, eventName) };
  if (reply.unfinished) return { status: "failed", detail: reply.unfinished };
  if (given.at(-1)?.ok === true && answer === reply.text) return { status: "ok", verdict: { decision: "pass" } };
  const said = JSON.stringify(plainLine(answer, 120));
  return { status: "failed", detail: `Its model answered ${said}, not {"ok": …}. Reword the prompt, or set "model".` };
}

function objection(found: JsonObject, { type, continueOnBlock }: ModelHandler, eventName: string): Verdict {
  const reason = asString(found.reason) || "The hook's model objected, and gave no reason.";
  const effect = EFFECTS.get(eventName);
  if (effect === "none" || (effect === "keepWorking" && found.impossible === true)) {
    return { decision: "pass", messages: [reason] };
  }
  const halts = effect === "denyAndHalt" || (effect === "haltUnlessContinued" && type === "prompt" && !continueOnBlock);
  return halts ? { decision: "deny", reason, halt: reason } : { decision: "deny", reason };
}

/** One that was cut short, or has a bare quote or line break in its reason. A whole answer may hold one as a quotation. */
function brokenObjectionIn(text: string, whole: readonly JsonObject[]): JsonObject | undefined {
  const start = text.search(/\{\s*"ok"\s*:\s*false\b/);
  const isQuoted = whole.some((each) => JSON.stringify(each).includes('{"ok":false'));
  return start < 0 || isQuoted ? undefined : asObject(attempt(() => parse(text.slice(start))));
}
