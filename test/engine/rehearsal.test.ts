import { cpSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Piscina } from "piscina";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AGENTS } from "../../src/event/agent.js";
import { copyOfPackage } from "../server/server-world.js";
import { eventually } from "../support/processes.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { watchWorkers } from "../support/workers.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent, writeFile } from "../support/world.js";

/** Two events that load the stand-in, and 50 rounds of eight. */
const SITTING = 402;
const SHELL = { kind: "preToolUse", tool: { kind: "shell", command: "ls" } };
const DENIED = { decision: "deny", messages: [], runs: [{ status: "ok" }] };
/** Many times the wait before a sitting. On a slow machine, a test that expects none proves less, and still passes. */
const whileIdle = () => sleep(500);

const guard = async (options = {}) => wasm(await typedGuest("guard", BODIES.deny), options);
const guarded = async (options = {}) => hooksOn("PreToolUse", [await guard(options)]);

/** Barbless as a new process has it, with all its sittings left. The made-up tasks are seen on their way to a worker. */
async function newProcess(world = makeWorld()) {
  vi.resetModules();
  const { createEngine } = await import("../../src/engine/engine.js");
  const madeUp = [];
  const threads = new Set();
  let onNext: (() => void) | undefined;
  const send = Piscina.prototype.run;
  const spy = vi.spyOn(Piscina.prototype, "run").mockImplementation(function (task, options) {
    threads.add(this);
    if (task.session.id === "rehearsal") {
      madeUp.push({ ...task, thread: this });
      onNext?.();
    }
    return send.call(this, task, options);
  });
  onTestFinished(() => spy.mockRestore());
  /** Acts while the worker has the next made-up task. `first` runs before the worker can have seen that task. */
  const duringTask = (act: () => unknown, first = () => {}) =>
    new Promise((resolve) => {
      onNext = () => {
        onNext = undefined;
        first();
        queueMicrotask(() => resolve(act()));
      };
    });
  return {
    madeUp,
    threads,
    async engine(options = {}) {
      const engine = await createEngine({ cwd: world.project, env: world.env, ...options });
      onTestFinished(() => engine.close());
      return engine;
    },
    duringTask,
    pastLoading: () => duringTask(() => duringTask(() => {})),
  };
}

/** Each file and folder below `folder`, with all that a write would change. */
function stateOf(folder: string) {
  return readdirSync(folder, { recursive: true }).map((name) => {
    const stats = lstatSync(join(folder, name));
    return [name, stats.mtimeMs, stats.isFile() && readFileSync(join(folder, name), "latin1")];
  });
}

test("a sitting follows each of a process's first eight events, and no later one", async () => {
  const { engine, madeUp, duringTask } = await newProcess();
  const [first, second] = [await engine({ config: await guarded() }), await engine({ config: await guarded() })];
  await first.dispatch(SHELL);
  await eventually(() => expect(madeUp).toHaveLength(SITTING));
  await whileIdle();
  expect(madeUp).toHaveLength(SITTING);

  await first.dispatch(SHELL);
  for (let sitting = 2; sitting <= 8; sitting++) await duringTask(() => first.dispatch(SHELL));
  await second.dispatch(SHELL);
  await whileIdle();
  expect(madeUp).toHaveLength(SITTING + 7);
});

test.for([
  ["`rehearse: false`", async () => ({ config: await guarded(), rehearse: false })],
  ["a command hook", async () => ({ config: hooksOn("PreToolUse", [{ type: "command", command: "exit 2" }]) })],
  ["a hook of another lane", async () => ({ config: await guarded({ grants: { exec: ["true"] } }) })],
])("none follows with %s", async ([, options]) => {
  const { engine, madeUp } = await newProcess();
  expect(await (await engine(await options())).dispatch(SHELL)).toMatchObject(DENIED);
  await whileIdle();
  expect(madeUp.length).toBe(0);
});

test("a worker that holds a large event is not kept for a sitting", async () => {
  const workers = watchWorkers();
  const { engine, madeUp, threads } = await newProcess();
  const event = { kind: "preToolUse", tool: { kind: "shell", command: "x".repeat(3_000_000) } };
  expect(await (await engine({ config: await guarded() })).dispatch(event)).toMatchObject(DENIED);
  await eventually(() => expect(workers.ended()).toBe(1));
  const [swollen] = threads;
  expect(madeUp.filter(({ thread }) => thread === swollen)).toHaveLength(0);
});

test.for(["typed", "as JSON"])("events are made up for every agent, %s", async (form) => {
  const { engine, madeUp } = await newProcess();
  const { payloadFor, receive } = await import("../../src/agents/index.js");
  const judge = await engine({ config: await guarded() });
  for (const agent of AGENTS) {
    const event = form === "typed" ? SHELL : payloadFor(agent, receive(SHELL, { agent, cwd: "/" }));
    expect(await judge.dispatch(event, { agent }), agent).toMatchObject(DENIED);
    madeUp.length = 0;
    // A sitting ends at the first event that is not judged, so a second round shows that all eight were.
    await vi.waitFor(() => expect(madeUp.length, agent).toBeGreaterThan(10), { timeout: 60_000, interval: 5 });
    const seen = madeUp.map(({ session, event }) => `${session.agent} ${event.tag} ${event.val.action.tag}`);
    const kinds = ["shell", "read", "edit"].flatMap((tool) => [`pre-tool-use ${tool}`, `post-tool-use ${tool}`]);
    expect([...new Set(seen)]).toEqual(kinds.map((kind) => `${agent} ${kind}`));
  }
});

test("no hook, callback or file is touched", async () => {
  const world = makeWorld();
  const lapses = join(world.home, "lapses");
  writeFileSync(lapses, "", { mode: 0o600 });
  const noting = (name: string) => ({ type: "command", command: `echo ${name} >> ~/ran`, statusMessage: name });
  const everywhere = (hooks: object[]) => ({ PreToolUse: [{ hooks }], PostToolUse: [{ hooks }] });
  const asking = { type: "prompt", prompt: "Is it safe?" };
  world.inHome(".config/barbless/hooks.json", {
    logEvents: true,
    hooks: everywhere([await guard(), noting("user"), asking]),
  });
  const removed = world.inHome(".claude/settings.json", { hooks: everywhere([noting("agent")]) });
  world.inProject(".barbless/hooks.json", { hooks: everywhere([noting("project")]) });
  await world.barbless(["trust", "--yes"]);

  const { engine, madeUp, duringTask } = await newProcess(world);
  const callbacks = { onRun: vi.fn(), onProgress: vi.fn(), model: vi.fn(async () => '{"ok": true}') };
  const judge = await engine({ ...callbacks, env: { ...world.env, BARBLESS_LAPSES: lapses } });
  const { runs } = await judge.dispatch(shellEvent("ls", "claude", { cwd: world.project }));
  expect(runs.map(({ status }) => status)).toEqual(Array(5).fill("ok"));
  // Whoever loads the configs next forgets this one's last good copy.
  rmSync(removed);
  const before = stateOf(world.root);
  for (const callback of Object.values(callbacks)) {
    expect(callback).toHaveBeenCalled();
    callback.mockClear();
  }

  await eventually(() => expect(madeUp.length).toBeGreaterThan(SITTING / 4));
  // Closing in a sitting would write what is queued.
  await (madeUp.length < SITTING ? duringTask(judge.close) : judge.close());
  expect(stateOf(world.root)).toEqual(before);
  for (const callback of Object.values(callbacks)) expect(callback).not.toHaveBeenCalled();
});

describe("a real event in a sitting", () => {
  test("is judged by the same worker, from this engine or another, and ends the sitting", async () => {
    const { engine, madeUp, threads, duringTask, pastLoading } = await newProcess();
    const own = await engine({ config: await guarded() });
    // This option is not an embedder's to set.
    const other = await engine({ config: await guarded(), rehearse: false, isRehearsal: true });
    await other.dispatch(SHELL);
    for (const judge of [own, other]) {
      await own.dispatch(SHELL);
      await pastLoading();
      expect(await duringTask(() => judge.dispatch(SHELL))).toMatchObject(DENIED);
    }
    const count = madeUp.length;
    await whileIdle();
    expect(madeUp).toHaveLength(count);
    expect(threads.size).toBe(1);
  });

  test("is judged in a crowd, and when its batch is split", async () => {
    const slow = wasm(await typedGuest("slow", BODIES.loop), { timeout: 0.1, limits: { fuel: 1e15 } });
    const { engine, duringTask } = await newProcess();
    const judge = await engine({ config: hooksOn("PreToolUse", [slow, await guard()]) });
    await judge.dispatch(SHELL);
    const outcomes = await duringTask(() => Promise.all(Array.from({ length: 10 }, () => judge.dispatch(SHELL))));
    for (const outcome of outcomes) {
      expect(outcome).toMatchObject({ decision: "deny", runs: [{ status: "timeout" }, { status: "ok" }] });
    }
  });

  test("goes first when the worker dies under the made-up one", async () => {
    const workers = watchWorkers();
    const { engine, madeUp, duringTask } = await newProcess();
    const judge = await engine({ config: await guarded() });
    await judge.dispatch(SHELL);
    expect(await duringTask(() => judge.dispatch(SHELL), workers.killAll)).toMatchObject(DENIED);
    expect(workers.ended()).toBe(1);
    expect(madeUp).toHaveLength(1);
  });

  test("is not cancelled when the engine that rehearses closes", async () => {
    const { engine, madeUp, duringTask } = await newProcess();
    const closing = await engine({ config: await guarded() });
    const other = await engine({ config: await guarded(), rehearse: false });
    await other.dispatch(SHELL);
    await closing.dispatch(SHELL);
    const [outcome] = await duringTask(() => Promise.all([other.dispatch(SHELL), closing.close()]));
    expect(outcome).toMatchObject(DENIED);
    await whileIdle();
    expect(madeUp).toHaveLength(1);
  });
});

test("closing ends a sitting and the worker", async () => {
  const workers = watchWorkers();
  const { engine, madeUp, duringTask, pastLoading } = await newProcess();
  const judge = await engine({ config: await guarded() });
  await judge.dispatch(SHELL);
  await pastLoading();
  await duringTask(judge.close);
  expect(madeUp).toHaveLength(3);
  await eventually(() => expect(workers.ended()).toBe(1));
});

describe("in a process of its own", () => {
  /** Runs `rest` after one real event. The process must end by itself, and print no error. */
  async function afterOneEvent(world, folder: string, rest: string, env = {}) {
    const program = world.inProject(
      "host.mjs",
      `import { subscribe } from "node:diagnostics_channel";
       import { setTimeout as sleep } from "node:timers/promises";
       import { Piscina } from ${JSON.stringify(repoFile("node_modules/piscina/dist/esm-wrapper.mjs"))};
       import { createEngine } from ${JSON.stringify(join(folder, "dist/index.js"))};
       let madeUp = 0;
       const send = Piscina.prototype.run;
       Piscina.prototype.run = function (task, options) {
         return send.call(this, task, options).finally(() => task.session.id === "rehearsal" && madeUp++);
       };
       const engine = await createEngine({ config: ${JSON.stringify(await guarded())} });
       const judge = async (event) => (await engine.dispatch(event), new WeakRef(event));
       const judged = await judge(JSON.parse(${JSON.stringify(JSON.stringify(shellEvent("ls")))}));
       ${rest}`,
    );
    const { exitCode, stdout, stderr } = await run(process.execPath, ["--expose-gc", program], {
      cwd: world.project,
      env: { ...world.env, ...env },
    });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
    return stdout.trim();
  }

  /** An installation whose stand-in must be built from `source`. */
  function withStandIn(world, source: string) {
    const { folder } = copyOfPackage(world.root);
    for (const part of ["guest-sdk", "patterns"]) cpSync(repoFile(part), join(folder, part), { recursive: true });
    const versions = join(folder, "dist/cache-versions.json");
    writeFile(versions, { ...JSON.parse(readFileSync(versions, "utf8")), readyMade: "other" });
    writeFile(join(folder, "hooks/secret-scan/hook.ts"), source);
    return folder;
  }

  test("a sitting doesn't keep a process alive that never closes its engine", async () => {
    const rest = `while (madeUp === 0) await sleep(1);
      process.on("exit", () => console.log(madeUp));`;
    expect(Number(await afterOneEvent(makeWorld(), repoFile(""), rest))).toBeLessThan(SITTING);
  });

  test("the real event is not held for a sitting", async () => {
    const rest = `while (madeUp === 0) await sleep(1);
      gc();
      console.log(judged.deref());
      await engine.close();`;
    expect(await afterOneEvent(makeWorld(), repoFile(""), rest)).toBe("undefined");
  });

  test("a stand-in that fails leaves no trace", async () => {
    const world = makeWorld();
    const lapses = join(world.root, "lapses");
    writeFileSync(lapses, "", { mode: 0o600 });
    const source = `import { defineHook } from "barbless/guest";
      export default defineHook({ preToolUse() { throw new Error("Broken."); } });`;
    const rest = `while (madeUp === 0) await sleep(10);
      await sleep(300);
      await engine.close();
      console.log(madeUp);`;
    const env = { BARBLESS_LAPSES: lapses };
    expect(await afterOneEvent(world, withStandIn(world, source), rest, env)).toBe("1");
    expect(readFileSync(lapses, "utf8")).toBe("");
    const files = stateOf(world.home).filter(([, , text]) => text !== false);
    expect(files.map(([name, , text]) => [name, JSON.parse(text).runs.length])).toEqual([
      [".local/state/barbless/log/runs.jsonl", 1],
    ]);
  });

  test("closing ends the stand-in's build", async () => {
    const world = makeWorld();
    const source = `import { defineHook } from "barbless/guest";
      for (;;) globalThis.spins = true;
      export default defineHook({});`;
    const rest = `let build;
      subscribe("child_process", ({ process: child }) =>
        child.once("spawn", () => /snapshotter/.test(child.spawnargs) && (build = child)));
      while (!build) await sleep(10);
      build.on("message", () => console.log("built")).on("exit", () => console.log("ended"));
      await engine.close();`;
    expect(await afterOneEvent(world, withStandIn(world, source), rest)).toBe("ended");
  });
});
