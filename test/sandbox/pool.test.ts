import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { packTexts, unpackTexts } from "../../src/sandbox/large-texts.js";
import { buildGuest } from "../support/guests.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { watchWorkers } from "../support/workers.js";
import { hooksOn, makeWorld, payload, repoFile, run, shellEvent } from "../support/world.js";

const echo = () =>
  buildGuest(`import { defineHook, deny } from "barbless/guest";
    export default defineHook({ preToolUse: ({ tool }) => deny(tool.command) });`);
const ENDLESS = { timeout: 100, limits: { fuel: 1e15 } };

test("each of many callers gets its own verdict", async () => {
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(await echo())]) });
  const commands = Array.from({ length: 300 }, (_, n) => `echo ${n} é 🎣`);
  const outcomes = await Promise.all(commands.map((command) => engine.dispatch(shellEvent(command))));
  expect(outcomes.map(({ reason }) => reason)).toEqual(commands);
});

test("waiting for a worker is not a guard's time", async () => {
  const slow = wasm(await typedGuest("slow", BODIES.loop), { ...ENDLESS, timeout: 0.5 });
  const guard = wasm(await typedGuest("guard", BODIES.deny), { timeout: 0.4 });
  const config = { hooks: { ...hooksOn("Stop", [slow]).hooks, ...hooksOn("PreToolUse", [guard]).hooks } };
  const engine = await makeWorld().engine({ config });
  await Promise.all([engine.dispatch(payload("claude-code/Stop")), engine.dispatch(shellEvent("ls"))]);

  const crowd = Array.from({ length: 9 }, () => engine.dispatch(payload("claude-code/Stop")));
  expect(await engine.dispatch(shellEvent("ls"))).toMatchObject({ decision: "deny", runs: [{ status: "ok" }] });
  await Promise.all(crowd);
});

test("a killed worker loses no verdict, whether it was idle or at work", async () => {
  const workers = watchWorkers();
  const counting =
    "(loop (br_if 0 (i32.ne (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 200000000))))";
  const guard = wasm(await typedGuest("guard", `${counting} (call $deny)`), { timeout: 60 });
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [guard]) });
  expect((await engine.dispatch(shellEvent("ls"))).decision).toBe("deny");

  await workers.killAll();
  expect((await engine.dispatch(shellEvent("ls"))).decision).toBe("deny");
  const underWay = engine.dispatch(shellEvent("ls"));
  await sleep(20);
  await workers.killAll();
  expect(await underWay).toMatchObject({ decision: "deny", messages: [] });
  expect(workers.ended()).toBeGreaterThanOrEqual(2);
});

test("a signal ends a running hook, and keeps its worker", async () => {
  const workers = watchWorkers();
  const body = `(if (i32.eqz (local.get 0)) (then ${BODIES.loop})) (call $deny)`;
  const hook = wasm(await typedGuest("loops-before-a-tool", body), ENDLESS);
  const config = { hooks: { ...hooksOn("PreToolUse", [hook]).hooks, ...hooksOn("Stop", [hook]).hooks } };
  const engine = await makeWorld().engine({ config });
  await engine.dispatch(payload("claude-code/Stop"));

  const outcomes = await Promise.all(
    Array.from({ length: 12 }, () => engine.dispatch(shellEvent("ls"), { signal: AbortSignal.timeout(500) })),
  );
  for (const { runs } of outcomes) expect(runs).toMatchObject([{ status: "skipped" }]);
  expect((await engine.dispatch(payload("claude-code/Stop"))).decision).toBe("deny");
  expect(workers.ended()).toBe(0);
});

test("a worker that was given a large text is replaced when idle, and no other", async () => {
  const workers = watchWorkers();
  const hook = await buildGuest(`import { defineHook, deny } from "barbless/guest";
    export default defineHook({ preToolUse: ({ tool }) => deny(tool.command + (tool.input.note?.length ?? "")) });`);
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(hook, { timeout: 60 })]) });
  const judge = async (input) => (await engine.dispatch(shellEvent("", "claude", { tool_input: input }))).reason;
  await judge({ command: "ls" });
  await sleep(1200);
  expect(workers.ended()).toBe(0);

  // It comes in the event, when the hook asks for it, and in the session.
  const large = "a".repeat(3e6);
  await judge({ command: large });
  await expect.poll(workers.ended, { timeout: 30_000 }).toBe(1);
  expect(await judge({ command: "ls ", note: large })).toBe("ls 3000000");
  await expect.poll(workers.ended, { timeout: 30_000 }).toBe(2);
  expect((await engine.dispatch(shellEvent("ls", "claude", { session_id: large }))).reason).toBe("ls");
  await expect.poll(workers.ended, { timeout: 30_000 }).toBe(3);
  expect(await judge({ command: "ls" })).toBe("ls");
});

test("a large text crosses to another thread as the guest will get it", () => {
  const message = { list: [`\ufeffa${"🎣é".repeat(3e5)}\ud800`, "short"], bytes: new Uint8Array(2), none: undefined };
  const transfer = [];
  const packed = packTexts(message, transfer);
  expect(transfer).toHaveLength(1);
  const { list, ...rest } = unpackTexts(structuredClone(packed, { transfer }));
  expect([list[0] === message.list[0].toWellFormed(), list[1], rest]).toEqual([
    true,
    "short",
    { bytes: message.bytes },
  ]);
});

test("an engine that is never closed lets its process end", async () => {
  const world = makeWorld();
  const config = hooksOn("PreToolUse", [wasm(await echo())]);
  const script = world.inProject(
    "embed.mjs",
    `import { createEngine } from ${JSON.stringify(repoFile("dist/index.js"))};
     const engine = await createEngine({ config: ${JSON.stringify(config)} });
     const events = Array(5).fill(${JSON.stringify(shellEvent("ls"))});
     for (const { reason } of await Promise.all(events.map((event) => engine.dispatch(event)))) console.log(reason);`,
  );
  const ended = await run(process.execPath, [script], { cwd: world.project, env: world.env });
  expect(ended).toEqual({ exitCode: 0, stdout: "ls\n".repeat(5), stderr: "" });
});
