// A hook that ended well has still not judged if it saw only a part of the event, or a part of its answer is lost.
import type { Received } from "../event/event.js";
import { MAX_JSON_DEPTH } from "../event/limits.js";
import type { RunResult } from "../event/outcome.js";
import type { Verdict } from "../event/verdict.js";
import { isDeeperThan } from "../system/json-depth.js";
import { limitBehind } from "../system/process-limits.js";
import type { AdmittedHook } from "../trust/admit.js";

const TOO_DEEP = `is nested deeper than the limit of ${MAX_JSON_DEPTH} levels.`;

export function settled({ onFailure }: AdmittedHook, received: Received, result: RunResult): RunResult {
  const { status, verdict, doubt, detail = "" } = result;
  if (isDeeperThan(verdict?.updatedInput, MAX_JSON_DEPTH) || isDeeperThan(verdict?.native, MAX_JSON_DEPTH)) {
    return unjudged({ ...result, verdict: verdict && { ...verdict, native: undefined } }, `Its answer ${TOO_DEEP}`);
  }
  // A rewrite of a part of the input would take the place of all of it.
  if (received.incomplete) return unjudged(result, received.incomplete);
  if (doubt && onFailure === "block") return unjudged(result, doubt);
  if (status !== "failed") return result;
  // Of an event that came as an object, only the tool's input has been measured.
  if (detail.includes("call stack") && isDeeperThan(received.payload, MAX_JSON_DEPTH)) {
    return { ...result, detail: `The event ${TOO_DEEP}` };
  }
  const limit = limitBehind(detail);
  return limit ? { ...result, detail: `${detail.replace(/ Fix the hook\.$/, "")} ${limit}` } : result;
}

/** Objections stand. An `allow` or a rewrite does not. */
function unjudged(result: RunResult, why: string): RunResult {
  const given = result.verdict;
  const verdict: Verdict | undefined = given && {
    ...given,
    decision: given.decision === "allow" ? "pass" : given.decision,
    updatedInput: undefined,
  };
  if (result.status !== "ok" || verdict?.decision === "deny") return { ...result, verdict };
  return { ...result, status: "failed", detail: why, verdict, warnings: result.warnings?.filter((it) => it !== why) };
}
