import OpenAI, { type ClientOptions } from "openai";
import { attempt } from "../../../system/errors.js";
import type { ModelMessage, ModelReply, ModelRequest } from "../model-function.js";
import { EmptyAnswer, OUT_OF_TOKENS, refused } from "./causes.js";

const UNFINISHED = new Map<unknown, string>([
  ["content_filter", refused("its maker's content filter stopped it")],
  ["length", OUT_OF_TOKENS],
]);

/** Uses Chat Completions, and only its oldest fields, because that is what every compatible server has. */
export async function askOpenAi(
  { model, system, messages, tools, signal }: ModelRequest & { model: string },
  options: ClientOptions,
): Promise<ModelReply> {
  // The SDK fills in whatever is undefined from this process's environment.
  const client = new OpenAI({ ...options, adminAPIKey: null, organization: null, project: null });
  const declared = tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: inputSchema },
  }));
  const answer = await client.chat.completions.create(
    {
      model,
      messages: [{ role: "system", content: system }, ...messages.flatMap(toMessages)],
      tools: declared.length > 0 ? declared : undefined,
    },
    { signal },
  );
  const choice = answer?.choices?.[0];
  if (!choice) throw new EmptyAnswer("choices", answer);
  const { content, refusal, tool_calls: calls } = choice.message ?? {};
  return {
    unfinished: refusal ? refused(refusal) : UNFINISHED.get(choice.finish_reason),
    text: content ?? undefined,
    toolCalls: calls
      ?.filter((call) => "function" in call)
      // Broken JSON stays text. The tool refuses that, and the model can try again.
      .map(({ id, function: { name, arguments: text } }) => ({
        id,
        name,
        input: attempt(() => JSON.parse(text)) ?? text,
      })),
    native: calls,
  };
}

function toMessages(message: ModelMessage): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "tool") {
    return message.results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
  }
  const calls = message.native as OpenAI.ChatCompletionMessageToolCall[];
  return [{ role: "assistant", content: message.text ?? null, tool_calls: calls }];
}
