import { expect, test } from "vitest";
import { hooksOn, makeWorld, repoFile, run, shellEvent } from "../support/world.js";

test("an engine does to its process only what docs/embedding.md says", async () => {
  const world = makeWorld();
  world.inProject(".barbless/hooks.json", hooksOn("Stop", [{ type: "command", command: "true" }]));
  const hooks = [
    { type: "wasm", module: "barbless:shell-guard" },
    { type: "command", command: "true" },
  ];
  const program = world.inHome(
    "host.mjs",
    `import fs from "node:fs";
     import "node:worker_threads";
     const state = () => ({
       ...Object.fromEntries(Object.entries({ fs, process, env: process.env, Error }).flatMap(([name, owner]) =>
         Object.entries(Object.getOwnPropertyDescriptors(owner)).map(([key, { value }]) => [name + "." + key, value]))),
       ...Object.fromEntries(Reflect.ownKeys(globalThis).map((key) => [String(key), true])),
       ...Object.fromEntries(process.eventNames().map((name) => ["on " + String(name), process.listenerCount(name)])),
       cwd: process.cwd(),
     });
     const before = state();
     const { createEngine, reviewTrust } = await import(${JSON.stringify(repoFile("dist/index.js"))});
     const engine = await createEngine({ config: ${JSON.stringify(hooksOn("PreToolUse", hooks))} });
     const { runs } = await engine.dispatch(${JSON.stringify(shellEvent("ls"))});
     await (await reviewTrust()).approve();
     const changed = Object.entries(state()).filter(([key, value]) => !Object.is(value, before[key]));
     console.log(JSON.stringify([runs.map(({ status }) => status), changed.map(([key]) => key).sort()]));`,
  );
  const { stdout, stderr } = await run(process.execPath, [program], { cwd: world.project, env: world.env });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual([
    ["ok", "ok"],
    ["__zod_globalConfig", "__zod_globalRegistry", "on exit"],
  ]);
});
