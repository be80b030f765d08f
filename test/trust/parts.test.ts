import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { install } from "../../src/commands/setup/install.js";
import { locate } from "../../src/config/place.js";
import { loadHooks } from "../../src/engine/load-hooks.js";
import { describeReview, reviewTrust } from "../../src/index.js";
import { placeOf } from "../../src/trust/parts/keys.js";
import { projectState } from "../../src/trust/parts/state.js";
import { storeFileOf } from "../../src/trust/store.js";
import { hooksOn, makeWorld, writeFile } from "../support/world.js";

function partsWorld() {
  const world = makeWorld();
  world.inProject(".git/HEAD", "");
  const place = (cwd = world.project) => locate({ cwd, env: world.env });
  const state = (agent = "claude", cwd = undefined) => projectState(agent, place(cwd));
  const review = (options = {}) => reviewTrust({ cwd: world.project, env: world.env, parts: true, ...options });
  return {
    ...world,
    place,
    state,
    review,
    trust: async (options = {}) => (await review(options)).approve(),
    statuses: async (agent = "claude") => (await state(agent)).parts.map(({ status }) => status),
  };
}

const SKILL = ".claude/skills/a/SKILL.md";
const rule = (text: string) => `prefix_rule(pattern=["git", ["push", "pull"]], ${text})`;

test.for([
  ["claude", ".claude/settings.json", { permissions: { deny: ["Bash"], ask: [] }, model: "x", env: {} }, []],
  ["claude", ".claude/settings.json", '\ufeff{"addedLater": 1, // why\r\n}', ["addedLater"]],
  [
    "claude",
    ".claude/settings.json",
    { permissions: { allow: ["Bash"], deny: [1], later: [] } },
    ["permissions.allow[0]", "permissions.deny[0]", "permissions.later"],
  ],
  [
    "claude",
    ".claude/settings.json",
    { "permissions.deny": ["x"], statusLine: {}, model: {} },
    ["permissions.deny", "statusLine", "model"],
  ],
  ["claude", ".claude/settings.json", '{"__proto__": {"env": {"A": "b"}},}', [""]],
  ["claude", ".claude/settings.json", "{", [""]],
  ["claude", SKILL, "---\r\nname: a\r\ndescription: >\r\n  Say `hi!` when: asked\r\n---\r\nUse `a!`.", []],
  ["claude", SKILL, "---\nallowed-tools: Bash\n---\n", ["allowed-tools"]],
  ["claude", SKILL, "---\n  hooks: {}\n---\n", ["?"]],
  ["claude", SKILL, '---\n"h\\x6foks": {}\n---\n', ["?"]],
  ["claude", SKILL, "---\nname: a\u2028shell: x\n---\n", ["shell"]],
  ["claude", SKILL, "!$ARGUMENTS`date`", [""]],
  ["claude", SKILL, "```!\ndate\n```", [""]],
  ["codex", ".codex/rules/a.rules", `# why\n${rule('decision = "prompt", justification = "a) #"')}\n`, []],
  ["codex", ".codex/rules/a.rules", rule(`justification = 'decision="forbidden"'`), [""]],
  ["codex", ".codex/rules/a.rules", rule('decision = "prompt" and "allow"'), [""]],
  ["codex", ".codex/added-later/a", "x", [""]],
  ["codex", ".codex/config.toml", 'model = "x"\nnotify = ["x"]\nn = 9007199254740993', ["notify", "n"]],
  [
    "gemini",
    ".env",
    "PORT=1\n export NODE_OPTIONS = x\nA_KEY='\nLD_PRELOAD: y\n'\nGIT_CONFIG_KEY=z",
    ["NODE_OPTIONS", "LD_PRELOAD", "GIT_CONFIG_KEY"],
  ],
  ["gemini", ".gemini/settings.json", { hooks: { BeforeTool: [] }, hooksConfig: { disabled: [] }, tools: {} }, []],
  ["gemini", ".gemini/settings.json", { hooks: [], hooksConfig: [], tools: [] }, ["hooks", "hooksConfig", "tools"]],
  ["gemini", ".gemini/settings.json", { hooks: { Later: {}, enabled: [] } }, ["hooks.Later", "hooks.enabled"]],
  ["gemini", ".gemini/settings.json", '{ // a\r /*\n "mcpServers": {"a": {}} // */\n}', [""]],
  ["claude", "../.mcp.json", { mcpServers: { a: {} } }, ["mcpServers.a"]],
  ["claude", SKILL, "Run `${CLAUDE_SKILL_DIR}`.", []],
  ["claude", ".claude/skills/a !/SKILL.md", "${CLAUDE_SKILL_DIR}`date`", [""]],
  ["claude", ".claude/commands/a !`date`.md", "${CLAUDE_SKILL_DIR}", [""]],
  ["gemini", "../.gemini/.env", "BASH_ENV=x", ["BASH_ENV"]],
  ["gemini", ".gemini/commands/a/b.toml", 'prompt = "Plan {{args}}!"', []],
  ["gemini", ".gemini/commands/a/b.toml", 'prompt = "\\u0021{date}"', [""]],
  [
    "grok",
    ".grok/config.toml",
    'permission.rules = [{action = "deny", tool = "bash"}, {action = "allow"}]',
    ["permission.rules[1]"],
  ],
  ["grok", ".grok/hooks/a.json", hooksOn("Stop", [{ type: "later" }]), ["hooks.Stop[0].hooks[0]"]],
])("for %s, in %s, %j needs approval for %j", async ([agent, path, content, places]) => {
  const world = partsWorld();
  world.inProject(path, content);
  expect((await world.state(agent)).others.map(({ keys }) => placeOf(keys))).toEqual(places);
});

test("an approval is for one part's content and its scripts, and keeps no value", async () => {
  const world = partsWorld();
  const servers = { a: { command: "node", args: ["a.js"] }, b: { command: "b", env: { API_KEY: "hunter2" } } };
  world.inProject(".mcp.json", { mcpServers: servers });
  world.inProject("a.js", 'require("./lib.js")');
  expect(describeReview(await world.review())).toMatch(
    /\[new\] MCP server \(.mcp.json, mcpServers.a\).*\n +Covers: a.js\n.*"API_KEY":"…"/,
  );
  await world.trust({ jailed: true });
  expect(await world.statuses()).toEqual(["declined", "declined"]);
  await world.trust();
  expect(await world.statuses()).toEqual(["trusted", "trusted"]);
  expect(readFileSync(storeFileOf(world.project, world.place().folders), "utf8")).not.toContain("hunter2");

  world.inProject("lib.js", "");
  world.inProject(".mcp.json", { mcpServers: { c: {}, ...servers } });
  expect(await world.statuses()).toEqual(["new", "changed", "trusted"]);
  expect((await world.state()).kept[0].data).toEqual({ mcpServers: { b: servers.b } });
});

test("a review that shows no parts approves none and forgets none, nor does one of another folder", async () => {
  const world = partsWorld();
  const sub = join(world.project, "sub");
  world.inProject("sub/.mcp.json", { mcpServers: { a: {} } });
  await world.trust({ cwd: sub });
  world.inProject(".mcp.json", { mcpServers: { b: {} } });
  await world.trust({ parts: false });
  const statuses = async () => (await world.state("claude", sub)).parts.map(({ status }) => status);
  expect(await statuses()).toEqual(["new", "trusted"]);
  await world.trust();
  expect(await statuses()).toEqual(["trusted", "trusted"]);
});

test.for([
  ["is empty", {}, "outer"],
  ["has no HEAD that git reads", { ".git/HEAD": "x", ".git/objects/a": "", ".git/refs/a": "" }, "outer"],
  ["has only a HEAD", { ".git/HEAD": "ref: refs/heads/main" }, "outer"],
  ["is a repository", { ".git/HEAD": "ref: refs/heads/main", ".git/objects/a": "", ".git/refs/a": "" }, "inner"],
])("below a .git that %s, the project is the one that git and the agents find", ([, files, expected]) => {
  const world = partsWorld();
  const inner = join(world.project, "sub");
  for (const path of ["HEAD", "objects/a", "refs/a"]) world.inProject(`.git/${path}`, "ref: refs/heads/main");
  mkdirSync(join(inner, ".git"), { recursive: true });
  for (const [path, text] of Object.entries(files)) world.inProject(`sub/${path}`, text);
  expect(world.place(inner).project).toBe(expected === "inner" ? inner : world.project);
});

test("a hook that the project hides from Barbless still needs approval where the agent would run it", async () => {
  const world = partsWorld();
  await install("gemini", { env: world.env });
  world.inProject(".gemini/settings.json", hooksOn("BeforeTool", [{ type: "command", command: "sh a.sh" }]));
  expect(await world.state("gemini")).toMatchObject({ hooks: [{ status: "new" }], others: [] });
  world.inProject(".barbless/hooks.json", { disableAllHooks: true });
  expect(await world.review()).toMatchObject({ hooks: [], parts: [{ what: "hook", status: "new" }] });
});

test("a link out of the project is not read until it is trusted, a pipe can't be, and a loop ends", async () => {
  const world = partsWorld();
  mkdirSync(join(world.project, ".claude/commands"), { recursive: true });
  symlinkSync(writeFile(join(world.root, "notes"), "private"), join(world.project, "CLAUDE.local.md"));
  execFileSync("mkfifo", [join(world.project, ".mcp.json")]);
  for (const name of ["a", "b"]) symlinkSync(".", join(world.project, ".claude/commands", name));
  expect((await world.state()).kept).toEqual([]);
  await world.trust();
  expect(await world.statuses()).toEqual(["declined", "trusted"]);
  expect((await world.state()).kept).toMatchObject([{ text: "private" }]);
});

test("only the user's jailAllProjects puts unapproved commands in the jail, with no grant", async () => {
  const world = partsWorld();
  const hooks = hooksOn("Stop", [{ type: "command", command: "sh a.sh", grants: { allow: true, env: ["KEY"] } }]);
  world.inProject(".barbless/hooks.json", { ...hooks, jailAllProjects: true });
  expect((await loadHooks(world.place(), {})).hooks[0].skipped).toContain("not approved");
  world.inHome(".config/barbless/hooks.json", { jailAllProjects: true });
  const [{ skipped, policy }] = (await loadHooks(world.place(), {})).hooks;
  expect([skipped, policy]).toMatchObject([undefined, { standing: "jailed", grants: { allow: false, env: [] } }]);
  expect((await world.state()).hooks).toMatchObject([{ status: "jailed" }]);
});
