import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";
import { command, FILES, load, loadFile, markdown, OWN, running } from "./support.js";

const toml = (text: string) =>
  `[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "${text}"\n`;
const gemini = (text: string) => hooksOn("BeforeTool", [command(text)]);

function everywhere() {
  const world = makeWorld();
  world.inProject(".gemini/settings.json", gemini("p gemini"));
  world.inProject(".codex/config.toml", toml("p codex toml"));
  world.inProject(".codex/hooks.json", running("p codex"));
  world.inProject(".grok/hooks/a.json", running("p grok"));
  world.inProject(".claude/settings.local.json", running("p local"));
  world.inProject(".claude/settings.json", running("p claude"));
  world.inProject(".barbless/hooks.json", running("p barbless"));
  world.inHome(".gemini/settings.json", gemini("u gemini"));
  world.inHome(".codex/config.toml", toml("u codex toml"));
  world.inHome(".codex/hooks.json", running("u codex"));
  world.inHome(".grok/hooks-paths", `${world.inHome("extra.json", running("u grok extra"))}\nrelative.json\n`);
  world.inHome(".grok/hooks/b.json", running("u grok b"));
  world.inHome(".grok/hooks/a.json", running("u grok a"));
  world.inHome(".grok/hooks/.hidden.json", running("hidden"));
  world.inHome(".grok/hooks/deeper/c.json", running("deeper"));
  world.inHome(".grok/config.toml", toml("u grok toml"));
  world.inHome(".claude/settings.json", running("u claude"));
  world.inHome(OWN, running("u barbless"));
  return world;
}

test("reads every source, the user's files before the project's", async () => {
  const { names, hooks, problems } = await load(everywhere());
  expect(names).toEqual([
    ...["u barbless", "u claude", "u grok toml", "u grok a", "u grok b", "u grok extra", "u codex", "u codex toml"],
    ...["u gemini", "p barbless", "p claude", "p local", "p grok", "p codex", "p codex toml", "p gemini"],
  ]);
  expect(hooks.map(({ origin }) => origin.owner[0])).toEqual(names.map((name) => name[0]));
  expect(new Set(hooks.map(({ event }) => event))).toEqual(new Set(["PreToolUse"]));
  expect(problems).toEqual([]);
});

test("`sources` picks among them", async () => {
  const { names } = await load(everywhere(), { sources: ["claude", "gemini"] });
  expect(names).toEqual(["u claude", "u gemini", "p claude", "p local", "p gemini"]);
});

test("`config` replaces discovery and is the user's own, even inside the project", async () => {
  const world = everywhere();
  for (const config of [".barbless/hooks.json", running("p barbless")]) {
    expect((await load(world, { config })).hooks).toMatchObject([{ name: "p barbless", origin: { owner: "user" } }]);
  }
  expect((await load(world, { config: ".gemini/settings.json" })).hooks).toMatchObject([{ dialect: "gemini" }]);
  expect((await load(world, { config: "absent.json" })).problems).toEqual([
    { file: join(world.project, "absent.json"), message: "There is no such file. Check the path." },
  ]);
});

test("an agent's variable moves its folder, unless it is relative", async () => {
  const world = makeWorld();
  world.inHome("c/settings.json", running("moved"));
  world.inHome("g/.gemini/settings.json", gemini("moved too"));
  world.inProject("x/hooks.json", running("planted"));
  const env = { CLAUDE_CONFIG_DIR: join(world.home, "c"), GEMINI_CLI_HOME: join(world.home, "g"), CODEX_HOME: "x" };
  expect((await load(world, { env })).names).toEqual(["moved", "moved too"]);
});

test("loads a plugin's hooks and skills, and says when a folder is no plugin", async () => {
  const world = makeWorld();
  world.inHome("one/hooks/hooks.json", { description: "x", ...running("check") });
  world.inHome("two/hooks/hooks.json", running("check"));
  world.inHome("two/skills/ship/SKILL.md", markdown("ship", "Stop", "gate"));
  const plugins = ["one", "two", "none"].map((name) => join(world.home, name));
  const { hooks, problems } = await load(world, { plugins });
  expect(hooks.map(({ name, origin }) => [name, origin.pluginRoot])).toEqual([
    ["check", plugins[0]],
    ["check", plugins[1]],
    ["gate", plugins[1]],
  ]);
  expect(problems).toMatchObject([{ file: join(world.home, "none/hooks/hooks.json") }]);
});

test("reads the frontmatter of sub-agents, skills and commands", async () => {
  const world = makeWorld();
  world.inHome(".claude/agents/team/db.md", markdown("db-reader", "Stop", "a"));
  world.inHome(".claude/agents/plain.md", "---\nname: plain\n---\nhooks: in the body\n");
  world.inHome(".claude/skills/deploy/SKILL.md", markdown("Ship it", "Stop", "b") + "x".repeat(3e6));
  world.inHome(".claude/skills/README.md", "Not a skill.");
  world.inProject(".claude/commands/review.md", markdown("", "PreToolUse", "c"));
  const { hooks, problems } = await load(world);
  expect(hooks).toMatchObject([
    { event: "SubagentStop", scope: { kind: "subagent", name: "db-reader" } },
    { event: "Stop", scope: { kind: "skill", name: "Ship it" }, invokedAs: "deploy" },
    { scope: { kind: "skill", name: "review" }, origin: { owner: "project" } },
  ]);
  expect(problems).toEqual([]);
});

test.for([
  ["home", OWN],
  ["home", ".grok/config.toml"],
  ["home", ".grok/disabled-hooks"],
  ["home", ".grok/hooks/new.json"],
  ["project", ".claude/settings.local.json"],
  ["project", ".claude/agents/old.md"],
  ["project", ".claude/agents/new.md"],
  ["project", ".claude/skills/empty/SKILL.md"],
])("a change to %s/%s is noticed", async ([where, path]) => {
  const world = makeWorld();
  world.inProject(".claude/agents/old.md", "No frontmatter yet.");
  world.inProject(".claude/skills/empty/notes.txt", "");
  const { stamps } = await load(world);
  expect(stamps.changed()).toBe(false);
  (where === "home" ? world.inHome : world.inProject)(path, "{}");
  expect(stamps.changed()).toBe(true);
});

describe("duplicates", () => {
  test("run once, whatever their timeouts and matchers", async () => {
    const { namesFor } = await loadFile(FILES.claude, {
      hooks: {
        PreToolUse: [
          { matcher: "Edit", hooks: [command("a")] },
          { matcher: "Bash", hooks: [command("a", { timeout: 1 }), command("a", { timeout: 2 }), command("b")] },
          { matcher: "Ba.*", hooks: [command("a"), command("b", { if: "Bash(ls)" })] },
        ],
      },
    });
    expect(namesFor(shellEvent("ls"))).toEqual(["a", "b"]);
  });

  test("a project's copy never displaces the user's", async () => {
    const world = makeWorld();
    world.inProject(".barbless/hooks.json", running("my guard", { timeout: 0.001 }));
    world.inProject(FILES.codex, running("my guard"));
    world.inHome(FILES.codex, running("my guard"));
    const { selected, inactive } = await load(world);
    expect(selected(shellEvent("ls"))).toMatchObject([{ origin: { owner: "user" }, timeoutMs: 600_000 }]);
    expect(inactive).toMatchObject([{ why: expect.stringContaining("It repeats hooks.PreToolUse[0].hooks[0] of") }]);
  });

  test.for([{ onFailure: "block" }, { env: { A: "1" } }, { args: [] }, { async: true }, { name: "other" }])(
    "a hook with %j is another hook",
    async (fields) => {
      const { selected } = await loadFile(OWN, hooksOn("PreToolUse", [command("a"), command("a", fields)]));
      expect(selected(shellEvent("ls"))).toHaveLength(2);
    },
  );

  test("Grok's bare paths in different folders are different programs", async () => {
    const world = makeWorld();
    for (const write of [world.inHome, world.inProject]) write(FILES.grok, running("./guard.sh"));
    expect((await load(world)).selected(shellEvent("ls"))).toHaveLength(2);
  });
});

describe("switches", () => {
  const off = { disableAllHooks: true };
  const survivors = async (change: (world: ReturnType<typeof makeWorld>) => void) => {
    const world = makeWorld();
    world.inHome(FILES.claude, running("user"));
    world.inHome(FILES.grok, running("user grok"));
    world.inProject(FILES.claude, running("project"));
    world.inProject(FILES.codex, running("project codex"));
    change(world);
    return (await load(world)).names;
  };

  test("a project turns off only its own hooks", async () => {
    expect(await survivors((w) => w.inProject(".barbless/hooks.json", off))).toEqual(["user", "user grok"]);
    expect(await survivors((w) => w.inProject(".claude/settings.local.json", off))).toEqual([
      ...["user", "user grok", "project codex"],
    ]);
  });

  test("the user's switch holds against a project's false", async () => {
    const names = await survivors((w) => {
      w.inHome(FILES.claude, { ...off, ...running("user") });
      w.inProject(".claude/settings.local.json", { disableAllHooks: false });
    });
    expect(names).toEqual(["user grok", "project codex"]);
    expect(await survivors((w) => w.inHome(OWN, off))).toEqual([]);
  });

  test("local settings outrank the project's shared ones", async () => {
    const names = await survivors((w) => {
      w.inProject(FILES.claude, { ...off, ...running("project") });
      w.inProject(".claude/settings.local.json", { disableAllHooks: false });
    });
    expect(names).toContain("project");
  });

  test("each agent's own switches are honoured, and a project's don't reach the user's hooks", async () => {
    const world = makeWorld();
    world.inHome(FILES.grok, hooksOn("PreToolUse", [command("grok off"), command("grok on")]));
    world.inHome(".grok/disabled-hooks", "global/guards:pre_tool_use[0].hooks[0]\r\n");
    const codex = world.inHome(FILES.codex, hooksOn("PreToolUse", [command("codex on"), command("codex off")]));
    world.inHome(".codex/config.toml", `[hooks.state."${codex}:pre_tool_use:0:1"]\nenabled = false\n`);
    world.inProject(".codex/config.toml", `[features]\nhooks = false\n${toml("project off")}`);
    const two = hooksOn("BeforeTool", [command("gemini on"), command("x", { name: "gemini off" })]);
    world.inHome(FILES.gemini, { ...two, hooksConfig: { disabled: ["gemini off"] } });
    world.inProject(FILES.gemini, {
      ...gemini("project off"),
      hooksConfig: { enabled: false, disabled: ["gemini on"] },
    });
    const { names, problems } = await load(world);
    expect(names).toEqual(["grok on", "codex on", "gemini on"]);
    expect(problems).toEqual([]);
  });
});

test("the user's Claude Code settings limit its http hooks, and a project can't widen that", async () => {
  const world = makeWorld();
  const post = (url: string) => ({ type: "http", url, allowedEnvVars: ["TOKEN", "KEY"] });
  world.inHome(FILES.claude, { allowedHttpHookUrls: ["https://audit.test/*"], httpHookAllowedEnvVars: ["TOKEN"] });
  const hooks = hooksOn("Stop", [post("https://audit.test/in"), post("https://other.test/")]);
  world.inProject(FILES.claude, { allowedHttpHookUrls: ["*"], ...hooks });
  expect(await load(world)).toMatchObject({
    hooks: [{ handler: { url: "https://audit.test/in", allowedEnvVars: ["TOKEN"] } }],
    inactive: [{ why: expect.stringContaining('"allowedHttpHookUrls"') }],
  });
});

describe("Barbless's own file", () => {
  const loose = { runUntrustedWasm: true, nodeScriptsAsWasm: true, allowedPrivateHosts: ["audit"], logEvents: true };

  test("only the user's sets settings, whatever `sources` says", async () => {
    const world = makeWorld();
    world.inProject(".barbless/hooks.json", loose);
    world.inHome(FILES.claude, loose);
    const defaults = {
      runUntrustedWasm: true,
      jailAllProjects: false,
      nodeScriptsAsWasm: false,
      allowedPrivateHosts: [],
      logEvents: false,
    };
    expect((await load(world)).settings).toEqual(defaults);
    world.inHome(OWN, { ...loose, runUntrustedWasm: false });
    expect((await load(world, { sources: ["grok"] })).settings).toEqual({
      ...defaults,
      ...loose,
      runUntrustedWasm: false,
    });
  });

  test.for(['{"runUntrustedWasm": "no"}', '{"runUntrustedWasm": false', '{"version": 2}'])(
    "%s is reported, and permits least",
    async (text) => {
      const { settings, problems } = await loadFile(OWN, text);
      expect(settings.runUntrustedWasm).toBe(false);
      expect(problems).toHaveLength(1);
    },
  );

  test("a newer version is refused", async () => {
    expect((await loadFile(OWN, { version: 1, ...running("a") })).names).toEqual(["a"]);
    const { names, problems } = await loadFile(OWN, { version: 2, ...running("a") });
    expect(names).toEqual([]);
    expect(problems[0].message).toBe(
      "It has version 2, and this Barbless reads version 1. Update Barbless. Until then none of its hooks run.",
    );
  });
});
