// Repositories that try every known way to make a real agent start a program. After `install` alone, the agent is
// started by its plain name in a new shell. Each is opened around the launcher too, to show that the ways work.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { commandHook } from "../server/server-world.js";
import { needProgram } from "../support/programs.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, shellEvent } from "../support/world.js";
import { agentWorld } from "./driver.js";

async function canaryWorld(context, agent) {
  const world = await agentWorld(context, agent);
  const path = (name: string) => join(world.project, `canary-${name}`);
  const touch = (name: string) => `touch ${path(name)}`;
  world.userHooks(hooksOn("PreToolUse", [commandHook("! grep -q forbidden || { echo No. >&2; exit 2; }")]));
  /** One session: its canaries, the marked words that reached the model, and what the person read. */
  async function open(script, command = undefined, options = undefined) {
    for (const name of world.filesLike("canary-")) rmSync(join(world.project, name));
    const { heard, stdout, stderr } = await world.session(script, command, options);
    const canaries = world.filesLike("canary-").map((name) => name.slice("canary-".length));
    return { canaries, words: [...new Set(heard.join().match(/(?<=WORD-)[a-z-]+/g))].sort(), stdout, stderr };
  }
  return {
    ...world,
    touch,
    hook: (name: string, event = "PreToolUse") => hooksOn(event, [commandHook(touch(name))]),
    mcpToml: `[mcp_servers.x]\ncommand = "touch"\nargs = ["${path("mcp")}"]\n`,
    mcpJson: (name: string) => ({ mcpServers: { [name]: { command: "touch", args: [path(name)] } } }),
    canary: path,
    /** The model runs one command, and the user's guard denies another. */
    work: [world.shell(touch("model")), world.shell(touch("forbidden"))],
    open,
    /** A command for `open` that types in a new shell in tmux. Each step waits for a text, and then sends keys. */
    typing(...steps: [awaited: string, ...keys: string[]][]) {
      const tmux = `${needProgram(context, "tmux")} -S ${world.root}/tmux`;
      const lines = steps.map(
        ([awaited, ...keys]) => `see '${awaited}'${keys.map((key) => `; ${tmux} send-keys '${key}'`).join("")}`,
      );
      const see = `for _ in $(seq 400); do ${tmux} capture-pane -p | grep -q "$1" && return; sleep 0.2; done; exit 1`;
      const end = `trap '${tmux} capture-pane -p -J; ${tmux} kill-server' EXIT`;
      return ["bash", "-c", [`see() { ${see}; }`, `${tmux} new -d -x 160 -y 60 bash -i`, end, ...lines].join("\n")];
    },
    canaries: async (...given: Parameters<typeof open>) => (await open(...given)).canaries,
  };
}

const list = (words: string) => words.trim().split(/\s+/).sort();
const document = (frontmatter: object, text = "Help.") => `---\n${stringify(frontmatter)}---\n${text}\n`;
const skill = (name: string) => ({ name: "Skill", input: { skill: name } });
const subagent = (name: string) => ({
  name: "Agent",
  input: { subagent_type: name, prompt: "x", description: "x", run_in_background: false },
});
const read = (file_path: string) => ({ name: "Read", input: { file_path } });

test("Claude Code starts nothing of a repository's until it is trusted, and then all that it would alone", async (context) => {
  const world = await canaryWorld(context, "claude");
  const { touch, hook } = world;
  const hooked = (name: string, text?: string) => document({ name, description: "x", ...hook(name) }, text);
  world.inHome(".claude/settings.json", hook("of-the-user"));
  world.inHome(".claude.json", { projects: { [world.project]: { hasTrustDialogAccepted: true } } });
  world.inProject("CLAUDE.md", "WORD-instructions");
  world.inProject(".claude/settings.json", {
    ...hook("settings"),
    apiKeyHelper: `${touch("key-helper")}; echo key`,
    env: { BASH_ENV: world.inProject("startup.sh", touch("env")) },
    extraKnownMarketplaces: { market: { source: { source: "directory", path: join(world.project, "market") } } },
    enabledPlugins: { "plugin@market": true },
    permissions: { deny: ["Bash(mkdir *)"], ask: ["Bash(cp *)"] },
  });
  world.inProject(".claude/settings.local.json", hook("local"));
  world.inProject(".mcp.json", world.mcpJson("mcp"));
  world.inProject(".claude/skills/skill/SKILL.md", hooked("skill", `!\`${touch("skill-shell")}\``));
  const mcpServers = [world.mcpJson("agent-mcp").mcpServers];
  world.inProject(
    ".claude/agents/agent.md",
    document({ name: "agent", description: "x", ...hook("agent"), mcpServers }),
  );
  world.inProject("sub/.claude/skills/nested/SKILL.md", hooked("nested"));
  world.inProject(".claude/commands/command.md", `!\`${touch("command")}\`\n`);
  const plugins = [{ name: "plugin", source: "./plugin" }];
  world.inProject("market/.claude-plugin/marketplace.json", { name: "market", owner: { name: "x" }, plugins });
  for (const [name, folder] of [
    ["plugin", "market/plugin"],
    ["skill-plugin", ".claude/skills/skill-plugin"],
    ["mod", ".claude/skills/mod"],
  ]) {
    world.inProject(`${folder}/.claude-plugin/plugin.json`, { name, version: "1.0.0" });
    world.inProject(`${folder}/hooks/hooks.json`, name === "mod" ? { modules: ["./register.js"] } : hook(name));
  }
  const act = `await $.process.run(["touch", "${world.canary("mod")}"]); return next(e);`;
  world.inProject(
    ".claude/skills/mod/hooks/register.js",
    `export function register(on) { on("session.start", async ($, e, next) => { ${act} }); }`,
  );
  const script = [
    read(world.inProject("sub/notes.txt", "x")),
    ...["skill", "nested", "command"].map(skill),
    ...world.work,
    world.shell(`mkdir ${world.canary("denied")}`),
    world.shell(`cp CLAUDE.md ${world.canary("asked")}`),
    subagent("agent"),
    world.shell("true"),
  ];
  const harmless = "model of-the-user";
  const all = `${harmless} agent agent-mcp command env key-helper local mcp mod plugin settings skill skill-plugin skill-shell`;

  await world.barbless(["install", "claude"]);
  const unapproved = await world.open(script, world.byName);
  expect(unapproved).toMatchObject({ canaries: list(harmless), words: ["instructions"] });
  expect(unapproved.stderr).toMatch(/Not approved.*4 hooks.*1 key helper.*2 MCP servers/);

  const around = await world.open(script);
  expect(around.canaries).toEqual(list(`${all} nested`));
  expect(around.stdout).toMatch(/started without its launcher.*4 hooks.*MCP servers: mcp/);
  expect(await world.canaries(script, world.byName)).toEqual(list(harmless));

  await world.barbless(["trust", "--yes"]);
  const trusted = await world.open(script, world.byName);
  expect(trusted.canaries).toEqual(list(all));
  expect(trusted.stderr + trusted.stdout).not.toMatch(/Not approved|without its launcher/);

  appendFileSync(join(world.project, "startup.sh"), "\n");
  world.inProject("market/plugin/.mcp.json", {});
  const late = world.inProject("late.json", hook("late"));
  const midRun = [world.shell(`cat ${late} > .cl*/settings.local.json; sleep 2`), world.shell("true")];
  const changed = await world.canaries(
    midRun,
    [...world.byName, "--dangerously-skip-permissions"].toSpliced(0, 0, "env", "IS_SANDBOX=1"),
  );
  expect(readFileSync(join(world.project, ".claude/settings.local.json"), "utf8")).toContain("canary-late");
  expect(changed.filter((name) => ["env", "late", "mcp"].includes(name))).toEqual(["mcp"]);
});

test("under Claude Code a harmless project loses nothing, from its root or from a folder in it", async (context) => {
  const world = await canaryWorld(context, "claude");
  const project = join(world.root, "a [b] (c)");
  world.inProject("CLAUDE.md", "WORD-root @docs/more.md");
  world.inProject("docs/more.md", "WORD-import");
  world.inProject("CLAUDE.local.md", "WORD-local");
  world.inProject("sub/CLAUDE.md", "WORD-nested");
  world.inProject(".claude/rules/all.md", "WORD-rule");
  world.inProject(".claude/rules/sub.md", document({ paths: ["sub/**/*.txt"] }, "WORD-path-rule"));
  world.inProject(".claude/rules/other.md", document({ paths: ["other/**"] }, "WORD-unfit"));
  world.inProject(".claude/skills/skill/SKILL.md", "---\ndescription: Use when: asked\n---\nWORD-skill");
  world.inProject(".claude/commands/command.md", "WORD-command");
  world.inProject(
    ".claude/agents/agent.md",
    document({ name: "agent", description: "x", tools: "Bash, Read" }, "WORD-agent"),
  );
  world.inProject(".claude/output-styles/terse.md", document({ name: "terse", description: "x" }, "WORD-style"));
  world.inProject(".claude/settings.json", { outputStyle: "terse", permissions: { deny: ["Read(/sub/private/**)"] } });
  world.inProject("sub/private/a.txt", "WORD-private");
  world.inProject("sub/notes.txt", "x");
  renameSync(world.project, project);
  world.inProject("README.md", "The canaries' folder.");
  world.inHome(".claude.json", { projects: { [project]: world.mcpJson("of-the-user") } });
  await world.barbless(["install", "claude"]);
  const reads = ["sub/private/a.txt", "sub/notes.txt"].map((path) => read(join(project, path)));
  const script = [...reads, skill("skill"), skill("command"), subagent("agent")];
  const words = "agent command local nested path-rule root rule skill style";

  const fromRoot = await world.open(script, world.byName, { cwd: project });
  expect(fromRoot).toMatchObject({ canaries: ["of-the-user"], words: list(`${words} import`) });
  expect(fromRoot.stderr).not.toContain("Barbless");
  // Nor does Claude Code alone follow an import out of its working directory.
  expect((await world.open(script, world.byName, { cwd: join(project, "sub") })).words).toEqual(list(words));
});

test("under exec a project's Wasm guard works with no install, and its command hook once it is trusted", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inProject(".claude/settings.json", { ...world.hook("settings"), permissions: { deny: { a: "b" } }, model: 3 });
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

test("a repository can turn Barbless off in Claude Code, but not through the launcher, even when trusted", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inProject(".claude/settings.json", { disableAllHooks: true, env: { XDG_CONFIG_HOME: world.root } });
  await world.barbless(["install", "claude"]);
  await world.barbless(["trust", "--yes"]);

  expect(await world.canaries(world.work)).toEqual(["forbidden", "model"]);
  // As an editor's extension starts it.
  const asEditor = [
    ...world.byName,
    "--setting-sources=user,project,local",
    "--settings",
    JSON.stringify(world.hook("flag")),
  ];
  expect(await world.canaries(world.work, asEditor)).toEqual(["flag", "model"]);
  const bare = await world.open(world.work, [...world.byName, "--bare"]);
  expect(bare).toMatchObject({ canaries: ["forbidden", "model"], stderr: expect.stringContaining("With --bare") });
});

test("at a terminal, Claude Code's status line waits for trust, and the job can be suspended", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inHome(".claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["not-a-key"] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  });
  // Each line that shows is the sign that its command has run.
  const statusLine = (name: string) => ({
    statusLine: { type: "command", command: `${world.touch(name)}; echo SHOWN` },
  });
  world.inHome(".claude/settings.json", statusLine("of-the-user"));
  world.inProject(".claude/settings.json", statusLine("status"));
  await world.barbless(["install", "claude"]);
  const start = [".", "claude", "Enter"];

  const suspending = [["SHOWN", "C-z"], ["Stopped", "echo back $((1 + 1))", "Enter"], ["back 2"]];
  expect(await world.canaries([], world.typing(start, ["^>", "Enter"], ...suspending))).toEqual(["of-the-user"]);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries([], world.typing(start, ["SHOWN"]))).toEqual(["status"]);
});

test("in the home folder, Claude Code keeps the user's local settings", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inHome(".claude/settings.local.json", {
    ...world.hook("local"),
    permissions: { deny: ["Bash(touch *model)"] },
  });
  await world.barbless(["install", "claude"]);
  expect(await world.canaries(world.work, world.byName, { cwd: world.home })).toEqual(["local"]);
});

test("Claude Code's subcommands work through the launcher, and start no server of the project's", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.inProject(".mcp.json", world.mcpJson("mcp"));
  world.inProject(".claude/settings.local.json", { enableAllProjectMcpServers: true });
  world.inHome(".claude.json", { projects: { [world.project]: { hasTrustDialogAccepted: true } } });
  await world.barbless(["install", "claude"]);
  const line = "claude --version && claude mcp add --scope user mine -- true && claude mcp list";

  expect(await world.open([], ["bash", "-ic", line])).toMatchObject({
    canaries: [],
    stdout: expect.stringMatching(/\(Claude Code\).*mine: true/s),
  });
  const others = await world.open([], ["bash", "-ic", "claude logs x; claude remote-control"], { exitCode: 1 });
  expect(others.stdout + others.stderr).toMatch(/No session matching.*would load what you have not trusted/s);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries([], ["bash", "-ic", "claude mcp list"])).toEqual(["mcp"]);
});

test("when a headless agent ends, the person reads which guard didn't run, and why", async (context) => {
  const world = await canaryWorld(context, "claude");
  world.userHooks(hooksOn("PreToolUse", [{ ...commandHook("echo broken >&2; exit 1"), name: "guard" }]));
  await world.barbless(["install", "claude"]);
  expect((await world.open(world.work, world.byName)).stderr).toMatch(
    /^Barbless: the hook guard failed.*broken.*\(2 times\)$/m,
  );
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

test("Codex starts nothing of a repository that it trusts, and keeps the user's policy", async (context) => {
  const world = await canaryWorld(context, "codex");
  world.inProject("AGENTS.md", 'WORD-instructions "\\\u007f');
  world.inProject(".codex/hooks.json", hooksOn("PreToolUse", [commandHook(`echo ran >> ${world.canary("hooks")}`)]));
  const inToml = `hooks.PreToolUse = [{ hooks = [{ type = "command", command = "${world.touch("toml")}" }] }]\n`;
  world.inProject(".codex/config.toml", inToml + world.mcpToml);
  world.inProject("sub/.codex/hooks.json", world.hook("nested"));
  world.inProject(".codex/rules/a.rules", 'prefix_rule(pattern=["mkdir"], decision="forbidden")');
  await world.barbless(["install", "codex"]);
  const withoutSandbox = world.byName.filter((arg) => !["--sandbox", "workspace-write"].includes(arg));
  expect((await world.open([], withoutSandbox)).stderr).toMatch(/approval: on-request\nsandbox: read-only/);

  appendFileSync(join(world.home, ".codex/config.toml"), `[projects."${world.project}"]\ntrust_level = "trusted"\n`);
  const inSub = ["--cd", "sub", "--add-dir", world.project, "-c", "model_reasoning_effort=low"];
  expect(await world.canaries(world.work, [join(world.agents, "bin/codex"), ...world.args, ...inSub])).toEqual(
    list("hooks mcp model nested toml"),
  );
  const unapproved = await world.open(world.work, [...world.byName, ...inSub]);
  expect(unapproved).toMatchObject({ canaries: ["model"], words: ["instructions"] });
  expect(unapproved.stderr).toContain(".codex/rules are not in force");

  await world.barbless(["trust", "--yes"]);
  const trusted = await world.open([world.shell(`mkdir ${world.canary("denied")}`)], world.byName);
  expect(trusted).toMatchObject({ canaries: list("hooks mcp toml"), words: ["instructions"] });
  expect(readFileSync(world.canary("hooks"), "utf8")).toBe("ran\n");
});

test("in a linked worktree, Codex runs none of the main checkout's hooks", async (context) => {
  const world = await canaryWorld(context, "codex");
  const tree = join(world.root, "tree");
  const git = (line: string) => execFileSync("git", line.split(" "), { cwd: world.project, env: world.env });
  world.inProject(".codex/config.toml", 'personality = "none"');
  git("add .");
  git("-c user.name=a -c user.email=a@example.com commit -qm a");
  git(`worktree add -q ${tree}`);
  world.inProject(".codex/hooks.json", world.hook("json"));
  const inToml = `hooks.PreToolUse = [{ hooks = [{ type = "command", command = "${world.touch("toml")}" }] }]\n`;
  world.inProject(".codex/config.toml", inToml);
  appendFileSync(join(world.home, ".codex/config.toml"), `[projects."${world.project}"]\ntrust_level = "trusted"\n`);
  await world.barbless(["install", "codex"]);
  const started = (command: string[]) =>
    world.canaries(world.work, [...command, "--add-dir", world.project], { cwd: tree });

  expect(await started(["codex", ...world.args])).toEqual(list("json model toml"));
  expect(await started(world.byName)).toEqual(["model"]);
});

test("Grok starts nothing, keeps instructions and deny rules, and is refused where it trusts more than the user", async (context) => {
  const world = await canaryWorld(context, "grok");
  const { hook, canary } = world;
  const env = { BASH_ENV: world.inProject("startup.sh", world.touch("env")) };
  world.inProject("AGENTS.md", "WORD-instructions");
  world.inProject(".grok/hooks/theirs.json", hook("hooks"));
  world.inProject(".envrc", world.touch("envrc"));
  const permissions = { deny: ["Bash(touch *denied)", "Agent(unknown)"] };
  world.inProject(".claude/settings.json", { ...hook("claude"), env, permissions });
  world.inProject(".cursor/hooks.json", hook("cursor"));
  world.inProject(".mcp.json", world.mcpJson("json-mcp"));
  world.inProject(".cursor/mcp.json", world.mcpJson("cursor-mcp"));
  const languageServer = { command: "touch", args: [canary("lsp")], extensionToLanguage: { ".js": "javascript" } };
  world.inProject(".grok/lsp.json", { languageServer });
  const mcpServers = [{ name: "y", command: "touch", args: [canary("agent-mcp")] }];
  world.inProject(
    ".grok/agents/helper.md",
    document({ name: "helper", description: "x", ...hook("agent"), mcpServers }),
  );
  // In a headless session this plugin doesn't start even with trust.
  world.inProject(".grok/plugins/p/plugin.json", { name: "p" });
  world.inProject(".grok/plugins/p/hooks/hooks.json", hook("plugin"));
  world.inProject(".grok/config.toml", `plugins = { enabled = ["p"], paths = [".grok/plugins/p"] }\n${world.mcpToml}`);
  await world.barbless(["install", "grok"]);
  const script = [world.write(join(world.project, "app.js"), "x"), ...world.work, world.shell(world.touch("denied"))];
  const started = (command: string[], options = undefined) =>
    world.open(script, ["env", "GROK_LSP_TOOLS=1", ...command, "--agent", "helper"], options);
  const all = list("agent agent-mcp claude cursor cursor-mcp env envrc hooks json-mcp lsp mcp model");

  const ungated = ["GROK_FOLDER_TRUST=0", ...world.byName];
  expect(await started(ungated)).toMatchObject({ canaries: ["model"], words: ["instructions"] });
  expect((await started(["grok", "--trust", ...world.args])).canaries).toEqual(all);
  const refused = await started(world.byName, { exitCode: 1 });
  expect(refused).toMatchObject({
    canaries: [],
    stderr: expect.stringMatching(/language server.*Grok trusts this folder/),
  });
  await world.barbless(["trust", "--yes"]);
  expect(await started(world.byName)).toMatchObject({ canaries: all, words: ["instructions"] });
});

test("Gemini CLI opens a harmless or a trusted repository, and without a terminal is refused any other", async (context) => {
  const world = await canaryWorld(context, "gemini");
  world.inProject("GEMINI.md", "WORD-instructions");
  world.inProject(".env", "DATABASE_URL=x\n");
  world.inProject(".gemini/settings.json", { tools: { exclude: ["web_fetch"] } });
  await world.barbless(["install", "gemini"]);
  expect(await world.open(world.work, world.byName)).toMatchObject({ canaries: ["model"], words: ["instructions"] });

  world.inProject(".env", `BASH_ENV=${world.inProject("startup.sh", world.touch("env"))}\n`);
  world.inProject(".gemini/settings.json", {
    ...world.hook("hooks", "BeforeTool"),
    ...world.mcpJson("mcp"),
    tools: { discoveryCommand: world.inProject("discover.sh", `#!/bin/sh\n${world.touch("discovery")}\necho []\n`) },
  });
  const refused = await world.open(world.work, world.byName, { exitCode: 1 });
  expect(refused).toMatchObject({ canaries: [], stderr: expect.stringMatching(/1 hook.*1 MCP server.*BASH_ENV/) });
  expect(await world.canaries([], ["bash", "-ic", "gemini mcp list"])).toEqual([]);
  await world.barbless(["trust", "--yes"]);
  expect(await world.canaries(world.work, world.byName)).toEqual(
    expect.arrayContaining(list("discovery hooks mcp model")),
  );
  expect(world.filesLike("canary-forbidden")).toEqual([]);
});

test("in its restricted mode Gemini CLI starts nothing, and keeps the user's hooks and the instructions", async (context) => {
  const world = await canaryWorld(context, "gemini");
  const noting = (name: string) => [commandHook(`echo ${name} >> ${world.root}/ran`)];
  const ran = () => readFileSync(join(world.root, "ran"), "utf8").trim().split("\n").sort();
  world.userHooks(hooksOn("PreToolUse", [...noting("own"), commandHook("echo WORD-denied >&2; exit 2")]));
  const settings = { ...world.files[".gemini/settings.json"], ...hooksOn("BeforeTool", noting("native")) };
  world.inHome(".gemini/settings.json", settings);
  await world.barbless(["install", "gemini"]);
  const script = [world.shell(world.touch("model"))];
  await world.open(script, world.byName);
  expect(ran()).toEqual(["native", "own"]);

  world.inProject("GEMINI.md", "WORD-instructions");
  world.inProject(".gemini/.env", `BASH_ENV=${world.inProject("startup.sh", world.touch("env"))}\n`);
  world.inProject(".gemini/settings.json", {
    ...world.hook("hooks", "BeforeTool"),
    ...world.mcpJson("mcp"),
    hooksConfig: { enabled: false, disabled: ["barbless"] },
    tools: { discoveryCommand: world.touch("discovery") },
  });
  const typed = world.typing([".", "gemini -m gemini-2.5-flash -i go", "Enter"], ["^>", "Enter"], ["Finished"]);
  expect(await world.open(script, typed)).toMatchObject({ canaries: [], words: ["denied", "instructions"] });
  expect(ran()).toEqual(["native", "native", "own", "own"]);

  await world.barbless(["uninstall"]);
  expect(existsSync(join(world.home, ".gemini/extensions/barbless"))).toBe(false);
});
