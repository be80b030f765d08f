import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply, Verdict } from "../../event/verdict.js";
import { asObject, asString } from "../../system/json.js";
import {
  crashed,
  denial,
  denyShape,
  invalid,
  nativeFields,
  ok,
  plainOutput,
  quoted,
  sharedFields,
  withRewrite,
} from "../reply.js";

const STDOUT_IS_CONTEXT = new Set(["UserPromptSubmit", "UserPromptExpansion", "SessionStart", "PostModelSwitch"]);
export const TAKE_PERMISSION_DECISION: ReadonlySet<string> = new Set([
  "PreToolUse",
  "PreSkillShellCommand",
  "PreModelSwitch",
]);

export function readReply(reply: Reply, output: JsonObject | undefined, { name }: Received): RunResult {
  const read = output && readOutput(output, name);
  if (reply.exitCode === 2) {
    const { decision, reason, context, messages, halt } = read?.verdict ?? {};
    if (name !== "PermissionRequest" || decision === "deny") {
      return ok({ ...denial((decision === "deny" && reason) || reply.stderr), context, messages, halt });
    }
    return invalid("no decision and exited with code 2", "Claude Code's PermissionRequest", denyShape(name));
  }
  if (reply.exitCode !== 0) {
    if (name === "WorktreeCreate" || name === "WorktreeRemove") return ok(denial(reply.stderr));
    return read && Object.keys(output).length > 0 ? read : crashed(reply);
  }
  if (read) return read;
  if (name === "WorktreeCreate")
    return ok({ decision: "pass", native: { claude: { worktreePath: reply.stdout.trim() } } });
  return plainOutput(reply, STDOUT_IS_CONTEXT.has(name));
}

function readOutput(output: JsonObject, name: string): RunResult {
  const specific = asObject(output.hookSpecificOutput);
  const refuse = (what: string): RunResult => invalid(what, "Claude Code", denyShape(name));
  if (output.hookSpecificOutput && specific.hookEventName !== name) {
    return refuse(`a hookSpecificOutput without "hookEventName":"${name}"`);
  }
  if (output.decision && output.decision !== "approve" && output.decision !== "block") {
    return refuse(quoted("decision", output.decision));
  }

  const more: JsonObject = { terminalSequence: output.terminalSequence };
  const verdict: Verdict = sharedFields(output);
  let rewrite: unknown;
  if (TAKE_PERMISSION_DECISION.has(name)) {
    const word = specific.permissionDecision ?? (output.decision === "approve" ? "allow" : undefined);
    if (word === "allow" || word === "ask" || word === "deny") verdict.decision = word;
    else if (word === "defer") more.permissionDecision = word;
    else if (word !== undefined) return refuse(quoted("permissionDecision", word));
    verdict.reason = asString(specific.permissionDecisionReason ?? output.reason);
    rewrite = specific.updatedInput;
  } else if (name === "PermissionRequest" && specific.decision !== undefined) {
    const { behavior, message, updatedInput, updatedPermissions, interrupt } = asObject(specific.decision);
    if (behavior !== "allow" && behavior !== "deny") return refuse(quoted("decision", specific.decision));
    verdict.decision = behavior;
    verdict.reason = asString(message);
    Object.assign(more, behavior === "allow" ? { updatedPermissions } : { interrupt });
    rewrite = updatedInput;
  }
  if (output.decision === "block" && verdict.decision !== "deny")
    Object.assign(verdict, denial(asString(output.reason)));
  return withRewrite({ ...verdict, native: nativeFields("claude", output, more) }, rewrite);
}
