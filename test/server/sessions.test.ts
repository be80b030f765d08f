import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, payload, shellEvent, writeFile } from "../support/world.js";
import { commandHook, isDenial, PATIENTLY, SILENT, serverWorld } from "./server-world.js";

const EVENT = shellEvent("ls");

async function addProjectGuard(project: string) {
  writeFile(join(project, ".barbless/guard.wasm"), readFileSync(await typedGuest("guard", BODIES.deny)));
  writeFile(join(project, ".barbless/hooks.json"), hooksOn("PreToolUse", [wasm("./guard.wasm")]));
}

test("callers in more projects than there are engines each get their own folder, variables and reply", async () => {
  const world = serverWorld();
  world.userHooks(hooksOn("PreToolUse", [commandHook('echo "<$WHO in $(pwd) with ${FIRST-nothing}>" >&2; exit 2')]));
  await world.warm({ env: { FIRST: "the first caller's secret" } });

  const call = async (who: number) => {
    const cwd = join(world.root, `project-${who}`);
    mkdirSync(cwd);
    const event = shellEvent("ls", "claude", { cwd, session_id: `session-${who}` });
    const { stdout, stderr } = await world.client(event, { cwd, env: { WHO: `${who}`, CLAUDE_PROJECT_DIR: cwd } });
    expect((stdout + stderr).match(/<.*?>/)[0]).toBe(`<${who} in ${cwd} with nothing>`);
  };
  for (let round = 0; round < 80; round += 10)
    await Promise.all(Array.from({ length: 10 }, (_, at) => call(round + at)));
  const { projects, pid } = await world.status();
  expect(projects).toHaveLength(32);
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("secret");
});

test("the project is the one that the agent names, wherever it has gone since", async () => {
  const world = serverWorld();
  const other = join(world.root, "other");
  await addProjectGuard(other);
  await world.warm();
  const inOther = (env) => world.client(shellEvent("ls", "claude", { cwd: other }), { cwd: other, env });
  await expect.poll(async () => isDenial(await inOther({ CLAUDE_PROJECT_DIR: other })), PATIENTLY).toBe(true);
  expect(await inOther({ CLAUDE_PROJECT_DIR: world.project, GROK_WORKSPACE_ROOT: other })).toEqual(SILENT);
});

test("where the agent names none, a session keeps its first project, also under a new server", async () => {
  const world = serverWorld();
  const other = join(world.root, "other");
  await addProjectGuard(other);
  const codex = (session_id: string, cwd: string) =>
    world.client(payload("codex/PreToolUse-Bash", { session_id, cwd }), { agent: "codex", cwd });

  expect(await codex("first", world.project)).toEqual(SILENT);
  await world.barbless(["stop"]);
  await expect.poll(async () => isDenial(await codex("second", other)), PATIENTLY).toBe(true);
  expect(await codex("first", other)).toEqual(SILENT);
});

test("edits to the config, a module and trust take effect", async () => {
  const world = serverWorld();
  const denies = () => expect.poll(async () => isDenial(await world.client(EVENT)), PATIENTLY);
  await world.warm();
  const pid = world.serverPid();
  await denies().toBe(false);

  const module = await typedGuest("guard", BODIES.deny);
  world.userHooks(hooksOn("PreToolUse", [wasm(module)]));
  await denies().toBe(true);
  writeFile(module, readFileSync(await typedGuest("guard", BODIES.pass)));
  await denies().toBe(false);

  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [commandHook("echo no >&2; exit 2")]));
  await expect.poll(async () => (await world.client(EVENT)).stdout, PATIENTLY).toContain("skipped");
  await world.barbless(["trust", "--yes"]);
  await denies().toBe(true);
  expect(world.serverPid()).toBe(pid);
});

describe("no hook runs twice", () => {
  /** Each config has a hook that notes its name. */
  async function notingWorld() {
    const world = serverWorld();
    const file = join(world.root, "ran");
    const noting = (name: string) => hooksOn("PreToolUse", [commandHook(`echo ${name} >> '${file}'`)]);
    world.userHooks(noting("own"));
    world.inHome(".claude/settings.json", noting("claude-user"));
    world.inProject(".claude/settings.json", noting("claude-project"));
    world.inHome(".grok/hooks/mine.json", noting("grok-user"));
    world.inProject(".grok/hooks/theirs.json", noting("grok-project"));
    world.inHome(".codex/hooks.json", noting("codex-user"));
    await world.barbless(["trust", "--yes"]);
    const ran = async (event: object, options = {}) => {
      rmSync(file, { force: true });
      await world.client(event, options);
      return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").sort() : [];
    };
    return { ...world, ran, noting, grokEnv: { GROK_HOOK_EVENT: "pre_tool_use", GROK_WORKSPACE_ROOT: world.project } };
  }

  test("the agent's own are left to it, and others' run only when asked for", async () => {
    const { ran } = await notingWorld();
    expect(await ran(EVENT)).toEqual(["own"]);
    expect(await ran(EVENT, { args: ["--sources", "claude,codex"] })).toEqual(["codex-user", "own"]);
    expect(await ran(EVENT, { env: { BARBLESS_EXEC: "claude" } })).toEqual(["claude-project", "own"]);
    expect(await ran(EVENT, { env: { BARBLESS_EXEC: "codex" } })).toEqual(["own"]);
  });

  test("a command that is in the caller's config too is left to the caller", async () => {
    const world = await notingWorld();
    world.inHome(".codex/hooks.json", world.noting("claude-user"));
    expect(await world.ran(EVENT, { args: ["--sources", "codex"] })).toEqual(["own"]);
    const codex = { agent: "codex", args: ["--sources", "claude"] };
    expect(await world.ran(payload("codex/PreToolUse-Bash"), codex)).toEqual(["claude-project", "own"]);
  });

  test("under Grok, a project's hooks are Barbless's until Grok trusts it", async () => {
    const world = await notingWorld();
    mkdirSync(join(world.project, ".git"));
    const ran = () => world.ran(shellEvent("ls", "grok"), { agent: "grok", env: world.grokEnv });
    expect(await ran()).toEqual(["claude-project", "grok-project", "own"]);
    appendFileSync(join(world.home, ".grok/trusted_folders.toml"), `[folders."${world.project}"]\ntrusted = true\n`);
    expect(await ran()).toEqual(["own"]);
  });

  test("Claude Code's entry serves Grok only while Grok has none", async () => {
    const world = await notingWorld();
    const throughClaude = (event: object) => world.ran(event, { env: world.grokEnv });
    expect(await throughClaude(shellEvent("ls", "grok"))).toContain("own");
    await world.barbless(["install", "grok"]);
    expect(await throughClaude(shellEvent("ls", "grok"))).toEqual([]);
    expect(await throughClaude(EVENT)).toEqual(["own"]);
  });
});
