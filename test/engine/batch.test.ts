import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Lane } from "../../src/sandbox/pool/lane.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

/** Gives the sizes of the batches since it was last asked. Batches of one may follow where a worker hands hooks back. */
function watchBatches() {
  const send = vi.spyOn(Lane.prototype, "send");
  onTestFinished(() => send.mockRestore());
  return () => send.mock.calls.splice(0).map(([{ jobs }]) => jobs.length);
}

const guard = async (name: string, options = {}) => wasm(await typedGuest(name, BODIES.deny), options);

test("the quick hooks of an event share a batch, warm or from the cache, and one that may wait goes alone", async () => {
  const hooks = await Promise.all([guard("a"), guard("waits", { grants: { git: true } }), guard("b"), guard("c")]);
  const config = hooksOn("PreToolUse", hooks);
  await (await makeWorld().engine({ config })).dispatch(shellEvent("ls"));

  const engine = await makeWorld().engine({ config });
  const batches = watchBatches();
  for (const _ of ["from the cache", "warm"]) {
    const { runs } = await engine.dispatch(shellEvent("ls"));
    expect(runs).toMatchObject(["a", "waits", "b", "c"].map((name) => ({ hook: `${name}.wasm`, decision: "deny" })));
    expect(batches().slice(0, 2)).toEqual([1, 3]);
  }
});

test("a hook that must be built first doesn't hold up one that is loaded", async () => {
  const world = makeWorld();
  const unbuilt = wasm(await typedGuest("unbuilt", BODIES.pass));
  const groups = [{ hooks: [await guard("loaded")] }, { matcher: "Bash", hooks: [unbuilt] }];
  const batches = watchBatches();
  let sentBeforeBuild: number[] = [];
  const engine = await world.engine({
    config: { hooks: { PreToolUse: groups } },
    env: { ...world.env, XDG_CACHE_HOME: join(world.root, "cache") },
    onProgress: () => {
      sentBeforeBuild = batches();
    },
  });
  await engine.dispatch(shellEvent("ls", "claude", { tool_name: "Other" }));
  batches();

  const { runs } = await engine.dispatch(shellEvent("ls"));
  expect(runs).toMatchObject([{ decision: "deny" }, { hook: "unbuilt.wasm", status: "ok" }]);
  expect([sentBeforeBuild, batches()]).toEqual([[1], [1]]);
});

test("no hook is sent an event that can't be judged whole", async () => {
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [await guard("a"), await guard("b")]) });
  await engine.dispatch(shellEvent("ls"));
  const batches = watchBatches();
  expect((await engine.dispatch("not JSON")).runs).toMatchObject([{ status: "failed" }, { status: "failed" }]);
  expect(batches()).toEqual([]);
});
