import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply, Verdict } from "../../event/verdict.js";
import { asObject, asString } from "../../system/json.js";
import { isStop } from "../output.js";
import { crashed, denial, invalid, listOf, nativeOf, ok, quoted, withRewrite } from "../reply.js";

export function denyShape(name: string): JsonObject {
  if (isStop(name)) return { followup_message: "…" };
  if (name === "UserPromptSubmit") return { continue: false, user_message: "…" };
  return name === "PostToolUse" ? { decision: "block", reason: "…" } : { permission: "deny", agent_message: "…" };
}

/** It takes the answers of Claude Code's hooks too. */
export function readReply(reply: Reply, output: JsonObject | undefined, { name }: Received): RunResult {
  if (reply.exitCode !== 0 && reply.exitCode !== 2) return crashed(reply);
  const own = output ?? {};
  const specific = asObject(own.hookSpecificOutput);
  const forUser = asString(own.user_message ?? own.userMessage);
  const forModel = own.agent_message ?? own.agentMessage ?? specific.permissionDecisionReason ?? own.reason;
  const reason = asString(forModel) ?? forUser;
  const word = own.permission ?? specific.permissionDecision;
  const verdict: Verdict = {
    decision: "pass",
    context: listOf(own.additional_context ?? specific.additionalContext),
    messages: listOf(forUser),
    native: nativeOf("cursor", { updatedMCPToolOutput: own.updated_mcp_tool_output, env: own.env }),
  };

  const followup = isStop(name) && asString(own.followup_message);
  if (followup) return ok({ ...verdict, ...denial(followup) });
  const isRefused = name === "UserPromptSubmit" && own.continue === false;
  const objecting = { ...verdict, messages: forUser === reason ? undefined : verdict.messages };
  if (reply.exitCode === 2 || word === "deny" || own.decision === "block" || isRefused) {
    return ok({ ...objecting, ...denial(reason ?? reply.stderr) });
  }
  if (word === "ask") return ok({ ...objecting, decision: name === "SubagentStart" ? "deny" : "ask", reason });
  // Its hooks say `allow` where they have no objection, so that grants nothing.
  if (word !== undefined && word !== "allow") return invalid(quoted("permission", word), "Cursor", denyShape(name));
  return withRewrite(verdict, name === "PreToolUse" ? (own.updated_input ?? specific.updatedInput) : undefined);
}
