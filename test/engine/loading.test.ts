import { createHook } from "node:async_hooks";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";

/** An engine with an empty cache, and the lines in which it tells of compiling. */
async function coldEngine(config: object) {
  const world = makeWorld();
  const progress: string[] = [];
  const env = { ...world.env, XDG_CACHE_HOME: join(world.root, "cache") };
  const onProgress = (line: string) => progress.push(line);
  // In a checkout that has changed since its last full build, a rehearsal would build its hook too.
  return { progress, engine: await world.engine({ config, env, onProgress }) };
}

test("15 Wasm hooks on 120 calls are compiled once each, and start no process but one for their bindings", async () => {
  const modules = await Promise.all(
    Array.from({ length: 15 }, (_, index) => typedGuest(`hook-${index}`, `(drop (i32.const ${index}))`)),
  );
  const hooks = hooksOn(
    "PreToolUse",
    modules.map((module) => wasm(module, { timeout: 60 })),
  ).hooks;
  const command = hooksOn("Stop", [{ type: "command", command: "true" }]).hooks;
  const { engine, progress } = await coldEngine({ hooks: { ...hooks, ...command } });
  let processes = 0;
  const watcher = createHook({ init: (_id, type) => void (type === "PROCESSWRAP" && processes++) }).enable();
  onTestFinished(() => void watcher.disable());

  for (let call = 0; call < 120; call++) {
    expect((await engine.dispatch(shellEvent("ls"))).runs.map(({ status }) => status)).toEqual(Array(15).fill("ok"));
  }
  expect([progress.length, new Set(progress).size, processes]).toEqual([15, 15, 1]);
  await engine.dispatch(payload("claude-code/Stop"));
  // The command hook, and the watchdog that comes with the first one.
  expect(processes).toBe(3);
});

test("a hook is not loaded until it matches", async () => {
  const { engine, progress } = await coldEngine(hooksOn("PreToolUse", [wasm(await typedGuest("guard", ""))], "Edit"));
  expect([(await engine.dispatch(shellEvent("ls"))).runs, progress]).toEqual([[], []]);
  await engine.dispatch(payload("claude-code/PreToolUse-Edit"));
  expect(progress).toEqual([expect.stringContaining("compiling guard")]);
});
