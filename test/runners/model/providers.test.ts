import { afterEach, expect, test, vi } from "vitest";
import { routeOf } from "../../../src/runners/model/providers/route.js";
import { loopbackServer } from "../../support/loopback-server.js";
import { hooksOn, makeWorld, payload } from "../../support/world.js";

const NO = '{"ok": false, "reason": "Write tests."}';
const READ = { path: "todo.txt" };
const THINKING = { type: "thinking", thinking: "", signature: "signed" };
const TOOL_CALL = { id: "c1", type: "function", function: { name: "read", arguments: JSON.stringify(READ) } };

/** Speaks both APIs. Given tools, it reads one file before it objects. */
const modelServer = () =>
  loopbackServer(({ url, body }) => {
    const { tools, messages } = JSON.parse(body);
    const reads = tools && !messages.some(({ role }) => role === "assistant");
    if (url.endsWith("/messages")) {
      const call = { type: "tool_use", id: "c1", name: "read", input: READ };
      return { type: "message", role: "assistant", content: reads ? [THINKING, call] : [{ type: "text", text: NO }] };
    }
    return { choices: [{ message: reads ? { content: null, tool_calls: [TOOL_CALL] } : { content: NO } }] };
  });

/** Each maker that has a key is pointed at the server. */
function keysFor(server, ...makers) {
  return Object.fromEntries(
    makers.flatMap((maker) => [
      [`${maker}_API_KEY`, `${maker}-key`],
      [`${maker}_BASE_URL`, `${server.url}/${maker}`],
    ]),
  );
}

function worldWith(env, handler = {}) {
  const world = makeWorld(env);
  world.inProject("todo.txt", "tests");
  world.inHome(".claude/settings.json", hooksOn("Stop", [{ type: "prompt", prompt: "Done?", ...handler }]));
  return world;
}

const stop = async (env, handler = {}, caller = "claude-code") =>
  (await worldWith(env, handler).engine()).dispatch(payload(`${caller}/Stop`));

afterEach(() => vi.unstubAllEnvs());

test("an agent hook takes tool turns over Anthropic's API", async () => {
  const server = await modelServer();
  expect(await stop(keysFor(server, "ANTHROPIC"), { type: "agent" })).toMatchObject({ decision: "deny" });
  const { tools, messages, system } = JSON.parse(server.requests[1].body);
  expect(server.requests[1].headers.authorization).toBe("Bearer ANTHROPIC-key");
  expect(system).toContain('{"ok": true}');
  expect(tools.map(({ name }) => name)).toEqual(["read", "glob", "grep"]);
  expect(tools[0].input_schema).toMatchObject({ type: "object", required: ["path"] });
  expect(messages.slice(1)).toMatchObject([
    { role: "assistant", content: [THINKING, { type: "tool_use", id: "c1" }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "1\ttests\n" }] },
  ]);
});

test("an agent hook takes tool turns over an OpenAI-compatible API, from the built command", async () => {
  const server = await modelServer();
  const world = worldWith(keysFor(server, "XAI"), { type: "agent" });
  const { stdout } = await world.barbless(["dispatch", "--json"], { stdin: payload("grok/Stop") });
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", reason: expect.stringContaining("Write tests.") });
  expect(server.requests[1].headers.authorization).toBe("Bearer XAI-key");
  expect(JSON.parse(server.requests[1].body).messages.slice(2)).toEqual([
    { role: "assistant", content: null, tool_calls: [TOOL_CALL] },
    { role: "tool", tool_call_id: "c1", content: "1\ttests\n" },
  ]);
});

test("a gateway's token wins over Anthropic's key", async () => {
  const server = await modelServer();
  await stop({ ...keysFor(server, "ANTHROPIC"), ANTHROPIC_AUTH_TOKEN: "token" });
  expect(server.requests[0].headers.authorization).toBe("Bearer token");
});

const ALL = ["ANTHROPIC", "XAI", "OPENAI"];

test.each([
  ["claude-code", ALL, undefined, {}, "/ANTHROPIC/v1/messages", /^claude-haiku/],
  ["grok", ALL, undefined, {}, "/XAI/chat/completions", /^grok/],
  ["grok", ["ANTHROPIC", "OPENAI"], undefined, {}, "/ANTHROPIC/v1/messages", /^claude-haiku/],
  ["codex", ALL, "fable", {}, "/ANTHROPIC/v1/messages", /^claude-fable/],
  ["codex", ALL, "sonnet[1m]", {}, "/ANTHROPIC/v1/messages", /^claude-sonnet[\d-]+$/],
  ["codex", ALL, " OpusPlan ", {}, "/ANTHROPIC/v1/messages", /^claude-sonnet/],
  ["codex", ALL, "claude-opus-5-6[1M]", {}, "/ANTHROPIC/v1/messages", /^claude-opus-5-6$/],
  ["codex", ALL, "us.anthropic.claude-opus-5", {}, "/ANTHROPIC/v1/messages", /^us\.anthropic/],
  ["codex", ALL, "unheard-of", {}, "/ANTHROPIC/v1/messages", /^unheard-of$/],
  ["claude-code", ["ANTHROPIC"], "gpt-9", {}, "/ANTHROPIC/v1/messages", /^gpt-9$/],
  ["claude-code", ALL, "OpenAI:qwen3:8b", {}, "/OPENAI/chat/completions", /^qwen3:8b$/],
  ["claude-code", ALL, "grok-9", {}, "/XAI/chat/completions", /^grok-9$/],
  ["grok", ALL, "sonnet", {}, "/ANTHROPIC/v1/messages", /^claude-sonnet/],
  ["grok", ALL, "haiku", { ANTHROPIC_DEFAULT_HAIKU_MODEL: "mine" }, "/ANTHROPIC/v1/messages", /^mine$/],
  ["claude-code", ["OPENAI"], undefined, { BARBLESS_MODEL: "qwen" }, "/OPENAI/chat/completions", /^qwen$/],
])("under %s with keys %j, the model %s and %j go to %s", async (caller, makers, model, env, path, sent) => {
  const server = await modelServer();
  expect(await stop({ ...keysFor(server, ...makers), ...env }, { model }, caller)).toMatchObject({ decision: "deny" });
  expect(server.requests.map(({ url }) => url)).toEqual([path]);
  expect(JSON.parse(server.requests[0].body).model).toMatch(sent);
  expect(JSON.parse(server.requests[0].body)).not.toHaveProperty("tools");
});

test.each([
  undefined,
  "fable",
  "sonnet[1m]",
  "opusplan",
  "HAIKU",
  "claude-opus-5@20260101",
  "arn:aws:bedrock:x",
  "new",
])("without Anthropic's key, Claude Code's hook with the model %s goes to nobody else", async (model) => {
  const server = await modelServer();
  const { runs, messages } = await stop(keysFor(server, "OPENAI", "XAI"), { model });
  expect(runs).toMatchObject([{ status: "skipped" }]);
  expect(messages.join()).toContain("Set ANTHROPIC_");
  expect(server.requests).toEqual([]);
});

// No request is made here, since these keys have no server of the test's.
test.each([
  ["barbless", "claude", "qwen3", { OPENAI_BASE_URL: "x" }, "not clear whose"],
  ["barbless", "gemini", undefined, {}, "names no model"],
  ["barbless", "grok", undefined, {}, "XAI_API_KEY"],
  ["barbless", "claude", "grok-9", { OPENAI_BASE_URL: "x" }, "XAI_API_KEY"],
  ["claude", "claude", undefined, { BARBLESS_MODEL: "qwen3" }, "not clear whose"],
  ["claude", "claude", undefined, { BARBLESS_MODEL: "q", OPENAI_BASE_URL: "x", XAI_BASE_URL: "y" }, "not clear whose"],
  ["claude", "claude", "eu.anthropic.claude-opus-5", {}, "from a cloud"],
  ["claude", "claude", "opus", { ANTHROPIC_DEFAULT_OPUS_MODEL: "claude-opus-5@1" }, "from a cloud"],
  ["claude", "claude", "haiku", { CLAUDE_CODE_USE_BEDROCK: "1" }, "CLAUDE_CODE_USE_BEDROCK"],
])("a hook of %s under %s with the model %s and %j is reported", (source, caller, model, env, why) => {
  const keys = { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" };
  const route = routeOf({ handler: { model }, origin: { source } }, caller, { ...keys, ...env });
  expect(route).toEqual({ unavailable: expect.stringContaining(why) });
});

test("with no key in the caller's environment the hook is skipped, with a message", async () => {
  const server = await modelServer();
  for (const [name, value] of Object.entries(keysFor(server, ...ALL))) vi.stubEnv(name, value);
  const { runs, messages } = await stop({ ANTHROPIC_BASE_URL: server.url });
  expect(runs).toMatchObject([{ status: "skipped" }]);
  expect(messages.join()).toContain("ANTHROPIC_API_KEY");
  expect(server.requests).toEqual([]);
});

test.each(["ANTHROPIC", "XAI"])("%s gets none of this process's own credentials", async (maker) => {
  const server = await modelServer();
  for (const name of ["ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) vi.stubEnv(name, "canary");
  for (const name of ["ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"]) vi.stubEnv(name, "X-Gateway: canary");
  await stop({ ...keysFor(server, maker), [`${maker}_CUSTOM_HEADERS`]: "X-Team: blue" }, { model: `${maker}:m` });
  expect(server.requests[0].headers["x-team"]).toBe("blue");
  expect(JSON.stringify(server.requests[0].headers)).not.toContain("canary");
});

test.each(["ANTHROPIC", "OPENAI"])("a key that %s refuses is a failure that names it", async (maker) => {
  const server = await loopbackServer((_, response) => {
    response.statusCode = 401;
    return { error: { message: "Bad key." } };
  });
  const { decision, runs } = await stop(keysFor(server, maker), { model: `${maker}:m` });
  expect(decision).toBe("pass");
  expect(runs).toMatchObject([{ status: "failed", detail: expect.stringMatching(`401.*${maker}_API_KEY`) }]);
});

const failing =
  (status, headers = {}) =>
  (response) =>
    void response.writeHead(status, headers).end("{}");
const words = (text, stop_reason) => ({ content: [{ type: "text", text }], stop_reason });

test.each([
  ["ANTHROPIC", { content: [], stop_reason: "refusal" }, /refused to judge/],
  ["ANTHROPIC", words('Or {"ok": true}, but', "max_tokens"), /max_tokens/],
  ["ANTHROPIC", words("", "model_context_window_exceeded"), /context window/],
  ["ANTHROPIC", "<html>Sign in</html>", /had no content.*BASE_URL/],
  ["ANTHROPIC", failing(429, { "retry-after": "50" }), /429.*rate limit/],
  ["ANTHROPIC", failing(401), /401.*ANTHROPIC_API_KEY/],
  ["OPENAI", { choices: [{ message: { content: null, refusal: "I won't." } }] }, /refused.*I won't/],
  ["OPENAI", { choices: [{ message: {}, finish_reason: "content_filter" }] }, /content filter/],
  ["OPENAI", { choices: [{ message: { content: "" }, finish_reason: "length" }] }, /max_tokens/],
  ["OPENAI", { choices: [] }, /had no choices/],
  ["OPENAI", { error: { message: "No credit." } }, /had no choices: No credit/],
  ["OPENAI", failing(404), /404.*"model"/],
  ["OPENAI", failing(503, { "retry-after": "50" }), /503.*overloaded/],
])("%s's answer %# gets its true cause", async (maker, answer, cause) => {
  const server = await loopbackServer((_, response) => (typeof answer === "function" ? answer(response) : answer));
  const { runs } = await stop(keysFor(server, maker), { model: `${maker}:m` });
  expect(runs).toMatchObject([{ status: "failed", detail: expect.stringMatching(cause) }]);
  expect(server.requests).toHaveLength(1);
});

test("a request is tried again if there is time, and an objection that max_tokens cut still counts", async () => {
  const server = await loopbackServer((_, response) =>
    server.requests.length === 1 ? failing(429)(response) : words('{"ok": false, "reason": "Write te', "max_tokens"),
  );
  expect(await stop(keysFor(server, "ANTHROPIC"))).toMatchObject({ decision: "deny", reason: "Write te" });
});
