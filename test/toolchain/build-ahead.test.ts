import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createHostEngine } from "../../src/engine/engine.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";

// As on a machine so busy that no build ends within an event.
vi.mock("../../src/event/limits.js", async (original) => ({
  ...(await original()),
  UNTRUSTED_BUDGET_MS: 1,
  UNTRUSTED_FIRST_BUILD_MS: 2,
}));

const START = payload("claude-code/SessionStart");

test.for([
  ["a session's start", START, false],
  ["a session's start in a one-shot dispatch", START, true],
  ["a one-shot dispatch that ran out of time", shellEvent("ls"), true],
])("%s leads to a build", async ([, event, oneShot]) => {
  const world = makeWorld();
  const cache = join(world.root, "cache");
  world.env.XDG_CACHE_HOME = cache;
  world.inProject(
    ".claude/settings.json",
    hooksOn("PreToolUse", [{ type: "command", command: "node -e 'process.exit(2)'" }]),
  );
  const engine = await createHostEngine({ cwd: world.project, env: world.env, oneShot });
  expect((await engine.dispatch({ ...event, cwd: world.project })).decision).toBe("pass");
  if (oneShot) await engine.close();
  const cached = () => readdirSync(world.root, { recursive: true }).join();
  await expect.poll(cached, { timeout: 100_000, interval: 500 }).toMatch(/\/artifacts-[\w-]+(,|$)/);
  await engine.close();

  const { exitCode, stderr } = await world.barbless(["dispatch"], {
    stdin: shellEvent("ls", "claude", { cwd: world.project }),
  });
  expect([exitCode, stderr]).toEqual([2, expect.not.stringContaining("compiling")]);
});
