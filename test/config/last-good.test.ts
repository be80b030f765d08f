import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { reviewTrust, revokeTrust } from "../../src/index.js";
import { makeWorld, shellEvent, writeFile } from "../support/world.js";
import { command, FILES, markdown, OWN, running, type World } from "./support.js";

const GUARD = running("exit 2");
const HALF = JSON.stringify(GUARD).slice(0, 30);
const EVENT = shellEvent("ls");
const copies = (world: World) => join(world.home, ".local/state/barbless/configs");
const allCopies = (world: World) =>
  readdirSync(copies(world))
    .map((name) => readFileSync(join(copies(world), name), "utf8"))
    .join();
/** A new engine has only the disk to go by. */
const judge = async (world: World, options = {}) => (await world.engine(options)).dispatch(EVENT);

test.for([
  ["half saved", (file: string) => writeFile(file, HALF)],
  ["emptied", (file: string) => writeFile(file, "")],
  ["of a newer version", (file: string) => writeFile(file, { version: 2 })],
  ["a dangling link", (file: string) => rmSync(file) ?? symlinkSync("nowhere", file)],
  ["a folder", (file: string) => rmSync(file) ?? mkdirSync(file)],
])("while the file is %s, its last good version holds, and each call says so", async ([, breakIt]) => {
  const world = makeWorld();
  const file = world.inHome(OWN, GUARD);
  const engine = await world.engine();
  breakIt(file);
  const told = { decision: "deny", messages: [expect.stringContaining("last good version")] };
  for (const each of [engine, engine, await world.engine()]) expect(await each.dispatch(EVENT)).toMatchObject(told);

  rmSync(file, { recursive: true });
  await expect.poll(() => engine.dispatch(EVENT)).toMatchObject({ decision: "pass", messages: [] });
  writeFile(file, HALF);
  expect((await judge(world)).runs).toEqual([]);
});

test("it holds from one dispatch process to the next, and list shows it", async () => {
  const world = makeWorld();
  for (const content of [GUARD, HALF, ""]) {
    world.inHome(OWN, content);
    expect((await world.barbless(["dispatch"], { stdin: EVENT })).exitCode).toBe(2);
  }
  expect((await world.barbless(["list"])).stdout).toMatch(/idle +PreToolUse.*last good version holds/s);
});

test.for([
  [FILES.grok, GUARD, HALF],
  [
    ".codex/config.toml",
    '[[hooks.PreToolUse]]\nhooks = [{ type = "command", command = "echo no >&2; exit 2" }]\n',
    'model = "gp',
  ],
  [".claude/skills/ship/SKILL.md", markdown("ship", "PreToolUse", "exit 2"), "---\nname: ship\nhooks:\n  PreTool"],
])("so does that of %s", async ([path, good, half]) => {
  const world = makeWorld();
  for (const content of [good, half, ""]) {
    world.inHome(path, content);
    const engine = await world.engine();
    engine.openScope({ kind: "skill", name: "ship" });
    expect((await engine.dispatch(EVENT)).decision).toBe("deny");
  }
});

test.for([OWN, FILES.grok])("an editor that moves %s away to save it drops no guard", async (path) => {
  const world = makeWorld();
  const file = world.inHome(path, GUARD);
  const engine = await world.engine();
  renameSync(file, `${file}~`);
  const judged = engine.dispatch(EVENT);
  await setTimeout(10);
  writeFile(file, GUARD);
  expect(await judged).toMatchObject({ decision: "deny", messages: [] });
});

test("a hook that was removed stays removed, and one that is kept can't approve", async () => {
  const world = makeWorld();
  const allowing = running(
    `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'`,
  );
  const decisions = [];
  for (const content of [GUARD, {}, HALF, allowing, HALF]) {
    world.inHome(OWN, content);
    decisions.push((await judge(world)).decision);
  }
  expect(decisions).toEqual(["deny", "pass", "pass", "allow", "pass"]);
});

test("a project's kept hook has only the trust that it has now", async () => {
  const world = makeWorld();
  const place = { cwd: world.project, env: world.env };
  const status = async () => (await judge(world)).runs.map((run) => run.status);
  const script = (text = "") => world.inProject("guard.sh", `#!/bin/sh\nexit 2\n${text}`);
  script();
  world.inProject(".barbless/hooks.json", running("./guard.sh"));
  await (await reviewTrust(place)).approve();
  expect(await status()).toEqual(["ok"]);

  world.inProject(".barbless/hooks.json", HALF);
  expect(await status()).toEqual(["ok"]);
  script("# changed");
  expect(await status()).toEqual(["skipped"]);
  script();
  await revokeTrust(place);
  expect(await status()).toEqual(["skipped"]);
  expect((await reviewTrust(place)).hooks).toEqual([]);
});

test("a copy is private, holds only hooks, and goes with its file or its project", async () => {
  const world = makeWorld();
  const file = world.inHome(FILES.claude, {
    env: { KEY: "api-key" },
    ...running("true", { env: { A: "hook-token" } }),
  });
  world.inProject(FILES.claude, running("project-token"));
  await judge(world);
  expect(allCopies(world)).toMatch(/^(?!.*api-key)(?=.*hook-token)(?=.*project-token)/);
  expect([copies(world), join(copies(world), "user.secrets.json")].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);

  rmSync(file);
  rmSync(world.project, { recursive: true });
  writeFile(join(world.root, "other", FILES.claude), running("true"));
  await judge(world, { cwd: join(world.root, "other"), sources: ["claude"] });
  expect(allCopies(world)).not.toContain("token");
});

test("a copy that others could have written is not used", async () => {
  const world = makeWorld();
  world.inHome(OWN, GUARD);
  await judge(world);
  world.inHome(OWN, HALF);
  chmodSync(join(copies(world), "user.secrets.json"), 0o666);
  expect(await judge(world)).toMatchObject({ runs: [], messages: [expect.stringContaining("none of its hooks run")] });
});

test.for(["project/state", "not-a-folder/state"])("with its folder at %s, it is kept in memory only", async (path) => {
  const world = makeWorld();
  writeFile(join(world.root, "not-a-folder"), "x");
  world.inHome(OWN, { hooks: { PreToolUse: [{ hooks: [command("exit 2")] }] } });
  const engine = await world.engine({ env: { ...world.env, XDG_STATE_HOME: join(world.root, path) } });
  world.inHome(OWN, HALF);
  expect((await engine.dispatch(EVENT)).decision).toBe("deny");
  expect(existsSync(join(world.root, path, "barbless/configs"))).toBe(false);
});
