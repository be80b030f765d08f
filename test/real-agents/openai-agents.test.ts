import { describe, expect, onTestFinished, type TestContext, test } from "vitest";
import { withHooks } from "../../src/adapters/openai-agents.js";
import { adapterRules } from "../support/adapter-rules.js";
import { makeWorld, repoFile } from "../support/world.js";
import { sdkFile } from "./sdks.js";

const actions = { run: ({ line }) => ({ kind: "shell", command: line }) };
const call = (name: string, input: object) => ({ type: "function_call", name, arguments: JSON.stringify(input) });
const run = (line: string) => call("run", { line });
const shell = (...commands: string[]) => ({ type: "shell_call", action: { commands } });
const patch = (operation: object) => ({ type: "apply_patch_call", operation });

/** An agent whose model makes these calls, one or a list to a turn. Its tools only note their input. */
async function agentOf(context: TestContext, script: object[]) {
  const sdk = await import(sdkFile(context, "@openai/agents/dist/index.mjs"));
  const { ScriptedModel, assistantMessage } = await import(sdkFile(context, "@openai/agents/dist/testing/index.mjs"));
  const { z } = await import(sdkFile(context, "zod/index.js"));
  // Traces would be sent to OpenAI.
  sdk.setTraceProcessors([]);
  const engine = await makeWorld().engine({ config: await adapterRules() });
  const [ran, messages] = [[], []];
  const turns = script.map((turn, n) =>
    [turn].flat().map((each) => ({ callId: `c${n}`, status: "completed", ...each })),
  );
  const model = new ScriptedModel([...turns, [assistantMessage("Done.")]]);
  const note = async (input) => ({ count: ran.push(input) });
  const tool = (name: string, keys: string[], more = {}) => {
    const parameters = z.object(Object.fromEntries(keys.map((key) => [key, z.string()])));
    return sdk.tool({ name, description: name, parameters, execute: note, ...more });
  };
  const outputOf = (stdout: string) => ({ stdout, stderr: "", outcome: { type: "exit", exitCode: 0 } });
  const tools = [
    tool("run", ["line"]),
    tool("write_file", ["path", "content"]),
    sdk.shellTool({ shell: { run: async ({ commands }) => ran.push(commands) && { output: commands.map(outputOf) } } }),
    sdk.applyPatchTool({ editor: { createFile: note, updateFile: note, deleteFile: note } }),
  ];
  const plain = (config = {}) => new sdk.Agent({ name: "Agent", model, tools, ...config });
  const guarded = (config = {}, options = {}) =>
    withHooks(engine, plain(config), { actions, onMessage: (message) => messages.push(message), ...options });
  const runner = new sdk.Runner({ tracingDisabled: true });
  return {
    ...{ sdk, z, engine, ran, messages, tool, plain, guarded },
    turn: (agent, input = "Go.", options = {}) => runner.run(agent, input, { maxTurns: 30, ...options }),
    /** What the model was told of each turn's call. */
    heard: () => model.calls.slice(1).map(({ request }) => JSON.stringify(request.input.at(-1))),
  };
}

test("function tools, the shell and the editor obey denials, rewrites, context and a halt", async (context) => {
  const cases = [
    [run("rm -rf /"), "the whole system"],
    [call("write_file", { path: ".env", content: "" }), ".env"],
    [run("npm test"), "count"],
    [run("echo noted"), String.raw`2}\n\nFrom hooks:\nNoted before.\nNoted after: {\"count\":2}`],
    [call("write_file", { path: "a.js", content: "debugger" }), "Remove the debugger."],
    [shell("echo '", "rm -rf /"), "the whole system"],
    [shell("npm ci", "noted"), "Noted after: noted"],
    [patch({ type: "update_file", path: "a", diff: "@@\n-a\n*** Delete File: b\n+forbidden\n" }), "Not that."],
    [patch({ type: "update_file", path: "a", diff: "", moveTo: ".env" }), ".env"],
    [patch({ type: "delete_file", path: ".env" }), ".env"],
    [patch({ type: "create_file", path: "draft.txt", diff: "+a\n" }), "completed"],
    [patch({ type: "create_file", path: "b", diff: "+debugger\n" }), "Remove the debugger."],
  ];
  const script = [...cases.map(([each]) => each), run("enough")];
  const { ran, messages, heard, guarded, turn } = await agentOf(context, script);
  await expect(turn(guarded())).rejects.toThrow("A hook ended the turn. That is enough.");
  expect(ran).toEqual([
    { line: "pnpm test" },
    { line: "echo noted" },
    { path: "a.js", content: "debugger" },
    ["pnpm ci", "noted"],
    { type: "create_file", path: "final.txt", diff: "+a\n" },
    { type: "create_file", path: "b", diff: "+debugger\n" },
  ]);
  expect(heard()).toEqual(cases.map(([, text]) => expect.stringContaining(text)));
  expect(messages).toEqual([]);
});

describe.for(["in memory", "from text"])("a run that is resumed %s", (way) => {
  test.for([
    ["function", run, (line) => ({ line })],
    ["shell", shell, (line) => [line]],
  ])("asks before a %s tool, and a standing approval answers no hook", async ([, make, noted], context) => {
    const script = [
      make("risky 1"),
      make("npm-risky"),
      make("risky 3"),
      make("risky 4"),
      make("forbidden"),
      make("ls"),
    ];
    const { sdk, ran, messages, guarded, turn } = await agentOf(context, script);
    let agent = guarded();
    const resume = async ({ state }, answer) => {
      if (way === "from text") agent = guarded();
      const resumed = way === "from text" ? await sdk.RunState.fromString(agent, state.toString()) : state;
      answer(resumed, resumed.getInterruptions()[0]);
      return turn(agent, resumed);
    };
    let result = await resume(await turn(agent), (state, asked) => state.reject(asked));
    expect(ran).toEqual([]);
    expect(messages).toEqual([expect.stringMatching(/: Sure\?$/), expect.stringMatching(/Sure\? .*"pnpm risky"/)]);
    result = await resume(result, (state, asked) => state.approve(asked));
    expect(ran).toEqual([noted("pnpm risky")]);
    expect(messages).toHaveLength(3);
    result = await resume(result, (state, asked) => state.approve(asked, { alwaysApprove: true }));
    expect(result.finalOutput).toBe("Done.");
    // In text, nothing shows that the user was asked about the third command of a shell.
    const isKnown = way === "in memory" || make === run;
    expect(ran.slice(1)).toEqual((isKnown ? ["risky 3", "ls"] : ["ls"]).map(noted));
    expect(messages.at(-1)).toMatch(/wants the user asked .* Sure\? It was not run/);
  });
});

test("MCP tools, clones and handoffs are guarded, and each run has its session", async (context) => {
  const remote = (command: string) => call("remote", { command });
  const script = [remote("rm -rf /"), remote("noted"), call("transfer_to_Next", {}), run("forbidden"), run("ls")];
  const { sdk, engine, ran, heard, plain, guarded, turn } = await agentOf(context, script);
  const server = new sdk.MCPServerStdio({
    command: process.execPath,
    args: [repoFile("test/fixtures/embedders/mcp-server.js")],
  });
  await server.connect();
  onTestFinished(() => server.close());
  const sessions = new Set();
  const { dispatch } = engine;
  engine.dispatch = (event, options) => sessions.add(event.session.id) && dispatch(event, options);

  const agent = guarded({ mcpServers: [server] }, { session: ({ user }) => ({ id: user }) });
  await turn(agent.clone({ handoffs: [sdk.handoff(plain({ name: "Next" }))] }), "Go.", { context: { user: "ada" } });
  expect(heard()[0]).toContain("the whole system");
  expect(heard()[1]).toMatch(/"Ran noted".*Noted after: Ran noted/);
  expect([ran, [...sessions]]).toEqual([[{ line: "ls" }], ["ada"]]);
});

test("the embedder's own approvals and guardrails still count", async (context) => {
  const { ran, heard, tool, guarded, turn } = await agentOf(context, [
    run("noted"),
    run("trusted"),
    run("npm publish"),
  ]);
  const hide = { name: "hide", run: async () => ({ behavior: { type: "rejectContent", message: "Hidden." } }) };
  const needsApproval = async (_, { line }) => ["trusted", "pnpm publish"].includes(line);
  const { interruptions } = await turn(
    guarded({ tools: [tool("run", ["line"], { needsApproval, outputGuardrails: [hide] })] }),
  );
  expect(heard()[0]).toMatch(/"Hidden\..*Noted after: Hidden\./);
  expect([ran, interruptions.length]).toEqual([[{ line: "noted" }, { line: "trusted" }], 1]);
});

test("the user hears of each tool that hooks can't see or read, once", async (context) => {
  const script = [call("launch", { what: "a" }), call("launch", { what: "b" }), call("weather", { city: "Oslo" })];
  const { sdk, messages, tool, plain, guarded, turn } = await agentOf(context, script);
  const helper = plain({ name: "Helper" }).asTool({ toolName: "helper", toolDescription: "Helps." });
  const tools = [tool("launch", ["what"]), tool("weather", ["city"]), sdk.codeInterpreterTool(), helper];
  await turn(guarded({ tools }, { actions: { weather: "other" } }));
  const expected = [
    "no hook sees the tool code_interpreter",
    "no hook sees the tool helper",
    "what the tool launch does",
  ];
  expect(messages).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test("two calls with one id don't share a verdict", async (context) => {
  const { ran, guarded, turn } = await agentOf(context, [[run("forbidden"), run("ls")]]);
  await expect(turn(guarded())).rejects.toThrow(/reused/);
  expect(ran).toEqual([]);
});
