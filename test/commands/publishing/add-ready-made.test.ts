import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readyMadeNames } from "../../../src/system/ready-made.js";
import { hooksOn, makeWorld } from "../../support/world.js";
import { filesUnder, firstHandler, projectConfig, readConfig, userConfig } from "./support/hooks.js";

test("with no name, add lists what there is", async () => {
  const { exitCode, stdout } = await makeWorld().barbless(["add"]);
  expect([exitCode, stdout.match(/(?<=^ {2})\S+(?= +[A-Z])/gm)]).toEqual([0, readyMadeNames()]);
});

test("several are added on one answer, by their names, and nothing is stored", async () => {
  const world = makeWorld();
  const names = ["shell-guard", "barbless:git-policy", "shell-guard"];
  expect((await world.barbless(["add", "--project", ...names], { stdin: "y\n" })).exitCode).toBe(0);
  expect(readConfig(projectConfig(world)).hooks.PreToolUse.flatMap(({ hooks }) => hooks)).toMatchObject([
    { name: "shell-guard", module: "barbless:shell-guard" },
    { name: "git-policy", module: "barbless:git-policy", grants: { git: true } },
  ]);
  expect(filesUnder(join(world.project, ".barbless"))).toEqual(["hooks.json"]);
  expect((await world.barbless(["add", "--project", "git-policy"])).stdout).toBe("git-policy is up to date.\n");
});

test.for([
  [["shell-guard", "git-polcy", "-y"], "No ready-made hook is called git-polcy"],
  [["shell-guard", "git-policy", "-y", "--hook-config", "{}"], "--hook-config is for one hook"],
  [["shell-guard", "git-policy"], "Nothing was added"],
])("add %j adds none", async ([args, message]) => {
  const world = makeWorld();
  expect((await world.barbless(["add", ...args])).stderr).toContain(message);
  expect(existsSync(userConfig(world))).toBe(false);
});

test("what an entry lacks is told, and given only with --replace", async () => {
  const world = makeWorld();
  const handler = { type: "wasm", module: "barbless:git-policy", grants: { git: true }, config: { push: "ask" } };
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [handler], "Monitor"));
  const { stdout } = await world.barbless(["add", "git-policy", "-y"]);
  expect(stdout).toMatch(/also asks to run on PreToolUse, for Bash.*; allow tool calls/);
  const groups = () => readConfig(userConfig(world)).hooks.PreToolUse;
  expect(groups()).toEqual([{ matcher: "Monitor", hooks: [{ ...handler, name: "git-policy" }] }]);

  await world.barbless(["add", "git-policy", "-y", "--replace"]);
  const hooks = [{ ...handler, grants: { git: true, allow: true } }];
  expect(groups()).toMatchObject([{ matcher: expect.stringContaining("Bash"), hooks }]);
});

test("--sha256 stores a copy, which a later add turns into the name, with its settings", async () => {
  const world = makeWorld();
  const { sha256 } = JSON.parse((await world.barbless(["inspect", "shell-guard", "--json"])).stdout);
  await world.barbless(["add", "shell-guard", "-y", "--sha256", sha256, "--hook-config", '{"deny":["a"]}']);
  const config = userConfig(world);
  const copy = join(dirname(config), firstHandler(config).module);
  expect(firstHandler(config)).toMatchObject({ sha256, from: "barbless:shell-guard" });
  expect(existsSync(copy)).toBe(true);

  await world.barbless(["add", "shell-guard", "-y"]);
  expect(firstHandler(config)).toMatchObject({ module: "barbless:shell-guard", config: { deny: ["a"] } });
  expect(readFileSync(config, "utf8")).not.toMatch(/"(sha256|from)"/);
  expect(existsSync(copy)).toBe(false);
});
