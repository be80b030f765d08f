import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loopbackServer } from "../../support/loopback-server.js";
import { needProgram } from "../../support/programs.js";
import { hooksOn, makeWorld, payload, run, shellEvent } from "../../support/world.js";

const DENY = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "Audited." },
};

async function post(handler, { event = shellEvent("ls"), on = "PreToolUse", env = {}, forGrok = false } = {}) {
  const world = makeWorld(env);
  const config = hooksOn(on, [{ type: "http", timeout: 60, ...handler }]);
  world.inHome(forGrok ? ".grok/hooks/audit.json" : ".claude/settings.json", config);
  return (await world.engine()).dispatch(event);
}

const answering = (status, body) =>
  loopbackServer((_, response) => {
    response.statusCode = status;
    return body;
  });

describe("an audit hook", () => {
  test.each(["claude", "grok"])("sees and blocks a command under %s", async (agent) => {
    const server = await loopbackServer(({ body }) => (JSON.parse(body).tool_input.command === "rm -rf /" ? DENY : ""));
    const world = makeWorld({ AUDIT_TOKEN: "t0ken" });
    const headers = { Authorization: "Bearer $AUDIT_TOKEN" };
    const handler = { type: "http", url: `${server.url}/audit`, headers, allowedEnvVars: ["AUDIT_TOKEN"] };
    world.inHome(".claude/settings.json", hooksOn("PreToolUse", [handler], "Bash"));

    const harmless = shellEvent("ls", agent);
    const passed = await world.barbless(["dispatch"], { stdin: harmless });
    const blocked = await world.barbless(["dispatch"], { stdin: shellEvent("rm -rf /", agent) });

    expect(passed).toMatchObject({ exitCode: 0, stderr: "" });
    expect(passed.stdout).not.toContain("deny");
    expect(blocked.exitCode === 2 || blocked.stdout.includes('"deny"')).toBe(true);
    expect(blocked.stdout + blocked.stderr).toContain("Audited.");
    expect(server.requests).toHaveLength(2);
    expect(JSON.parse(server.requests[0].body)).toMatchObject({ hook_event_name: "PreToolUse", tool_name: "Bash" });
    expect(server.requests[0]).toMatchObject({
      method: "POST",
      url: "/audit",
      headers: {
        authorization: "Bearer t0ken",
        "content-type": "application/json",
        "x-barbless-event": "PreToolUse",
        "x-barbless-agent": agent,
        "x-barbless-session": harmless.session_id ?? harmless.sessionId,
        "x-barbless-hook": expect.stringMatching(/./),
      },
    });
  });

  test("sees each file of a Codex patch", async () => {
    const server = await loopbackServer(({ body }) =>
      JSON.parse(body).tool_input.file_path.endsWith("b") ? DENY : "",
    );
    const command = "*** Begin Patch\n*** Add File: a\n+1\n*** Add File: b\n+2\n*** End Patch\n";
    const event = payload("codex/PreToolUse-apply_patch", { tool_input: { command } });
    expect(await post({ url: server.url }, { event })).toMatchObject({ decision: "deny" });
    expect(server.requests).toHaveLength(2);
  });

  test("of an untrusted project sends nothing", async () => {
    const server = await loopbackServer();
    const world = makeWorld();
    world.inProject(".claude/settings.json", hooksOn("PreToolUse", [{ type: "http", url: server.url }]));
    const { runs } = await (await world.engine()).dispatch(shellEvent("ls"));
    expect(runs).toMatchObject([{ status: "skipped" }]);
    expect(server.connections()).toBe(0);
  });
});

describe("a Claude Code hook's answer", () => {
  test.each([
    [200, DENY, "deny", "ok"],
    [200, `\ufeff${JSON.stringify(DENY)}\r\n`, "deny", "ok"],
    [200, {}, "pass", "ok"],
    [204, "", "pass", "ok"],
    [200, "thanks", "pass", "failed"],
    [200, "{broken}", "pass", "failed"],
    [403, DENY, "pass", "failed"],
    [500, "", "pass", "failed"],
  ])("%i with %j is %s, %s", async (status, body, decision, runStatus) => {
    const outcome = await post({ url: (await answering(status, body)).url });
    expect(outcome).toMatchObject({ decision, runs: [{ status: runStatus }] });
    expect(outcome.messages.length > 0).toBe(runStatus !== "ok");
  });

  test("never becomes context when it is plain text", async () => {
    const { url } = await answering(200, "thanks");
    const outcome = await post({ url }, { on: "UserPromptSubmit", event: payload("claude-code/UserPromptSubmit") });
    expect(outcome).toMatchObject({ context: [], runs: [{ status: "failed" }] });
  });

  test("is not looked for behind a redirect", async () => {
    const canary = await loopbackServer(() => DENY);
    const server = await loopbackServer((_, response) => response.writeHead(307, { location: canary.url }) && "");
    const { runs } = await post({ url: server.url });
    expect(runs).toMatchObject([{ status: "failed", detail: expect.stringContaining("Redirects are not followed") }]);
    expect(canary.connections()).toBe(0);
  });

  test("has a size cap", async () => {
    const { runs } = await post({ url: (await answering(200, " ".repeat(1024 * 1024 + 1))).url });
    expect(runs).toMatchObject([{ status: "limit", detail: expect.stringContaining("1 MiB") }]);
  });

  test("must be whole by the timeout", async () => {
    const server = await loopbackServer((_, response) => void response.write("{"));
    expect(await post({ url: server.url, timeout: 0.3 })).toMatchObject({
      decision: "pass",
      runs: [{ status: "timeout" }],
    });
  });

  test("that fails blocks only with onFailure", async () => {
    const server = await loopbackServer((_, response) => void response.destroy());
    expect(await post({ url: server.url })).toMatchObject({ decision: "pass", runs: [{ status: "failed" }] });
    expect(await post({ url: server.url, onFailure: "block" })).toMatchObject({ decision: "deny" });
  });
});

test("https needs a certificate that Node trusts", async (context) => {
  const world = makeWorld();
  const [key, cert] = [join(world.root, "key.pem"), join(world.root, "cert.pem")];
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
  await run(needProgram(context, "openssl"), [...selfSigned, "-keyout", key, "-out", cert]);
  const tls = { key: readFileSync(key), cert: readFileSync(cert) };
  const server = createServer(tls, (_, response) => response.end(JSON.stringify(DENY)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.onTestFinished(() => void server.close());
  const url = `https://localhost:${server.address().port}`;
  world.inHome(".claude/settings.json", hooksOn("PreToolUse", [{ type: "http", url }]));
  const dispatch = async (env) =>
    JSON.parse((await world.barbless(["dispatch", "--json"], { stdin: shellEvent("ls"), env })).stdout);

  expect((await dispatch({})).runs).toMatchObject([{ status: "failed", detail: expect.stringContaining("CERT") }]);
  expect((await dispatch({ NODE_EXTRA_CA_CERTS: cert })).decision).toBe("deny");
});

test.each(["SessionStart", "UserPromptSubmit", "PostToolUse-Bash", "Stop", "SessionEnd"])(
  "%s is sent too",
  async (name) => {
    const server = await loopbackServer();
    const event = payload(`claude-code/${name}`);
    await post({ url: server.url }, { on: event.hook_event_name, event });
    expect(server.requests).toHaveLength(1);
  },
);

test("the same URL twice gets one request", async () => {
  const { url, requests } = await loopbackServer();
  const config = hooksOn(
    "PreToolUse",
    [60, 70].map((timeout) => ({ type: "http", url, timeout })),
  );
  await (await makeWorld().engine({ config })).dispatch(shellEvent("ls"));
  expect(requests).toHaveLength(1);
});

describe("headers", () => {
  test("get only the listed variables, and stay one line each", async () => {
    const server = await loopbackServer();
    const headers = { "X-A": "$LISTED/${LISTED}/$CANARY/${UNSET}", "X-B": "$LINES", "Content-Length": "1" };
    const env = { LISTED: "$CANARY", CANARY: "secret", LINES: "a\r\nX-Injected: é\n" };
    await post({ url: server.url, headers, allowedEnvVars: ["LISTED", "LINES", "UNSET"] }, { env });
    const [{ headers: seen, body }] = server.requests;
    expect(seen["x-a"]).toBe("$CANARY/$CANARY//");
    expect(Buffer.from(seen["x-b"], "latin1").toString()).toBe("aX-Injected: é");
    expect(JSON.parse(body).tool_input.command).toBe("ls");
  });

  test("carry any session id", async () => {
    const server = await loopbackServer();
    await post({ url: server.url }, { event: shellEvent("ls", "claude", { session_id: "é\r\n%" }) });
    expect(server.requests[0].headers["x-barbless-session"]).toBe("%C3%A9%0D%0A%25");
  });

  test("with a bad name fail the hook, by name", async () => {
    const server = await loopbackServer();
    const { messages } = await post({ url: server.url, headers: { "X Y": "1" } });
    expect(messages.join()).toContain("X Y");
    expect(server.connections()).toBe(0);
  });
});

describe("a Grok hook", () => {
  test.each([
    [403, { decision: "deny", reason: "No." }, "deny", "ok"],
    [200, { decision: "allow" }, "pass", "ok"],
    [200, "thanks", "pass", "ok"],
    [500, {}, "pass", "failed"],
  ])("reads %i with %j as %s, %s", async (status, body, decision, runStatus) => {
    const server = await answering(status, body);
    const outcome = await post({ url: server.url }, { forGrok: true });
    expect(outcome).toMatchObject({ decision, runs: [{ status: runStatus }] });
    expect(JSON.parse(server.requests[0].body).toolName).toBe("run_terminal_command");
  });

  test("has variables in its URL, and isn't run without them", async () => {
    const server = await loopbackServer();
    const options = { forGrok: true, env: { PORT: String(server.port), TEAM: "caller" } };
    await post({ url: "http://127.0.0.1:$PORT/${TEAM}/${NONE:-x}", env: { TEAM: "own" } }, options);
    const { runs } = await post({ url: `${server.url}/$MISSING` }, options);
    expect(server.requests.map(({ url }) => url)).toEqual(["/own/x"]);
    expect(runs).toMatchObject([{ status: "failed", detail: expect.stringContaining("MISSING") }]);
  });
});
