import type { Agent } from "../event/agent.js";
import { isBeforeTool, type JsonObject, type Received, toolOf } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { Reply, Verdict } from "../event/verdict.js";
import { asObject, asString, parseObject } from "../system/json.js";
import { objectsInText } from "../system/json-in-text.js";
import { isStop } from "./output.js";
import { PROFILES } from "./profiles.js";
import { doubtIfCut, failed, ok, shapeOfDeny } from "./reply.js";
import { translateRewrite } from "./tools/translate.js";
import { compact } from "./values.js";

/** What a classic hook's reply means, by the rules of the agent that it was written for. */
export function readReply(dialect: Agent, reply: Reply, received: Received): RunResult {
  const stdout = reply.stdout.trim();
  if (!stdout && !reply.stderr && reply.exitCode === 0) return { status: "ok", verdict: { decision: "pass" } };

  const output = parseObject(stdout);
  let result = PROFILES[dialect].protocol.readReply(reply, output, received);
  if (result.verdict?.decision !== "deny") result = withMissedOutput(result, stdout, output, dialect, received);
  if (result.verdict) result.verdict = fitToEvent(result.verdict, dialect, received.name);
  // An agent may let JSON stand on any exit code.
  if (reply.exitCode !== 0 && reply.exitCode !== 2) result.doubt ??= `It exited with code ${reply.exitCode}.`;
  result.doubt ??= doubtIfCut(reply.stdout);
  return inCallersSpelling(result, dialect, received);
}

/** Keys that change what happens, unlike a mere `allow` or context. */
const WEIGHTY = /"(updated\w{1,20}|tool_input|continue)"\s*:\s*(?!\s|true|null)/;
const ANSWER_KEY = /"(hookSpecificOutput|decision|permissionDecision|action|continue)"/;
const OBJECTING = /"(permissionDecision|decision|behavior)"\s*:\s*"(deny|block)"/;

/**
 * An objection that the hook's agent would overlook counts all the same, with a warning. An `allow` or a rewrite
 * never does: text around JSON may come from the very input that is judged.
 */
function withMissedOutput(
  result: RunResult,
  stdout: string,
  output: JsonObject | undefined,
  agent: Agent,
  { name, event }: Received,
): RunResult {
  const { title, canBlock, denyShape } = PROFILES[agent].protocol;
  const shape = shapeOfDeny(denyShape(name));
  const warn = (warning: string): RunResult => ({ ...result, warnings: [...(result.warnings ?? []), warning] });
  // Text for the model may be a manual, with a deny as an example in a sentence.
  const isProse = result.verdict?.context !== undefined;
  const candidates = output ? [output] : objectsInText(stdout, ANSWER_KEY, { endingLine: isProse });
  const objections = canBlock(name) ? candidates.flatMap((each) => objectionIn(each, name) ?? []) : [];
  const objection = objections.find(({ decision }) => decision === "deny") ?? objections[0];

  if (objection && objection.decision !== result.verdict?.decision) {
    const warning = output
      ? `Its ${objection.decision} counts, but ${title} itself would overlook it. Exit with 0. ${shape}`
      : `It printed other text around its JSON. The ${objection.decision} counts, but ${title} itself would overlook it. Send the other text to stderr.`;
    return { ...ok(objection), warnings: [warning] };
  }
  if (result.status !== "ok") return result;
  if (
    output?.permissionDecision !== undefined &&
    denyShape(name).permissionDecision === undefined &&
    asObject(output.hookSpecificOutput).permissionDecision === undefined
  ) {
    const problem = `It printed permissionDecision at the top level, where it has no effect. ${shape}`;
    return output.permissionDecision === "allow" ? warn(problem) : failed(problem);
  }
  if (output) {
    const { updatedInput, tool_input } = asObject(output.hookSpecificOutput);
    const { verdict } = result;
    if (!(updatedInput ?? tool_input) || (verdict?.updatedInput && isBeforeTool(event))) return result;
    const problem = `Its rewrite has no effect, since ${title} takes none in this form, or on this event.`;
    return { ...warn(problem), doubt: problem };
  }
  const unparsed = `It printed JSON that can't be parsed. ${shape}`;
  if (canBlock(name) && !isProse && OBJECTING.test(stdout) && candidates.length === 0) return failed(unparsed);
  const missed = candidates.filter((each) => each.hookSpecificOutput || each.decision || each.continue === false);
  if (missed.length > 0) {
    const problem = "It printed other text around its JSON, so the JSON has no effect. Send the other text to stderr.";
    return { ...warn(problem), doubt: WEIGHTY.test(stdout) || OBJECTING.test(stdout) ? problem : undefined };
  }
  const isBroken =
    /^\{\s*["']/.test(stdout) && objectsInText(stdout, /^/).length === 0 && (stdout.endsWith("}") || !isProse);
  return isBroken ? failed(unparsed) : result;
}

/** A deny or an ask, in the form of any agent. */
function objectionIn(output: JsonObject, name: string): Verdict | undefined {
  const specific = asObject(output.hookSpecificOutput);
  const { behavior, message } = asObject(specific.decision);
  const word = specific.permissionDecision ?? behavior ?? output.decision ?? output.action;
  const reason = asString(specific.permissionDecisionReason ?? message ?? output.reason ?? output.message);
  if (word === "deny" || word === "block") return { decision: "deny", reason };
  return word === "ask" && name === "PreToolUse" ? { decision: "ask", reason } : undefined;
}

function fitToEvent(verdict: Verdict, agent: Agent, name: string): Verdict {
  const { decision, reason, context, messages = [], ...rest } = verdict;
  const { canBlock, continuesOnContext } = PROFILES[agent].protocol;
  if (decision === "deny" && !canBlock(name)) {
    return compact({ ...rest, decision: "pass", context, messages: reason ? [...messages, reason] : messages });
  }
  // To keep the agent at work is what a deny means here.
  if (isStop(name) && context && continuesOnContext) {
    return { ...rest, decision: "deny", reason: [reason ?? [], context].flat().join("\n"), messages };
  }
  return verdict;
}

function inCallersSpelling(result: RunResult, dialect: Agent, { event }: Received): RunResult {
  const tool = toolOf(event);
  if (!result.verdict?.updatedInput || !tool || dialect === event.session.agent) return result;
  const { updatedInput: own, ...verdict } = result.verdict;
  const updatedInput = translateRewrite(own, tool, event.session, dialect);
  if (updatedInput) return { ...result, verdict: { ...verdict, updatedInput } };
  return {
    ...result,
    ...failed(`Its rewrite can't be put as an input of ${tool.name}, so the call is unchanged. Let it deny instead.`),
    // The hook allowed the input that it wrote, not the one that will run.
    verdict: verdict.decision === "allow" ? { ...verdict, decision: "pass" } : verdict,
  };
}
