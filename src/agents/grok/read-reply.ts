import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply, Verdict } from "../../event/verdict.js";
import { asObject, asString } from "../../system/json.js";
import { isStop } from "../output.js";
import { crashed, denial, invalid, nativeFields, ok, quoted, sharedFields, withRewrite } from "../reply.js";
import { unwrap } from "./mcp.js";

/** `allow` only means "not blocked", and `defer` no opinion. */
const DECISIONS = new Map<unknown, Verdict["decision"]>([
  [undefined, "pass"],
  ["allow", "pass"],
  ["approve", "pass"],
  ["defer", "pass"],
  ["ask", "ask"],
  ["deny", "deny"],
  ["block", "deny"],
]);

export function readReply(reply: Reply, output: JsonObject | undefined, { name }: Received): RunResult {
  const read = readOutput(output ?? {}, name);
  // On a stop, JSON outranks the exit code.
  if (reply.exitCode === 0 || (output && isStop(name))) return read;
  if (read.verdict?.decision === "deny") return ok(denial(read.verdict.reason || reply.stderr));
  return reply.exitCode === 2 ? ok(denial(reply.stderr)) : crashed(reply);
}

function readOutput(output: JsonObject, name: string): RunResult {
  const specific = asObject(output.hookSpecificOutput);
  // Grok itself does not read `action`, but a published guide teaches it.
  const word = specific.permissionDecision ?? output.decision ?? output.action ?? undefined;
  const decision = DECISIONS.get(word);
  if (!decision) return invalid(quoted("decision", word), "Grok", { decision: "deny", reason: "…" });
  if (word === "defer") return ok({ decision: "pass" });

  const { halt, ...shared } = sharedFields(output);
  const verdict: Verdict = {
    ...shared,
    decision: decision === "ask" && name !== "PreToolUse" ? "pass" : decision,
    reason:
      decision === "pass" ? undefined : asString(specific.permissionDecisionReason ?? output.reason ?? output.message),
    halt: isStop(name) ? halt : undefined,
    native: nativeFields("grok", output),
  };
  const { updatedInput } = name === "PreToolUse" ? specific : {};
  return withRewrite(verdict, unwrap(asObject(updatedInput).tool_name, updatedInput));
}
