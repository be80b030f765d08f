// WASI commands from real toolchains, speaking the classic contract.
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { assemblyScriptGuest, goGuest } from "../support/other-languages.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

async function start(module: string, options = {}, world = makeWorld()) {
  const engine = await world.engine({
    config: hooksOn("PreToolUse", [{ type: "wasm", module, timeout: 60, ...options }]),
  });
  return (command: string, agent: "claude" | "grok" = "claude") =>
    engine.dispatch(shellEvent(command, agent, { cwd: world.project }));
}

const MODULES = { Go: goGuest, AssemblyScript: () => assemblyScriptGuest("guard") };

describe.for(Object.keys(MODULES))("a Preview 1 module in %s", { timeout: 600_000 }, (language) => {
  test("denies by exit code 2 and passes by 0, under either agent", async (context) => {
    const judge = await start(await MODULES[language](context));
    for (const agent of ["claude", "grok"] as const) {
      const denied = await judge("rm -rf /", agent);
      expect(denied).toMatchObject({ decision: "deny", reason: expect.stringContaining("Use the trash instead.") });
      expect(await judge("ls", agent)).toMatchObject({ decision: "pass", messages: [], runs: [{ status: "ok" }] });
    }
  });

  test("reads a large event to its end", async (context) => {
    const judge = await start(await MODULES[language](context));
    expect((await judge(`${"é".repeat(600_000)}; rm -rf /`)).decision).toBe("deny");
  });

  test("is stopped in a loop and at its memory cap, and still denies afterwards", async (context) => {
    const judge = await start(await MODULES[language](context), { limits: { fuel: 50_000_000, memoryMb: 48 } });
    expect((await judge("loop for ever")).runs).toMatchObject([
      { status: "limit", detail: expect.stringContaining("fuel") },
    ]);
    expect((await judge("eat memory")).runs).toMatchObject([
      { status: "limit", detail: expect.stringContaining("48 MiB") },
    ]);
    expect((await judge("rm -rf /")).decision).toBe("deny");
  });

  test("objects in an untrusted project, with no question asked", async (context) => {
    const world = makeWorld();
    world.inProject(".barbless/guard.wasm", readFileSync(await MODULES[language](context)));
    world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [{ type: "wasm", module: "./guard.wasm" }]));
    const engine = await world.engine();
    const decide = async () =>
      (await engine.dispatch(shellEvent("rm -rf /", "claude", { cwd: world.project }))).decision;
    // A first compilation may outlast the project's budget for one event.
    await expect.poll(decide, { timeout: 100_000, interval: 500 }).toBe("deny");
  });
});

describe("Go's standard library", { timeout: 600_000 }, () => {
  test("has arguments, granted variables, clocks and fresh randomness", async (context) => {
    const world = makeWorld({ GRANTED: "süß", WITHHELD: "CANARY" });
    const judge = await start(await goGuest(context), { args: ["größe", "a b"], grants: { env: ["GRANTED"] } }, world);
    const before = Date.now();
    const [first, second] = [await judge("describe"), await judge("describe")].map(({ reason }) => JSON.parse(reason));
    expect(first.args).toEqual(["größe", "a b"]);
    expect(first.env).toEqual(expect.arrayContaining(["GRANTED=süß", "HOME=/.barbless/home", `PWD=${world.project}`]));
    expect(first.env.join()).not.toContain("CANARY");
    expect(first.now).toBeGreaterThanOrEqual(before);
    expect(first.now).toBeLessThanOrEqual(Date.now());
    expect(first.slept).toBeGreaterThanOrEqual(30);
    expect(first.random).not.toBe(second.random);
  });

  test("walks, reads and writes files", async (context) => {
    const world = makeWorld();
    utimesSync(world.inProject("src/a.txt", "alpha"), 1, 1_700_000_000);
    world.inProject("src/.env", "CANARY");
    world.inProject("other.txt", "CANARY");
    const judge = await start(
      await goGuest(context),
      { grants: { read: ["src/**", "out/**"], write: ["out/**"] } },
      world,
    );
    const first = await judge(`files ${world.project}`);
    expect(first.messages).toEqual([]);
    expect(JSON.parse(first.reason)).toEqual({
      found: { "/src/a.txt": "alpha" },
      modified: 1_700_000_000,
      log: "x",
      leftInTemp: 0,
    });
    expect(readFileSync(join(world.project, "out/deep/report.txt"), "utf8")).toBe("final draft");
    expect(JSON.parse((await judge(`files ${world.project}`)).reason).log).toBe("xx");
  });

  test("sleeps no longer than its deadline", async (context) => {
    const judge = await start(await goGuest(context), { timeout: 1 });
    expect((await judge("sleep for ever")).runs).toMatchObject([{ status: "timeout" }]);
  });
});
