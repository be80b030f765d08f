import { rmSync, statSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { inTurns, walkWorkspace } from "../../src/system/workspace-walk.js";
import { makeWorld } from "../support/world.js";

test("a walk that remembers its folders still finds what came and went", async () => {
  const world = makeWorld();
  const secrets = async () => (await inTurns(walkWorkspace(world.project, true), () => {})).secretFiles;
  const old = world.inProject("node_modules/a/lib/.env", "");
  // Only folders that have been still for a while are remembered.
  await vi.waitUntil(() => Date.now() - statSync(old).ctimeMs > 50);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await secrets()).toEqual(["node_modules/a/lib/.env"]);
  rmSync(old);
  world.inProject("node_modules/a/lib/id_rsa", "");
  expect(await secrets()).toEqual(["node_modules/a/lib/id_rsa"]);
});
