import { join } from "node:path";
import { expect, test } from "vitest";
import { collectLapses } from "../../src/system/lapses.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, repoFile, run, shellEvent } from "../support/world.js";
import { commandHook, PATIENTLY, serverWorld } from "./server-world.js";

const under = (limit: string) => ["/bin/bash", "-c", `ulimit ${limit} && exec "$@"`, "bash"];
const SMALL = under("-v 16000000");
const onLinux = test.runIf(process.platform === "linux");

onLinux("Wasm hooks are built and run in 16 GB of address space, or the limit is named", async () => {
  const world = serverWorld();
  const env = { ...world.env, XDG_CACHE_HOME: join(world.root, "cache") };
  const source = world.inHome("guard.js", 'console.error("Of the script."); process.exit(2);');
  const guard = await typedGuest("guard", BODIES.deny);
  const many = Array.from({ length: 12 }, (_, index) => wasm(guard, { name: `guard${index}` }));
  world.userHooks(hooksOn("PreToolUse", [...many, wasm(source)]));
  const judged = {
    exitCode: 2,
    stdout: expect.not.stringContaining("Barbless: "),
    stderr: expect.stringMatching(/^denied\nOf the script\.\n\[Barbless\] Denied.*\n$/),
  };
  const node = (...args) =>
    run(SMALL[0], [...SMALL.slice(1), process.execPath, ...args], { stdin: shellEvent("ls"), cwd: world.project, env });

  expect(await node(repoFile("dist/cli.cjs"), "dispatch")).toEqual(judged);
  expect(await world.clientUnder(SMALL, shellEvent("ls"), env)).toEqual(judged);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ events: 0 });
  expect(await world.clientUnder(SMALL, shellEvent("ls"), env)).toEqual(judged);
  expect(await world.status()).toMatchObject({ events: 1 });

  const embedder = `const engine = await (await import(${JSON.stringify(repoFile("dist/index.js"))})).createEngine();
    console.log(JSON.stringify((await engine.dispatch(${JSON.stringify(shellEvent("ls"))})).runs));
    await engine.close();`;
  const runs = JSON.parse((await node("--input-type=module", "-e", embedder)).stdout);
  expect(runs).toHaveLength(13);
  for (const { decision, detail } of runs)
    expect(decision ?? detail).toMatch(/^deny$|ulimit -v 16000000.*trap-handler/);
});

onLinux("a limit that stops Node itself, or a command, is named", async () => {
  const lapses = collectLapses();
  const world = serverWorld(lapses.env);
  world.userHooks(hooksOn("PreToolUse", [commandHook("exec head -c 9000000 /dev/zero > big")]));
  const event = shellEvent("ls", "claude", { cwd: world.project });
  expect(await world.clientUnder(under("-c 0 -v 200000"), event)).toMatchObject({ exitCode: 1 });
  await world.clientUnder(under("-c 0 -f 4000"), event);
  expect(lapses.finish()).toEqual([
    expect.stringMatching(/^Barbless ran no hooks.*ulimit -v 200000/),
    expect.stringContaining("ulimit -f 4000"),
  ]);
});
