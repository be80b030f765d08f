// A model that follows a script, behind the streaming APIs of the agents.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const FINAL_WORDS = "Finished.";

/**
 * Each turn makes the script's next tool call, and says that it has finished when none is left.
 * `heard` holds each turn's request. Side requests, such as for a title, offer at most one tool of their own.
 */
export async function startModel(port, script, beforeCall) {
  const heard = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const speak = Object.entries(APIS).find(([path]) => request.url.split("?")[0].endsWith(path))?.[1];
    if (!speak) return response.writeHead(404).end();

    const tools = toolsIn(body);
    const isTurn = tools.length > 1 || script.some(({ name }) => name === tools[0]?.name);
    const call = isTurn ? script[heard.push(body) - 1] : undefined;
    if (call) await beforeCall(call);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of speak(call, `turn${heard.length}`)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return heard;
}

/** The tools that a request offers, each with the JSON Schema of its input. */
export function toolsIn(body) {
  const flatten = (tool) => (tool.functionDeclarations ?? tool.tools)?.flatMap(flatten) ?? tool.function ?? tool;
  const { tools = [], input } = JSON.parse(body);
  // Codex sends some models their tools as an item of the conversation.
  const items = Array.isArray(input) ? input.filter((item) => item.tools) : [];
  return [...tools, ...items].flatMap(flatten).map((tool) => ({
    name: tool.name ?? tool.type,
    description: tool.description ?? "",
    schema: tool.input_schema ?? tool.parameters ?? tool.parametersJsonSchema ?? {},
  }));
}

const APIS = {
  "/messages": anthropic,
  "/chat/completions": chatCompletions,
  "/responses": responses,
  ":streamGenerateContent": gemini,
};

function anthropic(call, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: FINAL_WORDS },
      ];
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function chatCompletions(call, id) {
  const invocation = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = call
    ? { tool_calls: [{ index: 0, id, type: "function", function: invocation }] }
    : { content: FINAL_WORDS };
  const choice = { index: 0, delta: { role: "assistant", ...said }, finish_reason: call ? "tool_calls" : "stop" };
  return [{ id, object: "chat.completion.chunk", created: 1, model: "scripted", choices: [choice] }, "[DONE]"];
}

function responses(call, id) {
  let item = { type: "message", id, role: "assistant", content: [{ type: "output_text", text: FINAL_WORDS }] };
  if (typeof call?.input === "string")
    item = { type: "custom_tool_call", call_id: id, name: call.name, input: call.input };
  else if (call) item = { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.input) };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, status: "completed", output: [item] } },
  ];
}

function gemini(call) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: FINAL_WORDS };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
