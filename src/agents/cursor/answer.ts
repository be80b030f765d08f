import type { JsonObject, Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { askAsDeny, denyAsFeedback, isStop, joined, printed, reasonOr, withoutHalt } from "../output.js";

/** It never says `allow`, which might skip the user's own prompt. */
export function answer(given: Outcome, { name, payload }: Received, hasContext: boolean): Reply {
  const canAsk = payload.hook_event_name === "beforeShellExecution" || payload.hook_event_name === "beforeMCPExecution";
  const safe = name === "PostToolUse" ? denyAsFeedback(given) : canAsk ? given : askAsDeny(given, "Cursor");
  const { decision, reason, messages, context, updatedInput, native } = withoutHalt(safe, name);
  const output: JsonObject = {
    user_message: joined(messages),
    additional_context: hasContext ? joined(context) : undefined,
    updated_input: updatedInput,
    updated_mcp_tool_output: native?.cursor?.updatedToolOutput ?? native?.cursor?.updatedMCPToolOutput,
    env: native?.cursor?.env,
  };
  if (decision === "deny" && isStop(name)) output.followup_message = reasonOr(reason);
  else if (decision === "deny" || decision === "ask") {
    output.user_message = joined([reasonOr(reason), ...messages]);
    Object.assign(
      output,
      name === "UserPromptSubmit" ? { continue: false } : { permission: decision, agent_message: reasonOr(reason) },
    );
  }
  // An empty answer is reported to block tools.
  const reply = printed(output);
  return { ...reply, stdout: reply.stdout || "{}\n" };
}
