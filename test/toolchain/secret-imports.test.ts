import { linkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSource } from "../../src/toolchain/read-source.js";
import { makeWorld } from "../support/world.js";

function scriptThatImports(path: string) {
  const world = makeWorld();
  const file = world.inProject(path, { key: "made-up" });
  const script = world.inProject("hook.cjs", `console.log(require("./${path}"))`);
  const read = () => readSource(script, { confineTo: world.project, cacheFolder: join(world.root, "cache") });
  return { file, read, secret: join(world.project, "credentials.json") };
}

test("a project's hook can't be built from an agent's keys", async () => {
  await expect(scriptThatImports(".mcp.json").read()).rejects.toThrow("may hold secrets");
});

test.for([
  ["symbolic", symlinkSync],
  ["hard", linkSync],
] as const)("nor from a file, for as long as a secret is a %s link to it", async ([, link]) => {
  const { file, read, secret } = scriptThatImports("env/local.json");
  link(file, secret);
  await expect(read()).rejects.toThrow("may hold secrets");
  rmSync(secret);
  expect((await read()).files).toContain(file);
});
