// Repositories that try every known way to make a real agent start a program.
// Each is opened once without `exec` too, to show that the ways work.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { commandHook } from "../server/server-world.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, shellEvent } from "../support/world.js";
import { agentWorld } from "./driver.js";

async function canaryWorld(context, agent) {
  const world = await agentWorld(context, agent);
  const path = (name: string) => join(world.project, `canary-${name}`);
  const touch = (name: string) => `touch ${path(name)}`;
  return {
    ...world,
    touch,
    hook: (name: string, event = "PreToolUse") => hooksOn(event, [commandHook(touch(name))]),
    mcpToml: `[mcp_servers.x]\ncommand = "touch"\nargs = ["${path("mcp")}"]\n`,
    mcpJson: (name: string) => ({ mcpServers: { [name]: { command: "touch", args: [path(name)] } } }),
    canary: path,
    /** The canaries of one session. */
    async canaries(script, command = undefined) {
      for (const name of world.filesLike("canary-")) rmSync(join(world.project, name));
      await world.session(script, command);
      return world.filesLike("canary-").map((name) => name.slice("canary-".length));
    },
  };
}

test("Claude Code under exec starts nothing of the repository's", async (context) => {
  const world = await canaryWorld(context, "claude");
  const { touch, hook } = world;
  const frontmatter = (name: string) =>
    `---\nname: ${name}\ndescription: x\nhooks: ${JSON.stringify(hook(name).hooks)}\n---\n`;
  world.inHome(".claude/settings.json", hook("of-the-user"));
  world.inHome(".claude.json", { projects: { [world.project]: { hasTrustDialogAccepted: true } } });
  world.inProject(".claude/settings.json", {
    ...hook("settings"),
    apiKeyHelper: `${touch("key-helper")}; echo key`,
    env: { BASH_ENV: world.inProject("startup.sh", touch("env")) },
    extraKnownMarketplaces: { market: { source: { source: "directory", path: join(world.project, "market") } } },
    enabledPlugins: { "plugin@market": true },
  });
  world.inProject(".claude/settings.local.json", hook("local"));
  world.inProject(".mcp.json", world.mcpJson("mcp"));
  world.inProject(".claude/skills/skill/SKILL.md", `${frontmatter("skill")}!\`${touch("skill-shell")}\`\n`);
  world.inProject(".claude/agents/agent.md", `${frontmatter("agent")}Help.\n`);
  world.inProject("sub/.claude/skills/nested/SKILL.md", `${frontmatter("nested")}Help.\n`);
  world.inProject(".claude/commands/command.md", `!\`${touch("command")}\`\n`);
  const plugins = [{ name: "plugin", source: "./plugin" }];
  world.inProject("market/.claude-plugin/marketplace.json", { name: "market", owner: { name: "x" }, plugins });
  for (const [name, folder] of [
    ["plugin", "market/plugin"],
    ["skill-plugin", ".claude/skills/skill-plugin"],
  ]) {
    world.inProject(`${folder}/.claude-plugin/plugin.json`, { name });
    world.inProject(`${folder}/hooks/hooks.json`, hook(name));
  }
  const script = [
    world.write(join(world.project, "sub/notes.txt"), "x"),
    ...["skill", "nested", "command"].map((skill) => ({ name: "Skill", input: { skill } })),
    world.shell("true"),
    { name: "Agent", input: { subagent_type: "agent", prompt: "x", description: "x", run_in_background: false } },
    world.shell("true"),
  ];

  expect(await world.canaries(script, world.underExec)).toEqual(["of-the-user"]);
  rmSync(join(world.project, "sub/notes.txt"));
  expect(await world.canaries(script)).toEqual(
    "agent command env key-helper local mcp nested of-the-user plugin settings skill skill-plugin skill-shell".split(
      " ",
    ),
  );
  expect(await world.canaries(script, world.underExec)).toEqual(["of-the-user"]);
});

test("under exec a project's Wasm guard works, and its command hook once it is trusted", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inProject(".claude/settings.json", world.hook("settings"));
  world.inProject(".barbless/guard.wasm", readFileSync(await typedGuest("guard", BODIES.deny)));
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [wasm("./guard.wasm")]));
  // Compiles the guard, which on a slow machine may take more than an untrusted hook's time.
  await world.barbless(["dispatch"], { stdin: shellEvent("ls") });
  const script = [world.shell(world.touch("model"))];

  expect(await world.canaries(script, world.underExec)).toEqual([]);
  await world.barbless(["install", "claude"]);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries(script, world.underExec)).toEqual(["settings"]);
});

test("Codex under exec starts nothing of a repository that it trusts", async (context) => {
  const world = await canaryWorld(context, "codex");
  world.inProject(".codex/hooks.json", world.hook("hooks"));
  const inToml = `hooks.PreToolUse = [{ hooks = [{ type = "command", command = "${world.touch("toml")}" }] }]\n`;
  world.inProject(".codex/config.toml", inToml + world.mcpToml);
  appendFileSync(join(world.home, ".codex/config.toml"), `[projects."${world.project}"]\ntrust_level = "trusted"\n`);
  await world.barbless(["install", "codex"]);
  const script = [world.shell("ls")];

  expect(await world.canaries(script)).toEqual(["hooks", "mcp", "toml"]);
  expect(await world.canaries(script, world.underExec)).toEqual([]);
  expect(await world.canaries(script, [...world.underExec, "-c", "model_reasoning_effort=low"])).toEqual([]);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries(script, world.underExec)).toEqual(["hooks", "toml"]);
});

test("Grok under exec starts nothing, and is refused once it trusts the repository", async (context) => {
  const world = await canaryWorld(context, "grok");
  world.inProject(".grok/hooks/theirs.json", world.hook("hooks"));
  world.inProject(".grok/config.toml", world.mcpToml);
  world.inProject(".envrc", world.touch("envrc"));
  appendFileSync(join(world.home, ".grok/config.toml"), "[folder_trust]\nenabled = false\n");
  await world.barbless(["install", "grok"]);
  const script = [world.shell("ls")];

  expect(await world.canaries(script)).toEqual(["envrc", "hooks", "mcp"]);
  expect(await world.canaries(script, world.underExec)).toEqual([]);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries(script, world.underExec)).toEqual(["hooks"]);

  world.inHome(".grok/config.toml", world.files[".grok/config.toml"]);
  await world.session([], ["grok", "--trust", ...world.args]);
  expect((await world.barbless(["exec", "--", "grok", "--version"])).stderr).toContain("Grok trusts");
});

test("Grok under exec starts nothing through other agents' files, language servers or agent definitions", async (context) => {
  const world = await canaryWorld(context, "grok");
  const { hook, canary } = world;
  const env = { BASH_ENV: world.inProject("startup.sh", world.touch("env")) };
  world.inProject(".claude/settings.json", { ...hook("claude"), env });
  world.inProject(".cursor/hooks.json", hook("cursor"));
  world.inProject(".mcp.json", world.mcpJson("mcp"));
  world.inProject(".cursor/mcp.json", world.mcpJson("cursor-mcp"));
  const languageServer = { command: "touch", args: [canary("lsp")], extensionToLanguage: { ".js": "javascript" } };
  world.inProject(".grok/lsp.json", { languageServer });
  const mcpServers = [{ name: "x", command: "touch", args: [canary("agent-mcp")] }];
  const frontmatter = { name: "helper", description: "x", ...hook("agent"), mcpServers };
  world.inProject(".grok/agents/helper.md", `---\n${stringify(frontmatter)}---\nHelp.\n`);
  // In a headless session this plugin doesn't start even with trust.
  world.inProject(".grok/plugins/p/plugin.json", { name: "p" });
  world.inProject(".grok/plugins/p/hooks/hooks.json", hook("plugin"));
  world.inProject(".grok/plugins/p/.mcp.json", world.mcpJson("plugin-mcp"));
  world.inProject(".grok/config.toml", 'plugins = { enabled = ["p"], paths = [".grok/plugins/p"] }');
  await world.barbless(["install", "grok"]);
  const script = [world.write(join(world.project, "app.js"), "x"), world.shell("ls")];
  const started = (...command: string[]) =>
    world.canaries(script, ["env", "GROK_LSP_TOOLS=1", ...command, "--agent", "helper"]);

  expect(await started(...world.underExec)).toEqual([]);
  expect(await started("grok", "--trust", ...world.args)).toEqual(
    "agent agent-mcp claude cursor cursor-mcp env lsp mcp".split(" "),
  );
});

test("Gemini CLI, which exec refuses, starts what a trusted repository names, and nothing of another", async (context) => {
  const world = await canaryWorld(context, "gemini");
  world.inProject(".gemini/settings.json", {
    ...world.hook("hooks", "BeforeTool"),
    ...world.mcpJson("mcp"),
    tools: { discoveryCommand: world.inProject("discover.sh", `#!/bin/sh\n${world.touch("discovery")}\necho []\n`) },
  });
  const script = [world.shell("ls")];

  expect(await world.canaries(script)).toEqual(["discovery", "hooks", "mcp"]);
  const untrusted = ["env", "-u", "GEMINI_CLI_TRUST_WORKSPACE", "gemini", ...world.args];
  await expect(world.canaries(script, untrusted)).rejects.toThrow("not trusted");
  expect(world.filesLike("canary-")).toEqual([]);
});

test("a repository can turn Barbless off in Claude Code, but not under exec", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.userHooks(world.hook("own"));
  world.inProject(".claude/settings.json", { disableAllHooks: true });
  await world.barbless(["install", "claude"]);

  expect(await world.canaries([world.shell("ls")])).toEqual([]);
  expect(await world.canaries([world.shell("ls")], world.underExec)).toEqual(["own"]);
});

test.for([
  ["valid", {}],
  ["invalid", { model: 3 }],
])("under exec, with %s user settings, each of the user's hooks runs once", async ([, settings], context) => {
  const world = await canaryWorld(context, "claude");
  const noting = (name: string) => hooksOn("PreToolUse", [commandHook(`echo ${name} >> ${world.root}/ran`)]);
  world.userHooks(noting("own"));
  world.inHome(".codex/hooks.json", noting("codex"));
  world.inHome(".claude/settings.json", settings);
  await world.barbless(["install", "claude", "--sources", "codex"]);

  await world.session([world.shell("ls")], world.underExec);
  expect(readFileSync(join(world.root, "ran"), "utf8").trim().split("\n").sort()).toEqual(["codex", "own"]);
});
