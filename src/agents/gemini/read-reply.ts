import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { asObject, asString, parseObject } from "../../system/json.js";
import {
  crashed,
  denial,
  doubtIfCut,
  failed,
  invalid,
  listOf,
  nativeFields,
  ok,
  quoted,
  sharedFields,
  withRewrite,
} from "../reply.js";

export function readReply(reply: Reply, output: JsonObject | undefined, { name }: Received): RunResult {
  // Gemini CLI reads stderr where stdout is empty, and lets JSON decide on any exit code.
  const text = reply.stdout.trim() || reply.stderr.trim();
  const json = output ?? parseObject(text);
  const result = json ? readOutput(json, name) : readText(text, reply);
  const { verdict } = result;
  // After a tool, the deny of Gemini CLI's own hook takes the place of the result, and the hook may rely on that.
  if (name === "PostToolUse" && verdict?.decision === "deny") {
    verdict.native = { gemini: { ...verdict.native?.gemini, replaceResult: true } };
  }
  return { ...result, doubt: doubtIfCut(reply.stdout || reply.stderr) };
}

function readText(text: string, reply: Reply): RunResult {
  const { exitCode } = reply;
  if (exitCode === 0) return ok({ decision: "pass", messages: listOf(text) });
  // Gemini CLI takes a missing program, 126 or 127, for an objection too.
  if (exitCode === 1 || exitCode === 126 || exitCode === 127) return crashed(reply);
  if (text) return ok(denial(text));
  return failed(
    `It exited with code ${exitCode} and gave no reason, which Gemini CLI does not take for a deny. Write one to stderr.`,
  );
}

function readOutput(output: JsonObject, name: string): RunResult {
  const verdict = { ...sharedFields(output), native: nativeFields("gemini", output) };
  const reason = asString(output.reason);
  if (output.decision === "deny" || output.decision === "block") return ok({ ...verdict, ...denial(reason) });
  if (output.decision && !["allow", "approve", "ask"].includes(output.decision as string)) {
    return invalid(quoted("decision", output.decision), "Gemini CLI", { decision: "deny", reason: "…" });
  }
  if (name !== "PreToolUse") return ok(verdict);
  // A halt here also keeps the tool from running, which under Claude Code takes a deny.
  if (verdict.halt !== undefined) return ok({ ...verdict, ...denial(verdict.halt) });
  const rewrite = asObject(output.hookSpecificOutput).tool_input;
  return withRewrite(output.decision === "ask" ? { ...verdict, decision: "ask", reason } : verdict, rewrite);
}
