import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/fuzz.js";
import { buildGuest } from "../support/guests.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

/** A classic hook that answers after a delay. */
const answering = (name: string, output: object, seconds = 0) => ({
  type: "command",
  name,
  command: `sleep ${seconds}; echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...output } })}' # ${name}`,
});
const deciding = (name: string, decision: string, seconds = 0) =>
  answering(name, { permissionDecision: decision, permissionDecisionReason: name, additionalContext: name }, seconds);
const rewriting = (name: string, command: string, more = {}) => answering(name, { updatedInput: { command }, ...more });

const dispatch = async (handlers: object[], command = "ls") =>
  (await makeWorld().engine({ config: hooksOn("PreToolUse", handlers) })).dispatch(shellEvent(command));

test("the strongest decision wins, with reasons and context in config order, whichever hook finishes first", async () => {
  const order = ["allow", "ask", "deny"];
  const hooks = fc.array(fc.tuple(fc.constantFrom(...order), fc.constantFrom(0, 0.03, 0.06)), {
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.asyncProperty(hooks, async (each) => {
    const names = each.map((_, index) => `h${index}`);
    const outcome = await dispatch(each.map(([decision, seconds], index) => deciding(names[index], decision, seconds)));
    const strongest = order.findLast((decision) => each.some(([made]) => made === decision));
    const reason = names.filter((_, index) => each[index][0] === strongest).join("\n");
    expect(outcome).toMatchObject({ decision: strongest, reason, context: names, messages: [] });
    expect(outcome.runs.map(({ hook }) => hook)).toEqual(names);
  });
  await fc.assert(property, seeded(15));
});

test("no hook means no opinion", async () => {
  expect(await dispatch([])).toEqual({ decision: "pass", context: [], messages: [], runs: [] });
});

describe("a rewrite", () => {
  const guard = () =>
    buildGuest(`import { defineHook, deny } from "barbless/guest";
      export default defineHook({ preToolUse({ tool }) { if (tool.command.includes("rm -rf")) return deny("No."); } });`);

  test("that comes last wins, and the conflict is reported", async () => {
    const outcome = await dispatch([rewriting("first", "ls -1"), rewriting("second", "ls -2")]);
    expect(outcome.updatedInput).toEqual({ command: "ls -2" });
    expect(outcome.messages).toEqual([expect.stringContaining("The rewrite of second is used, not that of first")]);
  });

  test("can't slip past a guard", async () => {
    const outcome = await dispatch([
      wasm(await guard()),
      rewriting("sly", "rm -rf /", { permissionDecision: "allow" }),
    ]);
    expect(outcome).toMatchObject({ decision: "deny", reason: "No." });
    expect(outcome.updatedInput).toBeUndefined();
  });

  test("doesn't undo a deny of the original input", async () => {
    expect((await dispatch([wasm(await guard()), rewriting("mild", "ls")], "rm -rf /")).decision).toBe("deny");
  });

  test("voids an allow of the original input, but not its author's", async () => {
    const allowed = await dispatch([rewriting("author", "ls -a", { permissionDecision: "allow" })]);
    expect(allowed).toMatchObject({ decision: "allow", updatedInput: { command: "ls -a" } });
    const voided = await dispatch([deciding("lenient", "allow"), rewriting("author", "ls -a")]);
    expect(voided).toMatchObject({ decision: "pass", updatedInput: { command: "ls -a" } });
  });
});

describe("a failure", () => {
  const crashing = (name: string, options = {}) => ({ type: "command", name, command: `exit 7 # ${name}`, ...options });

  test("blocks nothing, erases no verdict, and is told once", async () => {
    const outcome = await dispatch([crashing("broken"), deciding("careful", "ask")]);
    expect(outcome).toMatchObject({ decision: "ask", runs: [{ status: "failed" }, { status: "ok" }] });
    expect(outcome.messages).toEqual([expect.stringMatching(/^Barbless: the hook broken failed\. .*7/)]);
  });

  test.for(["trap", "loop", "memoryBomb"])("by a %s denies if the hook asks for that", async (name) => {
    const strict = wasm(await typedGuest(name, BODIES[name]), { onFailure: "block", limits: { fuel: 1e6 } });
    expect(await dispatch([strict])).toMatchObject({ decision: "deny", reason: expect.stringContaining(name) });
  });

  test("of many hooks for one cause is one message", async () => {
    const { messages } = await dispatch([..."abcdefg"].map((name) => crashing(name)));
    expect(messages).toEqual([expect.stringContaining("the hooks a, b, c, d, e and 2 more failed.")]);
  });
});
