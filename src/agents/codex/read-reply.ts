import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply, Verdict } from "../../event/verdict.js";
import { asObject, asString } from "../../system/json.js";
import { isStop } from "../output.js";
import {
  crashed,
  denial,
  denyShape,
  failed,
  invalid,
  nativeOf,
  ok,
  plainOutput,
  quoted,
  sharedFields,
  withRewrite,
} from "../reply.js";

const STDOUT_IS_CONTEXT = new Set(["UserPromptSubmit", "SessionStart", "SubagentStart"]);

export function readReply(reply: Reply, output: JsonObject | undefined, { name }: Received): RunResult {
  const result = readByExitCode(reply, output, name);
  // After a tool, the deny of Codex's own hook takes the place of the result, and the hook may rely on that.
  if (name === "PostToolUse" && result.verdict?.decision === "deny")
    result.verdict.native = { codex: { replaceResult: true } };
  return result;
}

function readByExitCode(reply: Reply, output: JsonObject | undefined, name: string): RunResult {
  if (reply.exitCode === 2) {
    if (reply.stderr.trim()) return ok(denial(reply.stderr));
    return failed(
      "It exited with code 2 and gave no reason, which Codex does not take for a deny. Write one to stderr.",
    );
  }
  if (reply.exitCode !== 0) return crashed(reply);
  if (output) return readOutput(output, name);
  if (isStop(name) && reply.stdout.trim()) return invalid("plain text on a stop", "Codex", denyShape(name));
  return plainOutput(reply, STDOUT_IS_CONTEXT.has(name));
}

function readOutput(output: JsonObject, name: string): RunResult {
  const specific = asObject(output.hookSpecificOutput);
  const refuse = (what: string): RunResult => invalid(what, "Codex", denyShape(name));
  if (output.hookSpecificOutput && specific.hookEventName !== name) {
    return refuse(`a hookSpecificOutput without "hookEventName":"${name}"`);
  }
  if (output.decision && output.decision !== "block") return refuse(quoted("decision", output.decision));

  const verdict: Verdict = sharedFields(output);
  // Codex itself can't apply these, but Barbless can.
  const { updatedToolOutput, updatedMCPToolOutput } = specific;
  verdict.native = nativeOf("codex", { updatedToolOutput, updatedMCPToolOutput });
  const deny = (reason: unknown): RunResult => ok({ ...verdict, ...denial(asString(reason)) });
  if (name === "PreToolUse" && verdict.halt !== undefined) return refuse('"continue":false before a tool');
  if (output.decision === "block") return deny(output.reason);
  if (name === "PermissionRequest") {
    const { behavior, message, updatedInput, updatedPermissions, interrupt } = asObject(specific.decision);
    if (behavior === "deny" || updatedInput || updatedPermissions || interrupt) return deny(message);
    return ok({ ...verdict, decision: behavior === "allow" ? "allow" : "pass" });
  }
  if (name !== "PreToolUse") return ok(verdict);

  const { permissionDecision: word, updatedInput } = specific;
  if (word === "deny") return deny(specific.permissionDecisionReason);
  if (word !== undefined && word !== "allow") return refuse(quoted("permissionDecision", word));
  if (updatedInput && word !== "allow") return refuse('updatedInput without "permissionDecision":"allow"');
  // Here `allow` only carries a rewrite, and skips no prompt.
  return withRewrite(verdict, updatedInput);
}
