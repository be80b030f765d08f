import { appendFileSync, existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { hooksOn, payload, run, shellEvent } from "../support/world.js";
import { oldUser, shell } from "./old-user.js";

const inSession = (id: string, event: object) => ({ ...event, session: { id } });

describe("configs and approvals", () => {
  const FIELDS = ["name", "event", "matcher", "if", "type", "timeoutMs", "scope", "source", "file", "place", "trust"];
  const meaning = (hooks: object[]) =>
    hooks.map((hook) => Object.fromEntries(FIELDS.map((name) => [name, hook[name]])));

  test.for(["trusted", "jailed", "untrusted"])("each hook of the %s project is listed as it was", async (project) => {
    const { json, said } = oldUser();
    const listed = await json(project, "list");
    const entries = listed.filter(({ name }) => / --agent |^barbless$/.test(name));
    const hooks = listed.filter((hook) => !entries.includes(hook));
    expect(entries.filter(({ willRun }) => willRun)).toEqual([]);
    expect(meaning(hooks)).toEqual(meaning(said.lists[project]));
    expect(new Set(hooks.map(({ trust }) => trust))).toEqual(new Set(["user", project]));
  });

  test("the user's hooks in each agent's file deny", async () => {
    const engine = await oldUser().engineIn("author");
    for (const agent of ["claude", "grok", "codex", "gemini"]) {
      expect(await engine.dispatch(shell(`${agent}-word`))).toMatchObject({
        decision: "deny",
        reason: `No ${agent}-word.`,
        messages: [],
      });
    }
  });

  test("an approved command and Node script run as the user, until they change", async () => {
    const user = oldUser();
    const engine = await user.engineIn("trusted");
    expect((await engine.dispatch(shell("shell-word"))).reason).toBe("No shell-word.");
    expect((await engine.dispatch(shell("node-word"))).reason).toBe("Script notes x.");
    expect(user.read("home/script-notes")).toBe("x");

    appendFileSync(user.at("trusted/guard.sh"), "echo changed\n");
    const outcome = await (await user.engineIn("trusted")).dispatch(shell("shell-word"));
    expect(outcome.decision).toBe("pass");
    expect(outcome.runs).toContainEqual(expect.objectContaining({ hook: "sh guard.sh", status: "skipped" }));
  });

  test.for([
    ["trusted", "word.js", /guard\.js/],
    ["trusted", "rules.ts", /source/],
    ["jailed", "guard.sh", /^sh guard\.sh$/],
  ] as const)("in the %s project, an edit of %s makes its one hook wait", async ([project, file, name]) => {
    const { at, json } = oldUser();
    appendFileSync(at(`${project}/${file}`), "\n");
    const waiting = (await json(project, "list")).filter(({ trust }) => trust === "untrusted");
    expect(waiting.map((hook) => hook.name)).toEqual([expect.stringMatching(name)]);
  });
});

describe("state and private folders", () => {
  /** An untrusted project's hooks are skipped until their first build has ended. */
  async function warmEngine(project: string, source: string) {
    const engine = await oldUser().engineIn(project, { sources: [source] });
    const statuses = async () =>
      (await engine.dispatch(shell("ls"))).runs.flatMap(({ hook, status }) => (hook === "sh guard.sh" ? [] : status));
    await expect.poll(async () => new Set(await statuses()), { timeout: 100_000 }).toEqual(new Set(["ok"]));
    return engine;
  }

  test.for([
    ["trusted", "strict"],
    ["jailed", "strict"],
    ["untrusted", "undefined"],
  ])("Wasm hooks go on counting in the %s project, with the grants that they had", async ([project, level]) => {
    const engine = await warmEngine(project, "barbless");
    const { reason } = await engine.dispatch(shell("count"));
    // Each of the user's two copies has one store for all three projects.
    expect(reason).toContain("Call 4, notes xxxx, level undefined.");
    expect(reason).toContain("Call 4, notes xxxx, level strict.");
    expect(reason).toContain(`Call 2, notes xx, level ${level}.`);
  });

  test("a Node script that runs as Wasm finds the file in its home", async () => {
    const engine = await warmEngine("untrusted", "claude");
    expect((await engine.dispatch(shell("node-word"))).reason).toContain("Script notes xx.");
  });

  test("a plugin finds its data", async () => {
    const { at, json } = oldUser();
    expect((await json("author", `dispatch --plugin ${at("plugin")}`, shell("ls"))).reason).toBe("Tally xx.");
  });
});

describe("sessions", () => {
  test("a spent hook stays spent", async () => {
    const engine = await oldUser().engineIn("author");
    const prompt = { kind: "userPromptSubmit", prompt: "Hello" };
    expect((await engine.dispatch(inSession("once", prompt))).context).toEqual([]);
    expect((await engine.dispatch(inSession("new", prompt))).context).toEqual(["Welcome."]);
  });

  test("an invoked skill's hook stays active", async () => {
    const engine = await oldUser().engineIn("author");
    expect((await engine.dispatch(inSession("skill", shell("skill-word")))).reason).toBe("No skill-word.");
    expect((await engine.dispatch(inSession("new", shell("skill-word")))).decision).toBe("pass");
  });

  test("seven blocked stops count towards the cap of eight", async () => {
    const engine = await oldUser().engineIn("author");
    const stop = inSession("stops", { kind: "stop", alreadyContinued: true });
    expect((await engine.dispatch(stop)).decision).toBe("deny");
    expect((await engine.dispatch(stop)).decision).toBe("pass");
  });

  test("an async hook's late output is delivered", async () => {
    const engine = await oldUser().engineIn("author");
    expect((await engine.dispatch(inSession("late", shell("ls")))).messages).toEqual(["Late news."]);
  });
});

describe("the built hook", () => {
  test("denies with its stored config, and not once its bytes differ from the pin", async () => {
    const user = oldUser();
    const judge = () => user.json("author", "dispatch --sources barbless", shell("rm -rf build"));
    expect(await judge()).toMatchObject({ decision: "deny", reason: "Mine." });
    const module = /modules\/[^"]+/.exec(user.read("home/.config/barbless/hooks.json"))[0];
    // An empty custom section, so that the file is still a component.
    appendFileSync(user.at(`home/.config/barbless/${module}`), Uint8Array.of(0, 2, 1, 120));
    expect(await judge()).toMatchObject({ decision: "pass", messages: [expect.stringContaining(user.said.sha256)] });
  });

  const subagent = { id: "a1", agentType: "Explore" };
  const tool = (action: object) => ({ kind: "permissionRequest", tool: action });
  test("sees each kind of event and tool", async () => {
    const user = oldUser();
    const events = [
      tool({ kind: "shell", command: "ls" }),
      tool({ kind: "edit", changes: [{ kind: "update", path: "/a", oldText: "b", newText: "c" }] }),
      tool({ kind: "read", path: "/a" }),
      tool({ kind: "search", pattern: "a+", path: "/a" }),
      tool({ kind: "listFiles", pattern: "*.ts" }),
      tool({ kind: "fetch", url: "https://example.invalid/" }),
      tool({ kind: "webSearch", query: "a" }),
      tool({ kind: "subagent", prompt: "Look.", agentType: "Explore" }),
      tool({ kind: "mcp", server: "db", tool: "query" }),
      tool({ kind: "other", name: "TaskList" }),
      { kind: "postToolUse", tool: { kind: "shell", command: "ls" } },
      { kind: "postToolUseFailure", tool: { kind: "shell", command: "ls" }, error: "No.", interrupted: true },
      { kind: "userPromptSubmit", prompt: "Hello" },
      { kind: "stop", alreadyContinued: true, lastMessage: "Done." },
      { kind: "subagentStart", subagent },
      { kind: "subagentStop", subagent, alreadyContinued: false, lastMessage: "Done." },
      { kind: "sessionStart", source: "resume" },
      { kind: "notification", notificationType: "idle_prompt", message: "Waiting", title: "Idle" },
      { kind: "preCompact", trigger: "manual", instructions: "Be brief." },
      { kind: "other", name: "PostCompact" },
      { kind: "sessionEnd", reason: "logout" },
    ];
    const names = events.map(({ kind, name }) => name ?? kind[0].toUpperCase() + kind.slice(1));
    const guard = [{ type: "wasm", module: user.at("author/guard.wasm") }];
    const hooks = Object.assign({}, ...names.map((name) => hooksOn(name, guard).hooks));
    const engine = await user.engineIn("author", { config: { hooks } });
    for (const event of events) {
      expect((await engine.dispatch(event)).messages.map((text) => JSON.parse(text))).toMatchObject([event]);
    }
  });

  test("has its manifest and signature, and the stored key signs an update that the pin accepts", async () => {
    const user = oldUser();
    const { sha256, signer } = user.said;
    const manifest = { name: "guard", version: "1.2.0", events: { PreToolUse: "Bash" }, grants: { env: ["LEVEL"] } };
    expect(await user.json("author", "inspect guard.wasm")).toMatchObject({ sha256, signer, manifest });

    await user.ok("author", "keygen -o other.pem");
    await user.ok("author", "publish guard.wasm --key other.pem -o guard.wasm");
    const refused = await user.barbless(["add", user.at("author/guard.wasm"), "--yes"]);
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(signer) });

    await user.ok("author", "publish guard.wasm --sign -o guard.wasm");
    await user.ok("author", `add ${user.at("author/guard.wasm")} --yes`);
    const config = user.read("home/.config/barbless/hooks.json");
    expect(config.split(signer)).toHaveLength(2);
    expect(config).toMatch(/Kept for barbless test.*"Mine\."/s);
  });
});

describe("the log", () => {
  test("lists the old runs, and new ones after them", async () => {
    const { json, said } = oldUser();
    expect(await json("author", "log --all")).toMatchObject(said.log);
    await json("author", "dispatch --sources barbless", shell("rm -rf build"));
    const { runs } = await json("author", "log --all --last 500");
    expect(runs.slice(-said.log.runs.length - 1)).toMatchObject([
      ...said.log.runs,
      { hook: "guard", decision: "deny" },
    ]);
  });

  test("replays its events", async () => {
    const printed = await oldUser().ok(
      "trusted",
      'test ../author/guard.wasm --replay-log first --hook-config {"reason":"Again."}',
    );
    expect(printed).toMatch(/rm -rf build\s+deny.*\s+Its reason: Again\./);
  });
});

describe("installed entries", () => {
  const command = { command: "rm -rf build" };
  const AGENTS = {
    claude: [".claude/settings.json", shellEvent(command.command)],
    grok: [".grok/hooks/barbless.json", shellEvent(command.command, "grok")],
    codex: [".codex/hooks.json", payload("codex/PreToolUse-Bash", { tool_input: command })],
    gemini: [".gemini/settings.json", payload("gemini-cli/BeforeTool-run_shell_command", { tool_input: command })],
  } as const;

  /** The handlers that call Barbless, on the event before a tool. */
  function entriesIn(text: string) {
    const { hooks } = JSON.parse(text);
    return (hooks.PreToolUse ?? hooks.BeforeTool)
      .flatMap((group) => group.hooks)
      .filter((hook) => hook.command.includes("--agent"));
  }

  test("run, through a server that knows where an old session began", async () => {
    const user = oldUser();
    onTestFinished(async () => void (await user.ok("author", "stop")));
    async function spawnEntry(agent: keyof typeof AGENTS, fields = {}) {
      const [file, event] = AGENTS[agent];
      const [entry] = entriesIn(user.read(`home/${file}`));
      const cwd = user.at("author");
      const stdin = { ...event, cwd, workspaceRoot: event.workspaceRoot && cwd, ...fields };
      return run("/bin/sh", ["-c", entry.command], { stdin, cwd, env: user.env });
    }
    for (const agent of ["claude", "grok", "codex", "gemini"] as const) {
      const { exitCode, stdout, stderr } = await spawnEntry(agent);
      expect(stdout + stderr, agent).toContain("Mine.");
      expect(exitCode === 2 || /"(deny|block)"/.test(stdout), `${agent}: ${stdout}`).toBe(true);
    }
    const answer = async (fields: object) => Object.values(await spawnEntry("codex", fields)).join(" ");
    expect(await answer({ tool_input: { command: "grok-word" } })).toContain("No grok-word.");
    expect(await answer({ tool_input: { command: "count" }, session_id: "pinned" })).toContain("Call 2, notes xx,");
    expect(await user.ok("author", "status --json")).toContain(user.at("trusted"));
  });

  test.for(["claude", "grok", "codex", "gemini"] as const)("of %s are replaced and removed", async (agent) => {
    const file = `home/${AGENTS[agent][0]}`;
    const [updating, removing] = [oldUser(), oldUser()];
    await Promise.all([updating.ok("author", `install ${agent}`), removing.ok("author", `uninstall ${agent}`)]);
    expect(entriesIn(updating.read(file))).toHaveLength(1);
    expect(updating.read(file)).not.toContain(updating.at("package"));

    const left = existsSync(removing.at(file)) ? removing.read(file) : "";
    expect(left).not.toContain("--agent");
    if (agent !== "grok") for (const text of [left, updating.read(file)]) expect(text).toContain(`${agent}-word`);
  });
});
