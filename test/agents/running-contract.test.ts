// What every profile's `running` facet must mean. Nothing here knows one agent from another.
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isSetByAnAgent, TOLD_VARIABLES, variablesNaming } from "../../src/agents/hook-variables.js";
import { receive, toolResultOf } from "../../src/agents/index.js";
import { PROFILES } from "../../src/agents/profiles.js";
import { payloadOf } from "../../src/commands/authoring/payloads.js";
import { locate } from "../../src/config/place.js";
import { loadHooks } from "../../src/engine/load-hooks.js";
import { AGENTS, type Agent } from "../../src/event/agent.js";
import { urlFor } from "../../src/runners/http/url.js";
import { runHandler } from "../../src/runners/index.js";
import { loopbackServer } from "../support/loopback-server.js";
import { hooksOn, makeWorld, writeFile } from "../support/world.js";

/** A shell would split this name, and run a part of it. */
const ODD_NAME = `my $(echo ran) "project's"`;

const STEPS = [
  [{ shell: "ls" }, { kind: "preToolUse", tool: { kind: "shell", command: "ls" } }],
  [
    { write: { path: "a", text: "1\n" } },
    { tool: { kind: "edit", changes: [{ kind: "create", path: "/w/a", newText: "1\n" }] } },
  ],
  [
    { edit: { path: "a", oldText: "1", newText: "2" } },
    { tool: { kind: "edit", changes: [{ kind: "update", path: "/w/a", oldText: "1", newText: "2" }] } },
  ],
  [{ read: "a" }, { tool: { kind: "read", path: "/w/a" } }],
  [
    { mcp: { server: "my_db", tool: "run_query", input: { a: 1 } } },
    { tool: { kind: "mcp", server: "my_db", tool: "run_query", input: { a: 1 } } },
  ],
] as const;

function sentBy(agent: Agent, step: object, workspace = "/w") {
  const payload = payloadOf(step, { agent, workspace, sessionId: "s1" });
  return payload && receive(JSON.stringify(payload), { agent, cwd: "/" });
}

/** Runs one hook of the user's own as if it were written for `dialect`, while the agent works in `src/`. */
async function runAs(dialect: Agent, handler: object, { env = {}, caller = dialect, isPlugin = false } = {}) {
  const world = makeWorld(env);
  const project = join(world.root, ODD_NAME);
  const cwd = join(project, "src");
  mkdirSync(cwd, { recursive: true });
  const out = join(world.root, "out");
  const place = locate({ cwd, project, env: { ...world.env, OUT: out } });
  const config = hooksOn("PreToolUse", [{ type: "command", name: "probe", timeout: 100, ...handler }]);
  const { hooks, settings, stamps } = await loadHooks(place, { config });
  const pluginRoot = isPlugin ? join(world.root, "plugin") : undefined;
  const hook = { ...hooks[0], dialect, origin: { ...hooks[0].origin, source: dialect, pluginRoot } };
  const surroundings = { project, folders: place.folders, settings, stamps };
  const received = sentBy(caller, { shell: "ls" }, cwd);
  const result = await runHandler(hook, { received, cwd, env: place.env, surroundings });
  return { result, project, cwd, pluginRoot, written: () => readFileSync(out, "utf8") };
}

function variablesIn(listing: string) {
  return Object.fromEntries([...listing.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

describe.each(AGENTS)("%s", (agent) => {
  const { protocol, running } = PROFILES[agent];
  const { variables, command, http, session } = running;
  const naming = (folder: string) => Object.keys(variables).filter((name) => variables[name] === folder);

  describe("a command hook", () => {
    test("gets the variables that the profile declares, and no other agent's", async () => {
      const { written, project, cwd, pluginRoot } = await runAs(agent, { command: 'env > "$OUT"' }, { isPlugin: true });
      const seen = variablesIn(written());
      const pluginData = expect.stringMatching(/\/plugins\/plugin-\w{12}$/);
      const folders = { project, cwd: command.startsInProject ? project : cwd, pluginRoot, pluginData };
      const run = { eventName: "PreToolUse", hookName: "probe", sessionId: "s1" };
      const declared = Object.entries(variables).map(([name, value]) => [name, folders[value] ?? value(run)]);
      const told = Object.entries(seen).filter(([name]) => isSetByAnAgent(name));
      expect(Object.fromEntries(told)).toEqual(Object.fromEntries(declared));
      expect(seen.PWD).toBe(folders.cwd);
      for (const name of naming("pluginData")) expect(statSync(seen[name]).mode & 0o777).toBe(0o700);
    });

    test("outside a plugin gets no plugin's folder, and of the caller's variables those that it inherits", async () => {
      const env = { EDITOR: "ed", OTEL_EXPORTER_OTLP_HEADERS: "a=b" };
      const seen = variablesIn((await runAs(agent, { command: 'env > "$OUT"' }, { env })).written());
      expect(variablesNaming("pluginRoot", "pluginData").filter((name) => name in seen)).toEqual([]);
      for (const name in env) expect(seen[name]).toBe(command.inherits(name) ? env[name] : undefined);
    });

    test.each(naming("project"))("gets %s as one word, which never becomes code", async (name) => {
      const quote = command.quotesVariables ? "" : '"';
      const inLine = await runAs(agent, { command: `printf '<%s>' ${quote}\${${name}}${quote} > "$OUT"` });
      expect(inLine.written()).toBe(`<${inLine.project}>`);
      const args = ["-c", `printf '<%s>' "$@" > "$OUT"`, "sh", `\${${name}}/a`];
      const inArgs = await runAs(agent, { command: "/bin/sh", args });
      expect(inArgs.written()).toBe(`<${inArgs.project}/a>`);
    });

    test("that is named by its absolute path runs, with or without a shell", async () => {
      const script = writeFile(join(makeWorld().root, "hook"), '#!/bin/sh\necho ran > "$OUT"\n');
      expect((await runAs(agent, { command: script })).written()).toBe("ran\n");
    });

    test.each(AGENTS)("reads the event of %s in its own agent's spelling", async (caller) => {
      const { written, cwd } = await runAs(agent, { command: 'cat > "$OUT"' }, { caller });
      expect(receive(written(), { agent, cwd: "/" }).event).toMatchObject({
        kind: "preToolUse",
        tool: { kind: "shell", command: "ls" },
        session: { agent, id: "s1", cwd },
      });
    });
  });

  test("its own variable for the project outranks one that all agents set", () => {
    const isShared = (name: string) => AGENTS.every((each) => name in PROFILES[each].running.variables);
    const own = naming("project").filter((name) => !isShared(name));
    const env = Object.fromEntries(naming("project").map((name) => [name, isShared(name) ? "/shared" : "/own"]));
    expect(locate({ env: { ...makeWorld().env, ...env } }).project).toBe(own.length > 0 ? "/own" : "/shared");
  });

  test("a confined hook is told nothing that steers the agent, or that it can't reach", () => {
    const kept = [...running.steeringVariables, ...naming("pluginData")];
    expect(kept.filter((name) => TOLD_VARIABLES.has(name))).toEqual([]);
  });

  describe("an http hook", () => {
    const post = async (status: number, body: unknown, path = "/") => {
      const server = await loopbackServer((_, response) => {
        response.statusCode = status;
        return body;
      });
      const { result } = await runAs(agent, { type: "http", url: server.url + path }, { env: { TEAM: "blue" } });
      return { ...result, path: server.requests[0].url };
    };

    test("has its URL filled in and plain text passed, if the profile says so", async () => {
      expect(await post(200, "Thanks.", "/$TEAM")).toMatchObject({
        path: http.expandsUrl ? "/blue" : "/$TEAM",
        status: http.ignoresPlainText ? "ok" : "failed",
      });
    });

    test("denies with an error's status only if the profile says so, and never allows with one", async () => {
      const deciding = (permissionDecision: string) => ({
        hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: "Why." },
      });
      const denied = await post(403, deciding("deny"));
      expect(denied.verdict?.decision ?? denied.status).toBe(http.objectsOnAnyStatus ? "deny" : "failed");
      expect((await post(500, deciding("allow"))).status).toBe("failed");
    });

    test("needs https for another machine, if the profile says so", () => {
      // Only the address is read: nothing is sent.
      const read = () => urlFor({ dialect: agent, handler: { url: "http://hooks.invalid/" } }, { env: {} }).host;
      if (http.needsHttps) expect(read).toThrow(`A ${protocol.title} hook may reach hooks.invalid only over https.`);
      else expect(read()).toBe("hooks.invalid");
    });
  });

  test("a prompt hook that names no model goes to the profile's maker alone, or is reported", async () => {
    const text = '{"ok": false, "reason": "No."}';
    const server = await loopbackServer(() => ({
      content: [{ type: "text", text }],
      choices: [{ message: { content: text } }],
    }));
    const makers = Object.values(PROFILES).flatMap((each) => each.running.modelMaker ?? []);
    const env = Object.fromEntries(
      makers.flatMap(({ name }) => [
        [`${name.toUpperCase()}_API_KEY`, `${name}-key`],
        [`${name.toUpperCase()}_BASE_URL`, `${server.url}/${name}`],
      ]),
    );
    const { result } = await runAs(agent, { type: "prompt", prompt: "Safe?" }, { env });
    const own = [running.modelMaker ?? []].flat();
    expect(result.verdict?.decision ?? result.status).toBe(own.length > 0 ? "deny" : "skipped");
    expect(server.requests.map(({ url }) => url.split("/")[1])).toEqual(own.map(({ name }) => name));
    for (const { body, headers } of server.requests) {
      expect(makers.filter(({ models }) => models.test(JSON.parse(body).model))).toEqual(own);
      expect(JSON.stringify(headers).match(/\w+-key"[,}]/g)).toEqual([expect.stringContaining(`${own[0].name}-key`)]);
    }
  });

  test("context is held back only where the agent drops it, and some event can carry it later", () => {
    expect(session.dropsContextOn.filter((name) => protocol.contextEvents.has(name))).toEqual([]);
    expect(protocol.contextEvents.size).toBeGreaterThan(0);
  });

  describe("the payloads of `barbless test`", () => {
    const made = STEPS.filter(([, { tool }]) => running.testedTools.includes(tool.kind));

    test("are made for just the tools that the profile lists", () => {
      expect(STEPS.filter(([step]) => sentBy(agent, step))).toEqual(made);
    });

    test.each(made)("read back as the event that %j means", (step, expected) => {
      const { event, incomplete } = sentBy(agent, step);
      expect(event).toMatchObject({ ...expected, session: { agent, id: "s1", cwd: "/w" } });
      expect(incomplete).toBeUndefined();
    });

    test.each(made)("carry the output of %j", (step) => {
      const { text } = toolResultOf(sentBy(agent, { ...step, event: "PostToolUse", output: "hello" }));
      expect(text).toBe("hello");
    });

    test("name a sub-agent, unless the agent can't", () => {
      const received = sentBy(agent, { shell: "ls", subagent: "reader" });
      expect(received?.event.session.subagent?.agentType).toBe(session.subagents === "unnamed" ? undefined : "reader");
    });
  });
});
