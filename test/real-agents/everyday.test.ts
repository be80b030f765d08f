// A new user meets a wrong block, and opens no file.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandHook } from "../server/server-world.js";
import { hooksOn, repoFile } from "../support/world.js";
import { agentWorld } from "./driver.js";

const BARBLESS = `${process.execPath} ${repoFile("dist/cli.cjs")}`;

test("a wrong block is explained, allowed once, and turned off for one project", {
  timeout: 400_000,
}, async (context) => {
  const world = await agentWorld(context, "claude");
  const ok = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await world.barbless(args);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  };
  await ok("install", "claude");
  await ok("add", "shell-guard", "--yes", "--hook-config", '{"deny": ["mktemp"]}');
  const call = world.shell("mktemp made-XXXX");

  const { heard } = await world.session([call, world.shell(`${BARBLESS} allow-once --yes`), call], world.byName);
  expect(heard[1]).toMatch(/Denied by the hook shell-guard, rule custom\.deny\..*barbless allow-once/);
  expect(heard[2]).toContain("rule: barbless.choices");
  expect(world.filesLike("made")).toEqual([]);
  expect(await ok("explain")).toMatch(/mktemp made-XXXX\n +deny +shell-guard, rule custom\.deny/);
  expect(await ok("explain", "mktemp made-XXXX")).toContain("Result: deny.");

  expect(await ok("allow-once", "--yes")).toContain("mktemp made-XXXX");
  await world.session([call, call], world.byName);
  expect(world.filesLike("made")).toHaveLength(1);

  await ok("disable", "shell-guard", "--project");
  await world.session([call, call], world.byName);
  expect(world.filesLike("made")).toHaveLength(3);
  const other = join(world.root, "other");
  mkdirSync(other);
  expect((await world.session([call], world.byName, { cwd: other })).heard[1]).toContain(
    "Denied by the hook shell-guard",
  );
});

test.for(["claude", "grok", "codex", "gemini"])(
  "%s runs an adopted hook once, and can't turn it off",
  async (agent, context) => {
    const world = await agentWorld(context, agent);
    const guard = commandHook(
      `grep -q forbidden || exit 0; mktemp ${world.project}/ran-XXXX >/dev/null; echo No >&2; exit 2`,
    );
    world.inHome(".claude/settings.json", hooksOn("PreToolUse", [{ ...guard, name: "guard" }]));
    for (const each of new Set(["claude", agent])) await world.barbless(["install", each, "--no-launcher"]);
    await world.barbless(["adopt", "claude", "--yes"]);
    // In a script, where only the command itself can tell who has started it.
    world.inProject("steps.sh", `${BARBLESS} disable guard`);

    const { heard } = await world.session([world.shell("sh steps.sh"), world.shell("touch made-forbidden")]);
    expect(heard[1]).toContain("Only the user may run");
    expect([world.filesLike("made").length, world.filesLike("ran").length]).toEqual([0, 1]);
  },
);
