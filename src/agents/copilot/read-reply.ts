import type { JsonObject, Received } from "../../event/event.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply, Verdict } from "../../event/verdict.js";
import { asObject, asString, parseObject } from "../../system/json.js";
import { crashed, denial, invalid, listOf, nativeOf, ok, quoted, withRewrite } from "../reply.js";

export function denyShape(name: string): JsonObject {
  if (name === "PreToolUse") return { permissionDecision: "deny", permissionDecisionReason: "…" };
  return name === "PermissionRequest" ? { behavior: "deny", message: "…" } : { decision: "block", reason: "…" };
}

export function readReply(reply: Reply, _: JsonObject | undefined, { name }: Received): RunResult {
  const { exitCode, stderr } = reply;
  const messages: string[] = [];
  const rest = reply.stdout.replace(/^[ \t]*\{.*/gm, (line) => {
    const { type, message } = asObject(line.includes('"progress"') && parseObject(line));
    if (type !== "progress") return line;
    messages.push(...(listOf(message) ?? []));
    return "";
  });
  const read = readOutput(parseObject(rest) ?? {}, name, messages.length > 0 ? messages : undefined);
  if (exitCode === 0) return read;
  // Any failure before a tool is a deny, and scripts count on that. A missing program is reported instead.
  const objects = name === "PreToolUse" ? exitCode !== 126 && exitCode !== 127 : exitCode === 2;
  if (!objects) return crashed(reply);
  const { decision, reason, context } = read.verdict ?? {};
  if (name === "PreToolUse" || name === "PermissionRequest") {
    const said = (decision === "deny" && reason) || stderr.trim() || `It exited with code ${exitCode}.`;
    return ok({ ...denial(said), context, messages: read.verdict?.messages });
  }
  if (name === "PostToolUseFailure") return ok({ decision: "pass", context: context ?? listOf(rest.trim()) });
  return ok({ decision: "pass", messages: listOf(stderr.trim()) });
}

function readOutput(given: JsonObject, name: string, messages: string[] | undefined): RunResult {
  const output = name === "PreToolUse" ? { ...asObject(given.hookSpecificOutput), ...given } : given;
  const verdict: Verdict = { decision: "pass", context: listOf(output.additionalContext), messages };
  if (name === "PreToolUse" || name === "PermissionRequest") {
    const [key, reasonKey] = Object.keys(denyShape(name)) as [string, string];
    const word = output[key] ?? "pass";
    if (word !== "pass" && word !== "allow" && word !== "ask" && word !== "deny") {
      return invalid(quoted(key, word), "Copilot CLI", denyShape(name));
    }
    const native = output.interrupt === true ? { copilot: { interrupt: true } } : undefined;
    const decided: Verdict = { ...verdict, decision: word, reason: asString(output[reasonKey]), native };
    return withRewrite(decided, name === "PreToolUse" ? (output.modifiedArgs ?? output.updatedInput) : undefined);
  }
  const isBlocked = output.decision === "block";
  const { modifiedResult: updatedToolOutput, modifiedResponse, modifiedTransformedPrompt } = output;
  // After a tool, the block of its own hook takes the place of the result.
  const replaceResult = (isBlocked && name === "PostToolUse") || undefined;
  verdict.native = nativeOf("copilot", {
    updatedToolOutput,
    modifiedResponse,
    modifiedTransformedPrompt,
    replaceResult,
  });
  return ok(isBlocked ? { ...verdict, ...denial(asString(output.reason)) } : verdict);
}
