import { forEachEditedFile, payloadFor } from "../../agents/index.js";
import type { Hook, ModelHandler } from "../../config/hook.js";
import type { RunResult } from "../../event/outcome.js";
import { MIB } from "../../system/units.js";
import type { Call, Runner } from "../runner.js";
import { withinTimeout } from "../within-timeout.js";
import { canJudge, readJudgement } from "./judgement.js";
import type { ModelFunction, ModelMessage, ModelReply, ModelRequest } from "./model-function.js";
import { fillPrompt, LAST_TURN, systemPrompt } from "./prompts.js";
import { defaultModel } from "./providers/index.js";

const MAX_TURNS = 50;
const MAX_PROMPT_LENGTH = 1 * MIB;

/** Has a model judge the event. For an `agent` hook it may look at the workspace first. */
export const runModel: Runner<ModelHandler> = (hook, call) =>
  withinTimeout(hook, call, async (signal) => {
    const { handler } = hook;
    const { received, surroundings } = call;
    if (!canJudge(handler, received.name)) {
      const detail = `A hook of type "${handler.type}" can't run on ${received.name}. Use a command or Wasm hook there.`;
      return { status: "skipped", detail };
    }
    const ask = surroundings.model ?? defaultModel(hook, received.event.session.agent, call.env);
    if (typeof ask !== "function") return { status: "skipped", detail: ask.unavailable };
    return forEachEditedFile(hook.dialect, received, (part) => judge(ask, hook, { ...call, received: part }, signal));
  });

async function judge(
  ask: ModelFunction,
  { handler, dialect }: Hook<ModelHandler>,
  call: Call,
  signal: AbortSignal,
): Promise<RunResult> {
  signal.throwIfAborted();
  const { received } = call;
  const text = fillPrompt(handler.prompt, payloadFor(dialect, received), MAX_PROMPT_LENGTH);
  if (text === undefined) {
    const detail = `Its prompt and the event are over the limit of ${MAX_PROMPT_LENGTH / MIB} MiB. Narrow its matcher.`;
    return { status: "limit", detail };
  }
  const system = systemPrompt(handler, received.name);
  const request: ModelRequest = { model: handler.model, system, messages: [{ role: "user", text }], tools: [], signal };
  if (handler.type === "agent") return investigate(ask, request, handler, call);
  return readJudgement(asReply(await ask(request)), handler, received.name);
}

async function investigate(
  ask: ModelFunction,
  request: ModelRequest,
  handler: ModelHandler,
  { received, surroundings }: Call,
): Promise<RunResult> {
  const { TOOLS, runTools } = await import("./tools/index.js");
  const { signal } = request;
  const messages: ModelMessage[] = [...request.messages];
  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    signal.throwIfAborted();
    if (turn === MAX_TURNS) messages.push({ role: "user", text: LAST_TURN });
    const reply = asReply(await ask({ ...request, messages: [...messages], tools: TOOLS }));
    if (reply.unfinished || !reply.toolCalls?.length) return readJudgement(reply, handler, received.name);
    const results = await runTools(reply.toolCalls, surroundings, signal);
    messages.push({ ...reply, role: "assistant" }, { role: "tool", results });
  }
  return { status: "limit", detail: `Its model had not decided after ${MAX_TURNS} turns. Give it a narrower task.` };
}

function asReply(reply: ModelReply | string): ModelReply {
  return typeof reply === "string" ? { text: reply } : reply;
}
