import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isDenial, PATIENTLY, serverWorld } from "../server/server-world.js";
import { needProgram, skipBecause } from "../support/programs.js";
import { repoFile, run, shellEvent } from "../support/world.js";
import { STORES } from "./stores.js";

const CLI = repoFile("dist/cli.cjs");
const LONG = { timeout: 900_000 };

/** Has `write` die at each of its steps in turn, as a new user each time, until one attempt gets through. */
async function dieAtEachStep(context, store, write) {
  if (process.platform !== "linux") skipBecause(context, "killing a process inside a write needs Linux");
  const library = join(process.env.TMPDIR, "die-in-write.so");
  execFileSync(needProgram(context, "gcc"), ["-shared", "-fPIC", "-o", library, repoFile("test/soak/die-in-write.c")]);

  for (let step = 1; ; step++) {
    const world = serverWorld();
    const check = await store.prepare(world);
    const dying = { LD_PRELOAD: library, DIE_UNDER: join(world.home, store.folder), DIE_AT: String(step) };
    const wasKilled = await write(world, { ...store.env?.(world), ...dying });
    await check(wasKilled);
    if (!wasKilled) return expect(step, "attempts").toBeGreaterThan(1);
  }
}

describe.for(Object.entries(STORES))("the %s opens whole", ([, store]) => {
  const args = store.args ?? ["dispatch", "--json"];

  test("after kill -9 of the command", LONG, (context) =>
    dieAtEachStep(context, store, async (world, env) => {
      const { exitCode, stderr } = await world.barbless(args, { stdin: shellEvent("ls"), env });
      expect([0, null], stderr).toContain(exitCode);
      return exitCode === null;
    }),
  );

  if (!store.args) {
    test("after kill -9 of the server, whose caller still gets the verdict", LONG, (context) =>
      dieAtEachStep(context, store, async (world, env) => {
        const server = spawn(process.execPath, [CLI, "serve"], { env: { ...world.env, ...env }, stdio: "ignore" });
        onTestFinished(() => void server.kill("SIGKILL"));
        const ended = once(server, "exit");
        await expect.poll(world.status, PATIENTLY).toMatchObject({ answering: true });
        expect(isDenial(await world.client(shellEvent("ls"), { env: store.env?.(world) }))).toBe(true);
        await world.barbless(["stop"]);
        const [, signal] = await ended;
        // The client repeats an event that the server didn't answer. A process writes its first records before it answers.
        return signal === "SIGKILL" && { repeated: true };
      }),
    );
  }

  test("after a full disk", LONG, async (context) => {
    const unshare = needProgram(context, "unshare");
    if ((await run(unshare, ["-rm", "true"])).exitCode !== 0) skipBecause(context, "user namespaces are turned off");
    const world = serverWorld();
    const check = await store.prepare(world);
    const folder = join(world.home, store.folder);
    const { stdout, stderr } = await run(
      unshare,
      ["-rm", "bash", repoFile("test/soak/on-full-disk.sh"), folder, process.execPath, CLI, ...args],
      { stdin: shellEvent("ls"), cwd: world.project, env: { ...world.env, ...store.env?.(world) } },
    );
    expect(stdout + stderr).toMatch(store.whenFull);
    await check(true);
  });
});
