// One built component under each real agent, after `barbless install`.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandHook, copyOfPackage } from "../server/server-world.js";
import { hooksOn, run } from "../support/world.js";
import { agentWorld, firstHeard, houseRules } from "./driver.js";

test.for(["claude", "grok", "codex", "gemini"])("%s obeys a Wasm hook", async (agent, context) => {
  const world = await agentWorld(context, agent);
  world.userHooks(await houseRules());
  await world.barbless(["install", agent]);

  const { heard, killed } = await world.session([
    world.shell("touch made-forbidden"),
    world.shell("touch made-allowed"),
    world.write(join(world.project, "app.js"), "debugger;"),
    { ...world.shell("touch made-forbidden-later"), killServerFirst: true },
    world.shell("touch made-allowed-later"),
  ]);

  expect(world.filesLike("made-")).toEqual(["made-allowed", "made-allowed-later"]);
  expect(firstHeard(heard, "Not that file", "Remove the debugger.", "Run the tests first.")).toEqual([1, 3, 6]);
  expect(heard).toHaveLength(7);
  const refusals = (turn: number) => heard[turn].split("Not that file").length;
  expect(refusals(4)).toBeGreaterThan(refusals(3));
  expect(await world.status()).toMatchObject({ answering: true, pid: expect.toSatisfy((pid) => pid !== killed[0]) });
});

test.for([[["claude"]], [["claude", "grok"]]])(
  "Grok runs each hook once after install %j",
  async ([agents], context) => {
    const world = await agentWorld(context, "grok");
    const noting = (name: string) => hooksOn("PreToolUse", [commandHook(`echo ${name} >> ${world.root}/ran`)]);
    world.userHooks(noting("own"));
    world.inHome(".claude/settings.json", noting("claude"));
    for (const agent of agents) await world.barbless(["install", agent]);

    await world.session([world.shell("touch made")]);
    expect(readFileSync(join(world.root, "ran"), "utf8").trim().split("\n").sort()).toEqual(["claude", "own"]);
  },
);

test.for(["claude", "grok", "codex", "gemini"])("%s goes on once Barbless is gone", async (agent, context) => {
  const world = await agentWorld(context, agent);
  const { folder } = copyOfPackage(world.root);
  const installed = await run(process.execPath, [join(folder, "dist/cli.cjs"), "install", agent], { env: world.env });
  expect(installed.stdout).toContain("Installed");
  rmSync(folder, { recursive: true });

  const { stdout, stderr } = await world.session([world.shell("touch made")]);
  expect(world.filesLike("made")).toEqual(["made"]);
  // With no terminal, Grok only records a hook's message, and Codex tells no more than that it took the answer.
  const recorded =
    agent === "grok" ? (await run("grep", ["-rh", "hook_annotation", `${world.home}/.grok/sessions`])).stdout : "";
  expect(stdout + stderr + recorded).toContain(agent === "codex" ? "PreToolUse Completed" : "Barbless is missing");
});
