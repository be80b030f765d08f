import { existsSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";
import { filesUnder, firstHandler, guard, newKey, userConfig } from "./support/hooks.js";
import { serve, startRegistry } from "./support/servers.js";

const author = newKey();

test("update takes the signer's newest release unasked, and asks about more grants", async (context) => {
  const reference = `${(await startRegistry(context)).host}/guard`;
  const world = makeWorld();
  const publish = (manifest: { version: string }, key = author) =>
    world.barbless(["publish", world.inProject("g.wasm", guard(manifest, key)), `${reference}:${manifest.version}`]);
  const update = async (...flags: string[]) => {
    const { exitCode, stdout } = await world.barbless(["update", "--json", ...flags]);
    return { exitCode, ...JSON.parse(stdout) };
  };
  await publish({ version: "1.9.0" });
  await world.barbless(["add", `${reference}:1.9.0`, "--yes", "--hook-config", '{"mine": 1}']);
  await publish({ version: "1.10.0", onFailure: "block" });
  await publish({ version: "2.0.0-rc.1" });
  const stray = world.inHome(".config/barbless/modules/old-0123456789ab.wasm", "");
  world.inHome(".config/barbless/modules/notes.txt", "");

  expect(await update()).toMatchObject({
    exitCode: 0,
    hooks: [{ name: "guard", status: "updated", previous: "1.9.0", version: "1.10.0" }],
    removed: ["./modules/old-0123456789ab.wasm"],
  });
  const entry = firstHandler(userConfig(world));
  expect(entry).toMatchObject({ from: `${reference}:1.10.0`, config: { mine: 1 }, onFailure: "block" });
  expect(filesUnder(dirname(stray))).toEqual([entry.module.split("/").at(-1), "notes.txt"]);
  expect((await world.barbless(["update"])).stdout).toBe("guard: 1.10.0 is up to date.\n");

  await publish({ version: "1.11.0", grants: { git: true } });
  expect(await update()).toMatchObject({ exitCode: 1, hooks: [{ status: "waiting" }] });
  expect(firstHandler(userConfig(world))).toEqual(entry);
  expect(await update("--yes")).toMatchObject({ exitCode: 0, hooks: [{ status: "updated" }] });
  expect(firstHandler(userConfig(world))).not.toHaveProperty("onFailure");

  await publish({ version: "1.12.0" }, newKey());
  const refused = { status: "failed", detail: expect.stringContaining("pins the signer") };
  expect(await update("--yes")).toMatchObject({ exitCode: 1, hooks: [refused] });
});

test("update takes no older version, no other hook, and nothing unsigned unasked", async () => {
  let served = guard({ version: "2.0.0" });
  const server = await serve((_, response) => response.end(served));
  const world = makeWorld();
  await world.barbless(["add", `${server.origin}/guard.wasm`, "--project", "--yes"]);
  for (const [manifest, said] of [
    [{ version: "1.0.0" }, "Its source has only 1.0.0"],
    [{ version: "3.0.0", name: "other" }, "holds another hook"],
    [{ version: "3.0.0" }, "needs your agreement"],
  ] as const) {
    served = guard(manifest);
    expect((await world.barbless(["update", "--project"])).stdout).toContain(said);
  }
  expect((await world.barbless(["update", "guard"])).stderr).toContain("--project");
});

test("publish stops at a case that fails", async () => {
  const world = makeWorld();
  world.inProject("guard.wasm", guard());
  const publish = (expected: string) => {
    world.inProject("cases.json", { version: 1, cases: [{ shell: "ls", agents: ["claude"], expect: expected }] });
    return world.barbless(["publish", "guard.wasm", "-o", "out.wasm", "--json"]);
  };
  expect(await publish("pass")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("1 of the 1 cases") });
  expect(existsSync(join(world.project, "out.wasm"))).toBe(false);
  expect(JSON.parse((await publish("deny")).stdout)).toMatchObject({ name: "guard", cases: 1, file: "out.wasm" });
});

test("after fetch, a cold machine's first event builds nothing", async () => {
  const world = makeWorld();
  world.env.XDG_CACHE_HOME = mkdtempSync(join(world.root, "cache-"));
  const source =
    'import { defineHook, deny } from "barbless/guest"; export default defineHook({ preToolUse: () => deny("No.") });';
  world.inProject(".barbless/guard.ts", source);
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [{ type: "wasm", module: "./guard.ts" }]));
  const { stdout } = await world.barbless(["fetch", "--json"]);
  expect(JSON.parse(stdout)).toEqual({ hooks: [{ name: "guard.ts", status: "built" }] });

  const progress: string[] = [];
  const engine = await world.engine({ onProgress: (line: string) => progress.push(line) });
  expect((await engine.dispatch(shellEvent("ls"))).decision).toBe("deny");
  expect(progress).toEqual([]);
});
