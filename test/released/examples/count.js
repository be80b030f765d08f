import assert from "node:assert/strict";
import test from "node:test";
import { ask, callHook, defineHook, state, testEvents } from "barbless/guest";

const hook = defineHook({
  preToolUse({ config }) {
    if (state.update("calls", (calls = 0) => calls + 1) > config.max) return ask("That is a lot of calls.");
  },
});

test("asks after too many calls", async () => {
  const setting = { config: { max: 1 }, state: {} };
  assert.equal((await callHook(hook, testEvents.shell("ls"), setting)).decision, "pass");
  assert.equal((await callHook(hook, testEvents.shell("ls"), setting)).decision, "ask");
});
