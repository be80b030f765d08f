import { expect, test } from "vitest";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";

const denying = (reason: string) => ({ type: "command", name: reason, command: `echo ${reason} >&2; exit 2` });

test("takes a typed event, an agent's object, and its text", async () => {
  const config = hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))], "Bash");
  const engine = await makeWorld().engine({ config });
  const typed = { kind: "preToolUse", tool: { kind: "shell", name: "Bash", command: "ls", input: { command: "ls" } } };
  for (const event of [typed, shellEvent("ls"), shellEvent("ls", "grok"), JSON.stringify(shellEvent("ls"))]) {
    expect(await engine.dispatch(event)).toMatchObject({ decision: "deny", messages: [] });
  }
  expect((await engine.dispatch(payload("claude-code/PreToolUse-Read"))).runs).toEqual([]);
});

test.for([[null], [undefined], [42], [[]], [{}], ["{"]])("doesn't reject over the event %j", async ([event]) => {
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [denying("no")]) });
  const { decision, messages } = await engine.dispatch(event);
  expect({ decision, messages }).toEqual({ decision: "pass", messages: [expect.stringContaining("event")] });
});

test("picks up an edit to its config", async () => {
  const world = makeWorld();
  const engine = await world.engine();
  for (const reason of ["first", "other"]) {
    world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [denying(reason)]));
    await expect.poll(async () => (await engine.dispatch(shellEvent("ls"))).reason, { timeout: 30_000 }).toBe(reason);
  }
});

test("tells of a skipped hook once in each session, and lists it every time", async () => {
  const world = makeWorld();
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [denying("theirs")]));
  const engine = await world.engine();
  const counts = [];
  for (const session_id of ["a", "a", "b"]) {
    const { decision, messages, runs } = await engine.dispatch(shellEvent("ls", "claude", { session_id }));
    expect({ decision, runs }).toMatchObject({ decision: "pass", runs: [{ status: "skipped" }] });
    counts.push(messages.length);
  }
  expect(counts).toEqual([1, 0, 1]);
});

test("reports each run to its embedder, and survives a callback that throws", async () => {
  const seen = [];
  const onRun = (run, event) => {
    seen.push([event, run.hook, run.decision]);
    throw new Error("The collector is down.");
  };
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [denying("a"), denying("b")]), onRun });
  expect((await engine.dispatch(shellEvent("ls"))).decision).toBe("deny");
  expect(seen).toEqual([
    ["PreToolUse", "a", "deny"],
    ["PreToolUse", "b", "deny"],
  ]);
});

test("finishes the dispatches under way when it is closed, and refuses later ones", async () => {
  const config = hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]);
  const engine = await makeWorld().engine({ config });
  const underWay = engine.dispatch(shellEvent("ls"));
  await engine.close();
  expect((await underWay).decision).toBe("deny");
  await expect(engine.dispatch(shellEvent("ls"))).rejects.toThrow("The engine is closed");
});

test("goes on when another engine of the process closes", async () => {
  const config = hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]);
  const engines = [await makeWorld().engine({ config }), await makeWorld().engine({ config })];
  await Promise.all(engines.map((engine) => engine.dispatch(shellEvent("ls"))));
  await engines[0].close();
  expect((await engines[1].dispatch(shellEvent("ls"))).decision).toBe("deny");
});
