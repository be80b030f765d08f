import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

async function reasons(module: string, commands = ["ls", "ls", "ls"]) {
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(module)]) });
  const seen = [];
  for (const command of commands) seen.push((await engine.dispatch(shellEvent(command))).reason);
  return seen;
}

const countAt = (address: number) =>
  `(i32.store (i32.const ${address}) (i32.add (i32.load (i32.const ${address})) (i32.const 1)))
   (call $say (i32.load (i32.const ${address})))`;

// Each guest says 1 if it starts from a fresh state.
test.for([
  ["memory", countAt(2048), ""],
  ["memory that it grew", `(drop (memory.grow (i32.const 2))) ${countAt(150_000)}`, ""],
  ["the size of its memory", "(call $say (memory.grow (i32.const 1)))", ""],
  [
    "a global that it doesn't export",
    "(global.set $count (i32.add (global.get $count) (i32.const 1))) (call $say (global.get $count))",
    "(global $count (mut i32) (i32.const 0))",
  ],
  [
    "a vector global",
    "(call $say (i32x4.extract_lane 0 (global.get $v))) (global.set $v (v128.const i32x4 2 2 2 2))",
    "(global $v (mut v128) (v128.const i32x4 1 1 1 1))",
  ],
  [
    "a table",
    "(call $say (ref.is_null (table.get $t (i32.const 0)))) (table.set $t (i32.const 0) (ref.func $deny))",
    "(table $t 1 funcref) (elem declare func $deny)",
  ],
  ["the size of a table", "(call $say (table.grow $t (ref.null func) (i32.const 1)))", "(table $t 1 funcref)"],
  [
    "a segment that it dropped",
    "(memory.init $one (i32.const 2048) (i32.const 0) (i32.const 1)) (data.drop $one) (call $say (i32.load (i32.const 2048)))",
    '(data $one "\\01")',
  ],
])("a call sees nothing of the last one in %s", async ([, body, declarations]) => {
  expect(await reasons(await typedGuest("counter", body, declarations))).toEqual(["1", "1", "1"]);
});

test("a hook's variables start anew, after a large event too", async () => {
  const counter = await buildGuest(`import { defineHook, deny } from "barbless/guest";
    const seen = [];
    export default defineHook({ preToolUse: ({ tool }) => deny(String(seen.push(tool.command))) });`);
  expect(await reasons(counter, ["ls", "x".repeat(100_000), "ls", "x".repeat(5e6), "ls"])).toEqual(Array(5).fill("1"));
});

test("a call starts fresh and in its own session, before the worker has restored the guest and after", async () => {
  const counter = await buildGuest(`import { defineHook, deny } from "barbless/guest";
    const seen = [];
    export default defineHook({ preToolUse: ({ session }) => (seen.push(session.id), deny(seen.join())) });`);
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(counter)]) });
  for (const [index, pauseMs] of [0, 30, 0, 0, 30, 5, 9, 11, 30, 0].entries()) {
    if (pauseMs) await sleep(pauseMs);
    expect((await engine.dispatch(shellEvent("ls", "claude", { session_id: `s${index}` }))).reason).toBe(`s${index}`);
  }
});

test("each call draws its own randomness", async () => {
  const dice = await buildGuest(`import { defineHook, deny } from "barbless/guest";
    export default defineHook({ preToolUse: () => deny(String(Math.random())) });`);
  const drawn = [...(await reasons(dice)), ...(await reasons(dice))];
  expect(new Set(drawn).size).toBe(6);
});
