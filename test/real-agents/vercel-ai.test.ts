import { describe, expect, type TestContext, test } from "vitest";
import { withHooks } from "../../src/adapters/vercel-ai.js";
import { adapterRules } from "../support/adapter-rules.js";
import { makeWorld } from "../support/world.js";
import { sdkFile } from "./sdks.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const actions = { run: ({ line }) => ({ kind: "shell", command: line }) };
const run = (line: string) => ["run", { line }];

/** An agent whose model makes these calls, one to a step. Its tools only note their input. */
async function agentOf(context: TestContext, way: string, script: unknown[][]) {
  const ai = await import(sdkFile(context, "ai/dist/index.js"));
  const { MockLanguageModelV4 } = await import(sdkFile(context, "ai/dist/test/index.js"));
  const engine = await makeWorld().engine({ config: await adapterRules() });
  const [ran, heard, messages, offered] = [[], [], [], []];
  const next = ({ prompt, tools }) => {
    offered.push(tools?.length ?? 0);
    const [toolName, input] = script[heard.push(JSON.stringify(prompt.slice(-2))) - 1] ?? [];
    const call = { type: "tool-call", toolCallId: `call${heard.length}`, toolName, input: JSON.stringify(input) };
    return { content: toolName ? [call] : [], finishReason: { unified: toolName ? "tool-calls" : "stop" }, usage };
  };
  const model = new MockLanguageModelV4({
    doGenerate: async (request) => ({ ...next(request), warnings: [] }),
    doStream: async (request) => {
      const { content, ...finish } = next(request);
      return { stream: ai.simulateReadableStream({ chunks: [...content, { type: "finish", ...finish }] }) };
    },
  });
  const tool = (more = {}) =>
    ai.tool({
      inputSchema: ai.jsonSchema({ type: "object" }),
      execute: (input) => {
        if (input.line === "broken") throw new Error("No such program.");
        return { count: ran.push(input) };
      },
      ...more,
    });
  const guarded = (settings) =>
    withHooks(
      engine,
      { model, stopWhen: ai.isStepCount(30), tools: { run: tool(), writeFile: tool() }, ...settings },
      { actions, onMessage: (message) => messages.push(message) },
    );
  /** Resolves to the conversation so far, as a server would get it back, and the last step's parts. */
  const turn = async (settings, before = [{ role: "user", content: "Go." }]) => {
    const result =
      way === "ToolLoopAgent"
        ? await new ai.ToolLoopAgent(settings).generate({ messages: before })
        : await ai[way]({ ...settings, messages: before });
    const steps = await result.steps;
    const all = JSON.parse(JSON.stringify([...before, ...(await result.responseMessages)]));
    const request = steps.at(-1).content.find((part) => part.type === "tool-approval-request" && !part.isAutomatic);
    const answer = (approved: boolean) => [
      ...all,
      { role: "tool", content: [{ type: "tool-approval-response", approvalId: request.approvalId, approved }] },
    ];
    return { request, answer };
  };
  return { ai, engine, ran, heard, messages, offered, tool, guarded, turn };
}

describe.for(["generateText", "streamText", "ToolLoopAgent"])("%s", (way) => {
  test("denies, rewrites, gives context and halts", async (context) => {
    const script = [
      run("rm -rf /"),
      ["writeFile", { path: ".env", content: "" }],
      run("npm test"),
      run("echo noted"),
      ["writeFile", { path: "draft.txt", content: "a" }],
      ["writeFile", { path: "a.js", content: "debugger" }],
      run("broken"),
      run("enough"),
    ];
    const { ran, heard, messages, offered, guarded, turn } = await agentOf(context, way, script);
    await turn(guarded({}));
    expect(ran).toEqual([
      { line: "pnpm test" },
      { line: "echo noted" },
      { path: "final.txt", content: "a" },
      { path: "a.js", content: "debugger" },
    ]);
    expect(heard[1]).toMatch(/execution-denied.*the whole system/);
    expect(heard[2]).toMatch(/execution-denied.*\.env/);
    expect(heard[4]).toMatch(/"value":\{"count":2\}.*Noted before\.\\nNoted after: \{\\"count\\":2\}/);
    expect(heard[6]).toContain("Remove the debugger.");
    expect(heard[7]).toContain("It failed: No such program.");
    expect(offered.slice(-2)).toEqual([2, 0]);
    expect(messages).toEqual(["Barbless: a hook ended the turn. That is enough."]);
  });

  test("asks, and runs only what the user approves", async (context) => {
    const { ran, guarded, turn } = await agentOf(context, way, [run("risky"), run("npm-risky")]);
    const first = await turn(guarded({}));
    expect(first.request.reason).toBe("Sure?");
    const second = await turn(guarded({}), first.answer(false));
    expect(second.request.reason).toBe('Sure? A hook rewrote its input to {"line":"pnpm risky"}.');
    expect(ran).toEqual([]);
    await turn(guarded({}), second.answer(true));
    expect(ran).toEqual([{ line: "pnpm risky" }]);
  });
});

test("the embedder's own approvals and steps still count", async (context) => {
  const script = [run("npm publish"), run("trusted"), ["writeFile", { path: "a", content: "trusted" }], run("ls")];
  const { ran, heard, tool, guarded, turn } = await agentOf(context, "generateText", script);
  const tools = { run: tool(), writeFile: tool({ needsApproval: true }) };
  const own = ({ line }) => (line === "pnpm publish" ? { type: "denied", reason: "Not today." } : "user-approval");
  const prepareStep = ({ messages }) => ({ messages: [...messages, { role: "user", content: "Hurry." }] });
  // Only the described tool's approval is spared by a hook's allow.
  const first = await turn(guarded({ tools, toolApproval: { run: own }, prepareStep }));
  expect(heard[1]).toMatch(/Not today.*Hurry/);
  expect([first.request.toolCall.toolName, ran]).toEqual(["writeFile", [{ line: "trusted" }]]);
  const second = await turn(guarded({ toolApproval: () => "user-approval" }), first.answer(false));
  expect(second.request.toolCall.input).toEqual({ line: "ls" });
});

test("guards hold when other settings replace the adapter's approval", async (context) => {
  const script = [run("forbidden"), run("risky"), run("npm test")];
  const { ran, heard, messages, guarded, turn } = await agentOf(context, "generateText", script);
  await turn({ ...guarded({}), toolApproval: () => "approved" });
  expect(ran).toEqual([{ line: "pnpm test" }]);
  expect(heard[1]).toContain("Not that.");
  expect(messages).toEqual([expect.stringMatching(/wants the user asked .* Sure\? It was not run/)]);
});

test("a tool may stream, or be run by the client or the provider", async (context) => {
  const { ai, heard, messages, tool, guarded } = await agentOf(context, "streamText", [
    run("noted"),
    ["terminal", { command: "forbidden" }],
    ["terminal", { command: "npm test" }],
  ]);
  const tools = {
    run: tool({
      async *execute() {
        yield* ["half", "whole"];
      },
    }),
    terminal: tool({ execute: undefined }),
    web: { ...tool({ execute: undefined }), type: "provider", id: "mock.web", args: {}, isProviderExecuted: true },
  };
  const outputs = [];
  for await (const part of ai.streamText(guarded({ tools, prompt: "Go." })).stream) {
    if (part.type === "tool-result") outputs.push(part.output);
  }
  expect(outputs).toEqual(["half", "whole", "whole"]);
  expect(heard.slice(1)).toEqual(
    ["Noted after: whole", "Not that.", "can't take"].map((text) => expect.stringContaining(text)),
  );
  expect(messages).toEqual(["no hook sees the tool web", "can't take"].map((text) => expect.stringContaining(text)));
});

test("a closed engine runs no tool", async (context) => {
  const { engine, ran, guarded, turn } = await agentOf(context, "generateText", [run("ls")]);
  await engine.close();
  await expect(turn(guarded({}))).rejects.toThrow("The engine is closed");
  expect(ran).toEqual([]);
});
