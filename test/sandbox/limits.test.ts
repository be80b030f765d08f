import { spawn } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { watchWorkers } from "../support/workers.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";

const engineWith = (...handlers) => makeWorld().engine({ config: hooksOn("PreToolUse", handlers) });
const sdkHook = (body: string, topLevel = "") =>
  buildGuest(`import { defineHook, deny } from "barbless/guest";
    ${topLevel}
    export default defineHook({ preToolUse({ tool }) { ${body} } });`);
const QUICK = { limits: { fuel: 20_000_000 }, timeout: 60 };

const MISBEHAVING = [
  ["a loop", () => typedGuest("loop", BODIES.loop), "limit", "fuel"],
  ["a memory bomb", () => typedGuest("bomb", BODIES.memoryBomb), "limit", "over its 128 MiB"],
  ["recursion", () => typedGuest("deep", "(call $down)", "(func $down (call $down))"), "limit", "stack"],
  ["a trap", () => typedGuest("trap", BODIES.trap), "failed", "crashed"],
  ["an error", () => typedGuest("error", "(call $fail)"), "failed", "denied"],
  ["a wild pointer", () => typedGuest("wild", "(return (i32.const -64))"), "failed", "crashed"],
  ["a loop in JavaScript", () => sdkHook("for (;;) try { for (;;); } catch {}"), "limit", "fuel"],
  [
    "a memory bomb that catches its error",
    () => sdkHook("const all = []; try { for (;;) all.push(new ArrayBuffer(1 << 23)); } catch {}"),
    "limit",
    "over its 128 MiB",
  ],
  ["a regex that backtracks", () => sdkHook('/(a+)+$/.test("a".repeat(60) + "!");'), "limit", "fuel"],
];

describe.for(MISBEHAVING)("%s", ([, build, status, cause]) => {
  test("costs that one call, and no worker", async () => {
    const workers = watchWorkers();
    const guard = wasm(await typedGuest("guard", BODIES.deny));
    const engine = await engineWith(wasm(await build(), { name: "bad", ...QUICK }), guard);
    for (let call = 0; call < 3; call++) {
      const outcome = await engine.dispatch(shellEvent("ls"));
      expect(outcome).toMatchObject({ decision: "deny", reason: "denied", runs: [{ status }, { status: "ok" }] });
      expect(outcome.messages).toEqual([expect.stringMatching(new RegExp(`the hook bad .*${cause}`, "s"))]);
    }
    expect(workers.ended()).toBe(0);
  });
});

test("recursion in JavaScript fails that call alone", async () => {
  const body = 'const down = (n) => down(n + 1) + 1; if (tool.command === "deep") down(0); return deny("fine");';
  const engine = await engineWith(wasm(await sdkHook(body)));
  const { runs } = await engine.dispatch(shellEvent("deep"));
  expect(runs[0].status).toMatch(/failed|limit/);
  expect(runs[0].detail).toMatch(/stack|recursion/i);
  expect((await engine.dispatch(shellEvent("ls"))).reason).toBe("fine");
});

test("JavaScript can recurse as deep after V8 has optimized its engine as before", async () => {
  const body = `const down = (n) => (n ? [n].map(() => down(n - 1))[0] + 1 : 0);
    while (tool.command === "warm");
    return deny(String(down(1000)));`;
  const engine = await engineWith(wasm(await sdkHook(body), { timeout: 60 }));
  expect((await engine.dispatch(shellEvent("ls"))).reason).toBe("1000");
  await engine.dispatch(shellEvent("warm"));
  expect((await engine.dispatch(shellEvent("ls"))).reason).toBe("1000");
});

test("the deadline ends a call that has fuel left, and keeps the worker", async () => {
  const workers = watchWorkers();
  const engine = await engineWith(
    wasm(await typedGuest("loop", BODIES.loop), { timeout: 0.2, limits: { fuel: 1e15 } }),
  );
  const { runs } = await engine.dispatch(shellEvent("ls"));
  expect(runs).toMatchObject([{ status: "timeout", detail: expect.stringContaining("after 0.2 s") }]);
  expect(workers.ended()).toBe(0);
});

test("a lower memory cap holds", async () => {
  const grow = await typedGuest("grow", "(drop (memory.grow (i32.const 64)))");
  const engine = await engineWith(wasm(grow, { limits: { memoryMb: 4 } }), wasm(grow, { limits: { memoryMb: 5 } }));
  expect((await engine.dispatch(shellEvent("ls"))).runs).toMatchObject([{ status: "limit" }, { status: "ok" }]);
});

test("fuel is the same on the first call, on later ones and on a busy machine", async () => {
  const counting = await sdkHook("let sum = 0; for (let i = 0; i < 1e5; i++) sum += i; return deny(String(sum));");
  const engine = await engineWith(wasm(counting));
  const fuel = async () => (await engine.dispatch(shellEvent("ls"))).runs[0].fuel;
  const first = await fuel();
  expect(first).toBeGreaterThan(100_000);
  expect(await fuel()).toBe(first);

  const load = spawn(process.execPath, ["-e", "for (const end = Date.now() + 20_000; Date.now() < end; );"]);
  onTestFinished(() => void load.kill());
  expect(await Promise.all(Array.from({ length: 8 }, fuel))).toEqual(Array(8).fill(first));
});

test("padding an event can't outrun a guard", async () => {
  const scan = await sdkHook('if (/\\bdebugger\\b/.test(tool.changes[0].newText)) return deny("found");');
  const engine = await engineWith(wasm(scan, { timeout: 60 }));
  const content = `${"let x = 1;\n".repeat(1_300_000)}debugger`;
  const event = payload("claude-code/PreToolUse-Write", { tool_input: { file_path: "/a.js", content } });
  expect(await engine.dispatch(event)).toMatchObject({ reason: "found", runs: [{ status: "ok" }] });
});

test("a flood of output is cut and flagged, and the verdict counts", async () => {
  const noisy = await sdkHook(
    'for (let i = 0; i < 40; i++) console.log("x".repeat(1e5)); return deny("y".repeat(2e6));',
  );
  const { reason, runs, messages } = await (await engineWith(wasm(noisy))).dispatch(shellEvent("ls"));
  expect(reason).toHaveLength(2 ** 20);
  expect(runs[0].log).toHaveLength(2 ** 20);
  expect(messages.join("\n")).toMatch(/reason was cut at 1 MiB.*output was cut at 1 MiB/s);
});

test("a flood of calls to the host runs out of fuel, and keeps the worker", async () => {
  const workers = watchWorkers();
  const engine = await engineWith(wasm(await sdkHook("for (;;) Date.now();"), { timeout: 100 }));
  expect((await engine.dispatch(shellEvent("ls"))).runs).toMatchObject([{ status: "limit" }]);
  expect(workers.ended()).toBe(0);
});
