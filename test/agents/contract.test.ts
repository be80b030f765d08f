// What every profile must do. Nothing here names an agent: a new one is tested once it is in PROFILES, and its real
// payloads are in a folder of test/fixtures/payloads/ whose name starts with its own.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify as toToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { identifyCaller } from "../../src/agents/caller.js";
import type { HookFiles } from "../../src/agents/config-rules.js";
import {
  answer,
  matchSubjects,
  payloadFor,
  readReply,
  receive,
  toolResultOf,
  withToolInput,
} from "../../src/agents/index.js";
import { AGENT_CONFIG_VARIABLES, agentHome, agentProjectFolder, COMMON, PROFILES } from "../../src/agents/profiles.js";
import { translateTool } from "../../src/agents/tools/translate.js";
import { timeoutOf } from "../../src/config/entries/timeouts.js";
import { commonEventsOf } from "../../src/config/events.js";
import { compileMatcher, matcherFault, parseMatcher } from "../../src/config/matching/matcher.js";
import { AGENTS } from "../../src/event/agent.js";
import { parseObject } from "../../src/system/json.js";
import { command, load, markdown } from "../config/support.js";
import { hooksOn, makeWorld, payload, repoFile, writeFile } from "../support/world.js";

const CWD = "/home/dev/project";
const PAYLOADS = repoFile("test/fixtures/payloads");
const foldersOf = (agent) => readdirSync(PAYLOADS).filter((folder) => folder.split("-")[0] === agent);

/** The name and the content of each payload that the real agent sent. */
const fixturesOf = (agent) =>
  foldersOf(agent).flatMap((folder) =>
    readdirSync(join(PAYLOADS, folder))
      .filter((file) => !file.startsWith("_"))
      .map((file) => `${folder}/${basename(file, ".json")}`)
      .map((name) => [name, payload(name)]),
  );

/** The variables that the real agent gave its hooks. */
const variablesOf = (agent) =>
  Object.assign({}, ...foldersOf(agent).flatMap((folder) => Object.values(payload(`${folder}/_env`))));

const ACTIONS = [
  { kind: "shell", command: "echo 'a b' | wc" },
  { kind: "edit", changes: [{ kind: "create", path: `${CWD}/a.txt`, newText: "one\n" }] },
  { kind: "edit", changes: [{ kind: "update", path: `${CWD}/a.txt`, oldText: "one", newText: "two" }] },
  { kind: "read", path: `${CWD}/a.txt` },
  { kind: "search", pattern: "one", path: `${CWD}/src` },
  { kind: "listFiles", pattern: "*.txt", path: `${CWD}/src` },
  { kind: "fetch", url: "https://example.com/a" },
  { kind: "webSearch", query: "hooks" },
  { kind: "subagent", prompt: "Look around.", agentType: "scout" },
  { kind: "mcp", server: "demo", tool: "echo" },
];

/** Writes a config where a profile says that one lies, and returns its path. */
function plant(folder: string, { path, kind }: HookFiles, content): string {
  const at = join(folder, path);
  const frontmatter = markdown("helper", Object.keys(content.hooks)[0], "run guard");
  return {
    json: () => writeFile(at, content),
    toml: () => writeFile(at, toToml(content)),
    "json-folder": () => writeFile(join(at, "a.json"), content),
    "path-list": () => {
      writeFile(at, `# Comments are skipped.\n${join(folder, "listed")}\n`);
      return writeFile(join(folder, "listed/a.json"), content);
    },
    subagents: () => writeFile(join(at, "helper.md"), frontmatter),
    commands: () => writeFile(join(at, "helper.md"), frontmatter),
    skills: () => writeFile(join(at, "helper/SKILL.md"), frontmatter),
  }[kind]();
}

test("loading reads no variable but those that are listed, which the server keeps", async () => {
  const world = makeWorld();
  for (const agent of AGENTS) {
    const { protocol, config } = PROFILES[agent];
    const hooks = Object.fromEntries(protocol.events.map((event) => [event, [{ hooks: [command("run guard")] }]]));
    for (const files of config.files.user) plant(agentHome(agent, world.home, {}), files, { hooks });
  }
  const asked = new Set();
  await load(world, { env: new Proxy({}, { get: (_, name) => void asked.add(name) }) });
  expect(asked).toEqual(new Set(AGENT_CONFIG_VARIABLES));
});

test("each agent has one profile, with a title and folders of its own", () => {
  expect(Object.keys(PROFILES)).toEqual([...AGENTS]);
  const names = Object.values(PROFILES).map(({ protocol, config }) => [
    protocol.title,
    config.homeFolder,
    config.projectFolder,
  ]);
  for (const column of [0, 1, 2]) expect(new Set(names.map((row) => row[column])).size).toBe(AGENTS.length);
});

describe.each(AGENTS)("%s", (agent) => {
  const { protocol, config } = PROFILES[agent];
  const fixtures = fixturesOf(agent);
  const events = commonEventsOf(agent);
  const read = (event: unknown) => receive(event, { cwd: CWD, agent });
  /** A typed event, as this agent would have sent it. */
  const sent = (event: object) => read(payloadFor(agent, read(event)));
  const beforeTool = (tool: object) => sent({ kind: "preToolUse", tool });

  test("states every fact, and only about events that it has", () => {
    const common = PROFILES[COMMON];
    expect(Object.keys(protocol).sort()).toEqual(Object.keys(common.protocol).sort());
    expect(Object.keys(config).sort()).toEqual(Object.keys(common.config).sort());
    expect(new Set(events).size).toBe(events.length);
    const mentioned = [...protocol.matchFields.keys(), ...protocol.contextEvents, ...config.timeouts.byEvent.keys()];
    expect(mentioned.filter((event) => !events.includes(event))).toEqual([]);
    expect(protocol.canBlock("PreToolUse")).toBe(true);
    expect(protocol.matchFields.get("PreToolUse")).toBe("tool_name");
    expect(events.every((event) => protocol.eventName(event) === event)).toBe(true);
  });

  describe("as a caller", () => {
    test("has real payloads for a shell command and an edit, before and after", () => {
      const seen = fixtures.map(([, each]) => read(each)).map(({ name, event }) => `${name} ${event.tool?.kind}`);
      const needed = ["PreToolUse shell", "PreToolUse edit", "PostToolUse shell", "PostToolUse edit"];
      expect(seen).toEqual(expect.arrayContaining(needed));
    });

    test.for(fixtures)("%s is recognised and read whole", ([, each]) => {
      const env = variablesOf(agent);
      // An agent that another one started has that one's variables too.
      for (const parent of AGENTS) {
        expect(identifyCaller(each, undefined, { ...variablesOf(parent), ...env })).toBe(agent);
      }
      // No rival claims it as strongly, so the order of the profiles doesn't decide.
      const strength = (one) => ["likely", "sure"].indexOf(PROFILES[one].protocol.recognize(each, env));
      expect(AGENTS.filter((other) => other !== agent && strength(other) >= Math.max(0, strength(agent)))).toEqual([]);

      const { name, event, incomplete } = receive(each, { cwd: "/elsewhere", env });
      expect(events).toContain(name);
      expect(incomplete).toBeUndefined();
      expect(event.session).toMatchObject({ agent, cwd: expect.stringContaining(CWD), id: expect.stringMatching(/./) });
    });

    test("names the project in the variable that its profile gives", () => {
      const env = variablesOf(agent);
      expect(agentProjectFolder(env)).toBe(config.projectVariable && CWD);
      expect(config.projectVariable && env[config.projectVariable]).toBe(config.projectVariable && CWD);
    });

    test.for(events)("%s keeps its name when it is written and read", (name) => {
      const written = JSON.parse(payloadFor(agent, read({ kind: "other", name })));
      expect(protocol.events).toContain(protocol.eventIn(written));
      expect(read(written).name).toBe(name);
    });

    test.for(ACTIONS)("a tool call of the kind $kind keeps its meaning, from any caller", (action) => {
      for (const caller of AGENTS) {
        const typed = receive({ kind: "preToolUse", tool: action }, { cwd: CWD, agent: caller });
        const real = receive(payloadFor(caller, typed), { cwd: CWD, agent: caller });
        const { event, incomplete } = read(payloadFor(agent, real));
        expect(incomplete).toBeUndefined();
        expect(event.tool).toMatchObject(action);
      }
    });

    test.for(ACTIONS)("the result of a tool of the kind $kind keeps its text", (tool) => {
      const after = sent({ kind: "postToolUse", tool, result: { text: "all done" } });
      expect(toolResultOf(after)?.text).toContain("all done");
    });

    test.for(ACTIONS)("a new input for a tool of the kind $kind is the one that hooks then see", (action) => {
      const before = beforeTool(action);
      const input = { ...before.event.tool.input, added: true };
      const changed = withToolInput(before, input);
      expect(read(payloadFor(agent, changed)).event.tool.input).toEqual(input);
      expect(before.event.tool.input).not.toHaveProperty("added");
    });

    test("spells each tool once, and each of its keys", () => {
      const distinct = (list: string[]) => expect([...new Set(list)]).toEqual(list);
      distinct(protocol.tools.map(({ name }) => name));
      for (const { keys = {} } of protocol.tools) distinct(Object.values(keys));
    });
  });

  describe("reads its own answer", () => {
    const occasions = [
      ...fixtures.map(([name, each]) => [name, read(each)]),
      ...events.map((name) => [name, read({ kind: "other", name })]),
    ];
    /** By the profile's own reader alone, since the shared one also takes what the agent would overlook. */
    const readOwn = (reply, received) => {
      const { status, verdict } = protocol.readReply(reply, parseObject(reply.stdout), received);
      expect(status).toBe("ok");
      return verdict;
    };
    const readBack = (received, fields: object) =>
      readOwn(answer(received, { decision: "pass", context: [], messages: [], runs: [], ...fields }), received);

    test.for(occasions)("on %s", ([, received]) => {
      const { name } = received;
      const { decision, context, messages, halt } = readBack(received, {});
      expect([decision, context, messages, halt]).toEqual(["pass", undefined, undefined, undefined]);

      const denied = readBack(received, { decision: "deny", reason: "Not that." });
      // The reason always arrives. After a tool it may be feedback, where a deny would take the result's place.
      expect([denied.reason, denied.context, denied.messages].flat()).toContain("Not that.");
      if (name !== "PostToolUse") expect(denied.decision).toBe(protocol.canBlock(name) ? "deny" : "pass");

      const delivered = readBack(received, { context: ["Mind this."] });
      expect(delivered.decision).toBe("pass");
      if (protocol.contextEvents.has(name)) expect(delivered.context).toEqual(["Mind this."]);
    });

    test("an ask asks or denies, and never passes", () => {
      const { decision, reason } = readBack(beforeTool(ACTIONS[0]), { decision: "ask", reason: "Sure?" });
      expect(decision).toMatch(/^(ask|deny)$/);
      expect(reason).toContain("Sure?");
    });

    test.for(ACTIONS)("a rewrite of a tool of the kind $kind arrives", (action) => {
      const received = beforeTool(action);
      const updatedInput = { ...received.event.tool.input, added: true };
      expect(readBack(received, { updatedInput }).updatedInput).toEqual(updatedInput);
    });

    test.for(events.filter(protocol.canBlock))("the deny that its messages teach for %s is a deny", (name) => {
      const reply = { exitCode: 0, stdout: JSON.stringify(protocol.denyShape(name)), stderr: "" };
      expect(readOwn(reply, read({ kind: "other", name })).decision).toBe("deny");
    });

    test("its hook's crash is a failure or a deny, and never a quiet pass", () => {
      const { status, verdict } = readReply(agent, { exitCode: 1, stdout: "", stderr: "oops" }, beforeTool(ACTIONS[0]));
      expect(verdict?.decision ?? status).toMatch(/^(failed|deny)$/);
    });
  });

  describe("as a source of hooks", () => {
    const ownEvent = protocol.events[events.indexOf("PreToolUse")];
    const declaring = (...handlers: object[]) => hooksOn(ownEvent, handlers, "*");
    const guard = declaring(command("run guard"));

    const declared = Object.entries(config.files).flatMap(([where, all]) => all.map((each) => ({ where, ...each })));
    test.for(declared)("$path is read in the $where folder, and read again when it changes", async (files) => {
      const world = makeWorld();
      const folder = {
        user: agentHome(agent, world.home, {}),
        project: join(world.project, config.projectFolder),
        plugin: join(world.home, "plugin"),
      }[files.where];
      const file = plant(folder, files, guard);
      const { hooks, problems, stamps } = await load(world, { plugins: files.where === "plugin" ? [folder] : [] });
      expect(problems).toEqual([]);
      const owner = files.where === "project" ? "project" : "user";
      expect(hooks).toMatchObject([{ event: "PreToolUse", dialect: agent, origin: { source: agent, owner, file } }]);
      writeFile(file, "");
      expect(stamps.changed()).toBe(true);
    });

    // An agent that loads plugins in its own process has no such files.
    const settings = config.files.user.filter(({ kind }) => /^(json|toml)/.test(kind)).slice(0, 1);
    const present = (value) => (value === undefined ? [] : settings);
    const inHome = (world, files, content = guard) => plant(agentHome(agent, world.home, {}), files, content);

    test.for(present(config.homeVariable))("its variable moves $path, unless it is relative", async (files) => {
      const world = makeWorld();
      const { name, suffix } = config.homeVariable;
      const usual = inHome(world, files);
      const moved = plant(join(world.root, "moved", suffix), files, guard);
      const found = async (value: string) => (await load(world, { env: { [name]: value } })).hooks[0].origin.file;
      expect([await found(join(world.root, "moved")), await found("moved")]).toEqual([moved, usual]);
    });

    test.for(present(config.namedFiles.folder))("a named file in its folder follows its rules", async () => {
      const world = makeWorld();
      const file = world.inHome(join("elsewhere", config.namedFiles.folder, "a.json"), guard);
      expect((await load(world, { config: file })).hooks).toMatchObject([{ dialect: agent }]);
    });

    test.for(settings)("$path runs the types of handler that the profile lists, and lists the rest", async (files) => {
      const world = makeWorld();
      const fields = { command: "run guard", url: "https://example.com/", prompt: "Is it safe?" };
      inHome(world, files, declaring(...["command", "http", "prompt", "agent"].map((type) => ({ type, ...fields }))));
      const types = (await load(world)).hooks.map(({ handler }) => handler.type);
      expect(types).toHaveLength(4);
      expect(types.filter((type) => type !== "unsupported")).toEqual(config.handlerTypes);
    });

    test.for(present(config.disabledList))("its list turns off a hook of $path by name", async (files) => {
      const world = makeWorld();
      inHome(world, files, declaring(command("run first"), command("run second")));
      const [first] = (await load(world)).hooks;
      writeFile(join(agentHome(agent, world.home, {}), config.disabledList), `${first.nativeName}\n`);
      expect((await load(world)).names).toEqual(["run second"]);
    });

    test.for(present(config.httpPolicy))("its policy in $path limits http hooks", async (files) => {
      const world = makeWorld();
      const post = (url: string) => ({ type: "http", url, allowedEnvVars: ["A", "B"] });
      const { urls, variables } = config.httpPolicy;
      const hooks = declaring(post("https://a.example/x"), post("https://b.example/x"));
      inHome(world, files, { ...hooks, [urls]: ["https://a.example/*"], [variables]: ["A"] });
      const handler = { url: "https://a.example/x", allowedEnvVars: ["A"] };
      expect((await load(world)).hooks).toMatchObject([{ handler }]);
    });

    test.for(events)("a hook on %s has its time", (event) => {
      const { unit, usualMs, byEvent } = config.timeouts;
      const { ms = usualMs, maxMs = Number.POSITIVE_INFINITY, variable } = byEvent.get(event) ?? {};
      const time = (timeout?: number, env = {}) =>
        timeoutOf(timeout, { dialect: agent, event, handler: command("run guard") }, env);
      const perSecond = { seconds: 1, milliseconds: 1000 }[unit];
      // A default of less than a second was written in seconds.
      expect(ms).toBeGreaterThanOrEqual(1000);
      expect(ms).toBeLessThanOrEqual(maxMs);
      expect([time(), time(2 * perSecond), time(3600 * perSecond)]).toEqual([ms, 2000, Math.min(3_600_000, maxMs)]);
      expect(time(undefined, { [variable ?? "OTHER"]: "2500" })).toBe(variable ? 2500 : ms);
    });

    const matches = (matcher: string, received) => {
      expect(matcherFault(matcher, agent, received.name)).toBeUndefined();
      const fits = compileMatcher(parseMatcher(matcher, agent, received.name));
      const subjects = matchSubjects(agent, received);
      return !fits || !subjects || subjects.some((subject) => fits(subject) === true);
    };

    test.for(ACTIONS)("its name for a tool of the kind $kind matches that call, from any caller", (tool) => {
      const { name } = translateTool(beforeTool(tool).event.tool, agent, agent);
      for (const caller of AGENTS) {
        const received = receive({ kind: "preToolUse", tool }, { cwd: CWD, agent: caller });
        const fitting = ["", "*", name, `Other|${name}`, `^${name.slice(0, -1)}.$`];
        expect(fitting.filter((matcher) => !matches(matcher, received))).toEqual([]);
        expect(["Other", "^Other.*"].filter((matcher) => matches(matcher, received))).toEqual([]);
      }
    });

    test.for(fixtures)("a matcher on %s is tested against a field that is there, or is ignored", ([, each]) => {
      const received = read(each);
      const subjects = matchSubjects(agent, received);
      expect(subjects !== undefined).toBe(protocol.matchFields.has(received.name));
      expect(subjects ?? []).not.toContain("");
      for (const subject of subjects ?? []) expect(matches(subject, received)).toBe(true);
      expect(matches("Other", received)).toBe(subjects === undefined);
    });
  });
});
