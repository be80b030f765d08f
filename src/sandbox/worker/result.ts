import { MAX_OUTPUT_BYTES } from "../../event/limits.js";
import { messageOf } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import type { GuestResult } from "../protocol.js";
import { isWitVerdict, VERDICT_TEXTS, type WitVerdict } from "../wit-values.js";
import { isReturnedError } from "./guest-instance.js";
import type { RunningCall } from "./running-call.js";

const MAX_DETAIL_LENGTH = 2_000;
const OUTPUT_LIMIT = `${MAX_OUTPUT_BYTES / MIB} MiB`;

/** How a guest's entry point ended. */
export type Ending = { returned: unknown } | { thrown: unknown };

export function resultOf(call: RunningCall, isTyped: boolean, ending: Ending): GuestResult {
  const { budget, stdout, stderr } = call;
  const result: GuestResult = {
    status: "ok",
    ms: budget.elapsedMs,
    fuel: budget.fuelUsed,
    memoryBytes: budget.memoryUsed,
  };

  const failure = budget.ended ?? ("thrown" in ending ? explain(ending.thrown, stderr.text()) : undefined);
  if (failure && failure.status !== "ok") {
    result.status = failure.status;
    result.detail = failure.detail;
  } else if (!isTyped) {
    result.reply = { exitCode: call.exitCode ?? 0, stdout: stdout.text(), stderr: stderr.text() };
  } else if ("returned" in ending) {
    addVerdict(result, ending.returned, call);
  }

  const log = result.reply ? "" : stderr.text();
  if (log) result.log = log;
  if (stdout.wasCut || stderr.wasCut) call.warnings.push(`Its output was cut at ${OUTPUT_LIMIT}. Print less.`);
  if (call.warnings.length > 0) result.warnings = call.warnings;
  return result;
}

function addVerdict(result: GuestResult, verdict: unknown, call: RunningCall): void {
  if (!isWitVerdict(verdict)) {
    result.status = "failed";
    result.detail = "Its answer is not a verdict of barbless:hook. Build it against the WIT that Barbless ships.";
    return;
  }
  const { decision, reason, rewrite, context, message, halt } = verdict;
  if (decision === "pass" && (reason ?? rewrite ?? context ?? message ?? halt) === undefined) return;
  result.verdict = withinOutputLimit(verdict, call, result);
}

function withinOutputLimit(verdict: WitVerdict, call: RunningCall, result: GuestResult): WitVerdict {
  for (const field of VERDICT_TEXTS) {
    const text = verdict[field];
    if (text === undefined || Buffer.byteLength(text) <= MAX_OUTPUT_BYTES) continue;
    verdict[field] = Buffer.from(text.slice(0, MAX_OUTPUT_BYTES)).toString("utf8", 0, MAX_OUTPUT_BYTES);
    call.warnings.push(`Its ${field} was cut at ${OUTPUT_LIMIT}. Say less.`);
  }
  if (!verdict.rewrite || Buffer.byteLength(verdict.rewrite.val) <= MAX_OUTPUT_BYTES) return verdict;
  result.doubt = `Its rewrite is over ${OUTPUT_LIMIT}, and was dropped. Deny such an input instead.`;
  call.warnings.push(result.doubt);
  return { ...verdict, rewrite: undefined, decision: verdict.decision === "allow" ? "pass" : verdict.decision };
}

function explain(error: unknown, stderr: string): { status: "failed" | "limit"; detail: string } {
  if (isReturnedError(error)) {
    const text = typeof error.payload === "string" ? error.payload : "It returned an error.";
    return { status: "failed", detail: text.slice(0, MAX_DETAIL_LENGTH) };
  }
  const cause = messageOf(error).slice(0, MAX_DETAIL_LENGTH);
  if (error instanceof RangeError && cause.includes("call stack")) {
    return { status: "limit", detail: "It ran out of stack. Look for a recursion that doesn't end." };
  }
  if (error instanceof WebAssembly.LinkError) {
    return { status: "failed", detail: `It was made for another world (${cause}). Build it again for WASI.` };
  }
  const lastWords = stderr.trim().slice(-MAX_DETAIL_LENGTH / 4);
  const hint = cause.includes("out of bounds") ? "A recursion that doesn't end is the usual cause." : "Fix the hook.";
  return { status: "failed", detail: `It crashed (${cause}). ${lastWords ? `It last printed: ${lastWords}` : hint}` };
}
