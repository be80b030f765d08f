// /etc/barbless is placed by a mount namespace. The machine's own /etc is never written.
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { guard, newKey } from "../commands/publishing/support/hooks.js";
import { needProgram } from "../support/programs.js";
import { hooksOn, makeWorld, payload, repoFile, run, shellEvent, writeFile } from "../support/world.js";

const POLICY = { type: "wasm", name: "policy", module: "./policy.wasm" };

function managedWorld(context: TestContext) {
  const bwrap = needProgram(context, "bwrap");
  const world = makeWorld();
  const folder = join(world.root, "etc-barbless");
  writeFile(join(folder, "policy.wasm"), guard());
  const kept = ["passwd", "ld.so.cache", "alternatives"].map((name) => `/etc/${name}`);
  const mounts = ["--dev-bind", "/", "/", "--tmpfs", "/etc", "--bind", folder, "/etc/barbless"];
  mounts.push(...kept.flatMap((path) => ["--ro-bind-try", path, path]));
  const node = (args: string[], { stdin = "" as unknown, env = {} } = {}) =>
    run(bwrap, [...mounts, process.execPath, ...args], { stdin, cwd: world.project, env: { ...world.env, ...env } });
  const barbless = (args: string[], options = {}) => node([repoFile("dist/cli.cjs"), ...args], options);
  const event = shellEvent("ls", "claude", { cwd: world.project });
  return {
    ...world,
    node,
    barbless,
    file: join(folder, "hooks.json"),
    manage: (config: unknown) => writeFile(join(folder, "hooks.json"), config),
    own: (config: unknown) => world.inHome(".config/barbless/hooks.json", config),
    judge: async (flags: string[] = [], options = {}) =>
      JSON.parse((await barbless(["dispatch", "--json", ...flags], { stdin: event, ...options })).stdout),
  };
}

test("its hooks run first, and no switch, flag or variable turns them off", async (context) => {
  const world = managedWorld(context);
  world.manage(hooksOn("PreToolUse", [POLICY]));
  const mine = { type: "command", name: "mine", command: "true" };
  world.own(hooksOn("PreToolUse", [mine, { ...POLICY, module: "/etc/barbless/policy.wasm", enabled: false }]));
  expect(await world.judge()).toMatchObject({ decision: "deny", runs: [{ hook: "policy" }, { hook: "mine" }] });

  const off = { disableAllHooks: true };
  world.inProject(".barbless/hooks.json", off);
  const flags = ["--config", world.own(off), "--sources", "grok"];
  const env = { XDG_CONFIG_HOME: world.root, XDG_CONFIG_DIRS: world.root };
  for (const outcome of [await world.judge(), await world.judge(flags, { env })]) {
    expect(outcome).toMatchObject({ decision: "deny", runs: [{ hook: "policy" }] });
  }
});

test("no choice or exception of the user's reaches its hooks", async (context) => {
  const world = managedWorld(context);
  // What the user could do while the hook was their own is still on record when the organisation takes it over.
  world.own(hooksOn("PreToolUse", [{ ...POLICY, module: "/etc/barbless/policy.wasm" }]));
  await world.judge();
  expect(await world.barbless(["allow-once", "--always", "--yes"])).toMatchObject({ exitCode: 0 });
  expect((await world.judge()).decision).toBe("pass");
  expect(await world.barbless(["disable", "policy"])).toMatchObject({ exitCode: 0 });
  world.own({});
  world.manage(hooksOn("PreToolUse", [POLICY]));

  const { stdout, stderr } = await world.barbless(["dispatch"], {
    stdin: shellEvent("ls", "claude", { cwd: world.project }),
  });
  expect(stdout + stderr).toContain("No exception or switch of the user's lifts that.");
  for (const command of ["allow-once --yes", "disable policy --project", "remove policy"]) {
    expect(await world.barbless(command.split(" ")), command).toMatchObject({ exitCode: 1 });
  }
  expect((await world.judge()).decision).toBe("deny");
});

test("where its hook shares a name with the user's, only an owner that --of takes is suggested", async (context) => {
  const world = managedWorld(context);
  world.manage(hooksOn("PreToolUse", [{ type: "command", name: "policy", command: "exit 2" }]));
  world.own(hooksOn("PreToolUse", [{ type: "command", name: "policy", command: "true" }]));
  expect((await world.barbless(["disable", "policy"])).stderr).toContain("Say which, with --of user.");
  expect(await world.barbless(["disable", "policy", "--of", "user"])).toMatchObject({ exitCode: 0 });
  expect((await world.judge()).decision).toBe("deny");
});

test("while it can't be read, every call says so, and its last good version holds", async (context) => {
  const world = managedWorld(context);
  const told = { messages: expect.arrayContaining([expect.stringContaining("/etc/barbless/hooks.json")]) };
  symlinkSync("gone.json", world.file);
  expect(await world.judge()).toMatchObject({ decision: "pass", ...told });
  rmSync(world.file);
  world.manage({ ...hooksOn("PreToolUse", [POLICY]), allowedSigners: [] });
  expect((await world.judge()).messages).toEqual([]);

  rmSync(world.file);
  mkdirSync(world.file);
  world.own(hooksOn("PreToolUse", [{ type: "command", command: "true" }]));
  // One engine tells a mistake once, so only its later calls show the reminder.
  const program = `
    const { createEngine } = await import(${JSON.stringify(repoFile("dist/index.js"))});
    const engine = await createEngine();
    const outcomes = [];
    for (const event of JSON.parse(process.argv[2])) outcomes.push(await engine.dispatch(event));
    await engine.close();
    console.log(JSON.stringify(outcomes));`;
  const events = [shellEvent("ls"), shellEvent("ls"), payload("claude-code/UserPromptSubmit")];
  const { stdout } = await world.node([writeFile(join(world.root, "agent.mjs"), program), JSON.stringify(events)]);
  const denied = { decision: "deny", runs: [{ status: "ok" }, { status: "skipped" }], ...told };
  expect(JSON.parse(stdout)).toMatchObject([denied, denied, told]);
});

test("it limits signers, grants and classic hooks, by what a module really holds", async (context) => {
  const world = managedWorld(context);
  const [ours, theirs] = [newKey(), newKey()];
  const hook = (name: string, key?: typeof ours, grants = {}) => {
    const module = world.inHome(`${name}.wasm`, guard({}, key));
    return { type: "wasm", name, module, signer: ours.signer, grants };
  };
  world.own(
    hooksOn("PreToolUse", [
      hook("signed", ours, { read: ["src/**"], net: ["audit.example"] }),
      hook("greedy", ours, { net: ["other.example"] }),
      hook("foreign", theirs),
      hook("unsigned"),
      { type: "command", name: "classic", command: "true" },
    ]),
  );
  const running = async (config: object) => {
    world.manage({ ...hooksOn("PreToolUse", [POLICY]), ...config });
    return (await world.judge()).runs.flatMap(({ hook, status }) => (status === "ok" ? hook : [])).join(" ");
  };
  const limits = { allowedSigners: [ours.signer], allowedGrants: { read: true, net: ["audit.example"] } };
  expect(await running({ allowedSigner: [ours.signer] })).toBe("policy");
  expect(await running({ allowedGrants: { nett: true }, allowClassicHooks: true })).toBe(
    "policy foreign unsigned classic",
  );
  expect(await running(limits)).toBe("policy signed");
  expect((await world.judge()).messages.join("\n")).toMatch(/greedy was skipped.*net:other\.example.*allowedGrants/);
  expect((await world.barbless(["add", join(world.home, "foreign.wasm"), "--yes"])).stderr).toContain("allowedSigners");
});

test("add writes it, and it has no say in a hook's own tests", async (context) => {
  const world = managedWorld(context);
  const file = world.inProject("guard.wasm", guard());
  expect((await world.barbless(["add", file, "--organisation", "--yes"])).stdout).toContain("/etc/barbless/hooks.json");
  expect((await world.judge()).decision).toBe("deny");

  world.inProject("quiet.cases.json", { version: 1, cases: [{ shell: "ls", expect: "pass" }] });
  const quiet = world.inProject("quiet.wasm", guard({ events: { PreToolUse: "Read" } }));
  expect(await world.barbless(["test", quiet, "--agent", "claude"])).toMatchObject({ exitCode: 0 });
});

test("a command of its own that the depth's variable stops is told, and blocks if it asked to", async (context) => {
  const world = managedWorld(context);
  const messages = [expect.stringMatching(/audit hit a limit.*BARBLESS_HOOK_DEPTH/)];
  for (const [onFailure, decision] of Object.entries({ continue: "pass", block: "deny" })) {
    world.manage(hooksOn("PreToolUse", [{ type: "command", name: "audit", command: "true", onFailure }]));
    expect(await world.judge([], { env: { BARBLESS_HOOK_DEPTH: "3" } })).toMatchObject({ decision, messages });
  }
});

test("its hooks don't run for a rehearsal's made-up events", async (context) => {
  const world = managedWorld(context);
  const noting = { type: "command", command: "echo ran >> ~/ran" };
  world.manage({ hooks: { PreToolUse: [{ hooks: [POLICY, noting] }], PostToolUse: [{ hooks: [noting] }] } });
  const program = world.inHome(
    "host.mjs",
    `import { Piscina } from ${JSON.stringify(repoFile("node_modules/piscina/dist/esm-wrapper.mjs"))};
     import { createEngine } from ${JSON.stringify(repoFile("dist/index.js"))};
     const engine = await createEngine();
     await engine.dispatch({ kind: "preToolUse", tool: { kind: "shell", command: "ls" } });
     const alive = setTimeout(() => process.exit(1), 60_000);
     const send = Piscina.prototype.run;
     let madeUp = 0;
     Piscina.prototype.run = function (task) {
       if (++madeUp === 10) clearTimeout(alive);
       return send.call(this, task);
     };`,
  );
  expect(await world.node([program])).toMatchObject({ exitCode: 0, stderr: "" });
  expect(readFileSync(join(world.home, "ran"), "utf8")).toBe("ran\n");
});
