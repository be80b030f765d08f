import { expect, test } from "vitest";
import { typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

test("a hook that fails in the dispatcher's own words is still reported", async () => {
  const words = "An earlier hook had already denied the call.";
  const fail = `(call $fail)
    (i32.store (i32.const 4) (i32.const 2048))
    (i32.store (i32.const 8) (i32.const ${words.length}))`;
  const guard = wasm(await typedGuest("guard", fail, `(data (i32.const 2048) "${words}")`));
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [guard]) });
  expect((await engine.dispatch(shellEvent("ls"))).messages).toEqual([
    `Barbless: the hook guard.wasm failed. ${words}`,
  ]);
});
