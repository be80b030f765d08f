import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import type { ModelMessage, ModelReply, ModelRequest } from "../model-function.js";
import { EmptyAnswer, EVENT_TOO_LONG, OUT_OF_TOKENS, refused } from "./causes.js";

const MAX_TOKENS = 4096;

const UNFINISHED = new Map<unknown, string>([
  ["refusal", refused()],
  ["max_tokens", OUT_OF_TOKENS],
  ["model_context_window_exceeded", EVENT_TOO_LONG],
]);

export async function askAnthropic(
  { model, system, messages, tools, signal }: ModelRequest & { model: string },
  options: ClientOptions,
): Promise<ModelReply> {
  const client = new Anthropic(options);
  const declared = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: { ...inputSchema, type: "object" as const },
  }));
  const answer = await client.messages.create(
    {
      model,
      system,
      max_tokens: MAX_TOKENS,
      messages: messages.map(toMessage),
      tools: declared.length > 0 ? declared : undefined,
    },
    { signal },
  );
  const content = answer?.content;
  if (!Array.isArray(content)) throw new EmptyAnswer("content", answer);
  return {
    unfinished: UNFINISHED.get(answer.stop_reason),
    text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    toolCalls: content.filter((block) => block.type === "tool_use").map(({ id, name, input }) => ({ id, name, input })),
    // The API wants its thinking blocks back unchanged.
    native: content,
  };
}

function toMessage(message: ModelMessage): Anthropic.MessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "assistant")
    return { role: "assistant", content: message.native as Anthropic.ContentBlockParam[] };
  return {
    role: "user",
    content: message.results.map(({ id, text, isError }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: text,
      is_error: isError,
    })),
  };
}
