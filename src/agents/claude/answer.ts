import type { JsonObject, Received, ToolCall } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { asObject } from "../../system/json.js";
import { blocked, halting, joined, printed, REWRITE_LOST, reasonOr, specific } from "../output.js";
import { TAKE_PERMISSION_DECISION } from "./read-reply.js";

/** These block by exit code 2 alone, and take no `decision`. */
const BLOCK_BY_EXIT = new Set(["TaskCompleted", "TeammateIdle", "WorktreeCreate", "WorktreeRemove"]);

export function answer(outcome: Outcome, { name }: Received, hasContext: boolean): Reply {
  const { decision, reason, updatedInput } = outcome;
  const { terminalSequence, permissionDecision, updatedPermissions, interrupt, ...native } =
    outcome.native?.claude ?? {};
  const top: JsonObject = { ...halting(outcome), systemMessage: joined(outcome.messages), terminalSequence };
  const own: JsonObject = { ...native, additionalContext: hasContext ? joined(outcome.context) : undefined };

  if (name === "PermissionRequest") {
    // Exit code 2 means nothing here, and a rewrite can travel only with an allow.
    if (decision === "allow") own.decision = { behavior: "allow", updatedInput, updatedPermissions };
    else if (decision === "deny") own.decision = { behavior: "deny", message: reasonOr(reason), interrupt };
    else if (updatedInput) top.systemMessage = joined([...outcome.messages, REWRITE_LOST]);
    return printed({ ...top, ...specific(name, own) });
  }
  if (name === "WorktreeCreate" && decision !== "deny" && typeof native.worktreePath === "string") {
    return { exitCode: 0, stdout: `${native.worktreePath}\n`, stderr: "" };
  }

  if (TAKE_PERMISSION_DECISION.has(name)) {
    const word = decision === "pass" ? undefined : decision;
    own.permissionDecision = decision === "deny" ? word : (permissionDecision ?? word);
    own.permissionDecisionReason = word && reason;
    own.updatedInput = updatedInput;
  } else if (decision === "deny" && !BLOCK_BY_EXIT.has(name)) {
    Object.assign(top, { decision: "block", reason: reasonOr(reason) });
  }
  const output = { ...top, ...specific(name, own) };
  return decision === "deny" ? blocked(reason, output) : printed(output);
}

export function withText(text: string, response: JsonObject, { kind }: ToolCall): unknown {
  switch (kind) {
    case "shell":
      return { stdout: text, stderr: "", interrupted: false };
    case "read": {
      const { filePath = "", startLine = 1, totalLines } = asObject(response.file);
      const numLines = text.split("\n").length;
      return {
        type: "text",
        file: { filePath, content: text, numLines, startLine, totalLines: totalLines ?? numLines },
      };
    }
    case "search":
      return { mode: "content", content: text, filenames: [], numFiles: 0 };
    case "listFiles":
      return { ...response, filenames: text.split("\n") };
    case "fetch":
      return { ...response, result: text };
    case "subagent":
      return { ...response, content: [{ type: "text", text }] };
    case "mcp":
      return [{ type: "text", text }];
    default:
      return undefined;
  }
}
