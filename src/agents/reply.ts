// The pieces of a hook's reply that several agents read alike.

import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { MAX_OUTPUT_BYTES } from "../event/limits.js";
import type { RunResult } from "../event/outcome.js";
import type { Reply, Verdict } from "../event/verdict.js";
import { asObject, asString, isObject } from "../system/json.js";
import { plainLine } from "../system/plain-text.js";
import { MIB } from "../system/units.js";
import { compact, omit } from "./values.js";

export function ok(verdict: Verdict): RunResult {
  return { status: "ok", verdict: compact(verdict) };
}

export function failed(detail: string): RunResult {
  return { status: "failed", detail };
}

/** For the stream on which a hook answers. */
export function doubtIfCut(output: string): string | undefined {
  if (Buffer.byteLength(output) < MAX_OUTPUT_BYTES) return undefined;
  return `Its answer may be lost behind other output, which was cut at ${MAX_OUTPUT_BYTES / MIB} MiB. Print less.`;
}

export function denial(reason: string | undefined): Verdict {
  return { decision: "deny", reason: reason?.trim() || undefined };
}

export function crashed({ exitCode, stderr }: Reply): RunResult {
  const said = plainLine(stderr.slice(0, 2000), 400);
  const cure = CURES[exitCode] ?? "Only exit code 2 or a JSON decision blocks.";
  return failed(`It exited with code ${exitCode}${said ? ` (${said})` : ""}. ${cure}`);
}

const CURES: Record<number, string> = {
  126: "The hook is broken: make its program executable.",
  127: "The hook is broken: install the program, or correct its path.",
};

export function listOf(text: unknown): string[] | undefined {
  return typeof text === "string" && text.trim() ? [text] : undefined;
}

/** Plain stdout, as context where the agent takes it for that. */
export function plainOutput({ stdout }: Reply, isContext: boolean): RunResult {
  return ok({ decision: "pass", context: isContext ? listOf(stdout.trim()) : undefined });
}

/** `additionalContext`, `systemMessage` and `continue`. */
export function sharedFields(output: JsonObject): Verdict {
  return {
    decision: "pass",
    context: listOf(asObject(output.hookSpecificOutput).additionalContext),
    messages: listOf(output.systemMessage),
    halt: output.continue === false ? asString(output.stopReason) || "A hook ended the turn." : undefined,
  };
}

const TRANSLATED = ["hookEventName", "permissionDecision", "permissionDecisionReason", "additionalContext", "decision"];

/** The fields of `hookSpecificOutput` that no verdict has a place for, with `more`. */
export function nativeFields(agent: Agent, output: JsonObject, more: JsonObject = {}): Verdict["native"] {
  const own = omit(asObject(output.hookSpecificOutput), [...TRANSLATED, "updatedInput", "tool_input"]);
  return nativeOf(agent, { ...own, ...more });
}

/** Nothing, if none of the fields is set. */
export function nativeOf(agent: Agent, given: JsonObject): Verdict["native"] {
  const fields = compact(given);
  return Object.keys(fields).length > 0 ? { [agent]: fields } : undefined;
}

/** Adds a rewrite to a verdict. One that is no object is a failure, and takes an `allow` with it. */
export function withRewrite(verdict: Verdict, input: unknown): RunResult {
  if (input === undefined || input === null || verdict.decision === "deny") return ok(verdict);
  if (isObject(input)) return ok({ ...verdict, updatedInput: input });
  const result = failed("Its new input for the tool is not a JSON object. Print the tool's whole input.");
  return verdict.decision === "ask" ? { ...result, verdict } : result;
}

export function invalid(what: string, title: string, shape: JsonObject): RunResult {
  return failed(`It printed ${what}, which ${title} does not accept. ${shapeOfDeny(shape)}`);
}

export function shapeOfDeny(shape: JsonObject): string {
  return `A decision looks like this: ${JSON.stringify(shape)}`;
}

export function quoted(key: string, value: unknown): string {
  return plainLine(`"${key}":${JSON.stringify(value)}`, 80);
}

/** How a hook of Claude Code or Codex denies. Grok takes these forms too. */
export function denyShape(hookEventName: string): JsonObject {
  if (hookEventName === "PermissionRequest") {
    return { hookSpecificOutput: { hookEventName, decision: { behavior: "deny", message: "…" } } };
  }
  if (hookEventName !== "PreToolUse") return { decision: "block", reason: "…" };
  return { hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: "…" } };
}
