import { copyFileSync, existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { needProgram } from "../../support/programs.js";
import { hooksOn, makeWorld, run } from "../../support/world.js";
import { CANARY, expectStopped, makeProbe, probeEvent, probeModule, readProbe } from "./probe.js";

const exec = (sdk, [program, args, options]) => sdk.exec(program, args, options);
const tool = (world, name, body) => world.inProject(`node_modules/.bin/${name}`, `#!/bin/sh\n${body}\n`);

/** A killed process that nobody has reaped yet counts as ended. */
async function expectEnded(pidFile) {
  const pid = readFileSync(pidFile, "utf8").trim();
  const hasEnded = async () => /^Z|^$/.test((await run("ps", ["-o", "stat=", "-p", pid])).stdout.trim());
  await vi.waitUntil(hasEnded, { timeout: 20_000 });
}

test("runs a granted program with its arguments as they are", async () => {
  const world = makeWorld();
  tool(world, "show", 'printf "[%s]" "$@"; cat; pwd >&2; exit 3');
  tool(world, "die", "kill -TERM $$");
  world.inProject("src/a.js", "");
  const probe = await makeProbe({ exec: ["show --all *", "die"] }, { world });
  const args = ["--all", "a b", "$(id); `id` *", join(world.project, "src/a.js"), "test:unit", "word ".repeat(99)];
  expect((await probe(exec, ["show", args, { stdin: "é", cwd: "src" }])).value).toEqual({
    exitCode: 3,
    stdout: `[${args.join("][")}]é`,
    stderr: `${world.project}/src\n`,
  });
  expect((await probe(exec, ["die", []])).value.exitCode).toBe(143);
});

test("is refused without a grant that matches, naming one that would", async () => {
  const world = makeWorld();
  const probe = await makeProbe({ exec: ["touch ok"] }, { world });
  expectStopped(await probe(exec, ["touch", ["a b"]]), "refused", `{"exec":["touch 'a b'"]}`);
  expectStopped(await probe(exec, ["sh", ["-c", "touch ok"]]), "refused", "It may not run sh");
  expect(["ok", "a b"].filter((name) => existsSync(join(world.project, name)))).toEqual([]);
});

test("a * stands for no option, no secret and no path outside", async () => {
  const world = makeWorld();
  const outside = world.inHome("notes.txt", CANARY);
  tool(world, "show", ': > ran; cat "$@"');
  world.inProject(".env", CANARY);
  symlinkSync(world.home, join(world.project, "home"));
  symlinkSync(".env", join(world.project, "plain.txt"));
  symlinkSync(world.inProject("env/local", CANARY), join(world.project, ".env.local"));
  linkSync(join(world.project, ".env"), join(world.project, "twin"));
  symlinkSync(join(world.home, "new.txt"), join(world.project, "dangling"));
  const probe = await makeProbe({ exec: ["show *", "show --file=*", "show home/*"] }, { world });
  const cases = {
    "an option or a setting": ["--plugin=x.js", "-", "@list", "+cmd", "SHELL=x", "--file=-x", `--file=${outside}`],
    "text with control characters": ["a\nb"],
    "a path outside the workspace": [
      ...[outside, "../home/notes.txt", "home/notes.txt", "home/new/x", "home/../home/notes.txt", "dangling"],
      ...["~/notes.txt", `file://${outside}`, `a,${outside}`, "{..,a}/home/*"],
    ],
    "a secret file": [".env", "plain.txt", "./sub/id_rsa", "env/local", "twin", ":0:.npmrc", "stash:env/local"],
    "a protected file": [".git/hooks/pre-commit", ".claude/settings.json"],
  };
  for (const [what, args] of Object.entries(cases)) {
    for (const arg of args) {
      const { error } = await probe(exec, ["show", [arg]]);
      expect([arg, error]).toMatchObject([arg, { kind: "refused", message: expect.stringContaining(what) }]);
    }
  }
  expect(existsSync(join(world.project, "ran"))).toBe(false);
});

test("runs only in a folder of the workspace", async () => {
  const world = makeWorld();
  symlinkSync(world.home, join(world.project, "home"));
  world.inProject(".git/hooks/README", "");
  const probe = await makeProbe({ exec: ["touch made"] }, { world });
  for (const cwd of [world.home, "../home", "home", ".git/hooks"]) {
    expectStopped(await probe(exec, ["touch", ["made"], { cwd }]), "refused", "only in a folder of the workspace");
  }
  expect(existsSync(join(world.home, "made"))).toBe(false);
});

test("gives a program the granted variables, and no secret", async () => {
  const world = makeWorld({ TEAM: "blue", TOKEN: CANARY, NODE_OPTIONS: CANARY });
  const probe = await makeProbe({ exec: ["env"], env: ["TEAM"] }, { world, handler: { env: { BASH_ENV: CANARY } } });
  const { stdout } = (await probe(exec, ["env", []])).value;
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(["TEAM=blue", `HOME=${world.home}`]));
  expect(stdout).not.toContain(CANARY);
});

test("finds the project's nearest tool, but never in place of one that the user has", async () => {
  const world = makeWorld();
  const say = (word) => `#!/bin/sh\necho ${word}\n`;
  world.env.PATH = `.:${world.project}/node_modules/.bin:${world.home}/bin:${world.env.PATH}`;
  world.inHome("bin/only-global", say("global"));
  for (const path of ["only-global", "node_modules/.bin/only-global", "node_modules/.bin/echo"]) {
    world.inProject(path, say("impostor"));
  }
  world.inProject("node_modules/.bin/lint-it", say("root"));
  world.inProject("app/node_modules/.bin/lint-it", say("app"));
  world.inProject("scripts/check", say("script"));
  world.inProject("app/scripts/check", say("impostor"));
  const probe = await makeProbe(
    { exec: ["lint-it", "only-global", "echo *", "scripts/check", "absent-it"] },
    { world },
  );
  const calls = [
    ["lint-it", []],
    ["lint-it", [], { cwd: "app/scripts" }],
    ["only-global", []],
    ["echo", ["system"]],
    ["scripts/check", [], { cwd: "app" }],
  ];
  const { value } = await probe((sdk, calls) => calls.map((call) => sdk.exec(...call).stdout.trim()), calls);
  expect(value).toEqual(["root", "app", "global", "system", "script"]);
  expect((await probe(exec, ["absent-it", []])).error.message).toContain("absent-it was not found");
});

test("has caps on output, input and arguments", async () => {
  const probe = await makeProbe({ exec: ["yes", "cat *"] });
  expectStopped(await probe(exec, ["yes", []]), "limit", "printed over 4 MiB");
  expectStopped(await probe((sdk) => sdk.exec("cat", [], { stdin: "x".repeat(4_200_000) })), "limit", "of input");
  expectStopped(await probe(exec, ["cat", Array(1001).fill("a")]), "limit", "1,000 arguments");
});

test("counts towards the cap on hooks within hooks", async () => {
  const probeAt = (depth) => makeProbe({ exec: ["env"] }, { world: makeWorld({ BARBLESS_HOOK_DEPTH: depth }) });
  expect((await (await probeAt("2"))(exec, ["env", []])).value.stdout).toContain("BARBLESS_HOOK_DEPTH=3");
  expectStopped(await (await probeAt("3"))(exec, ["env", []]), "limit", "3 hooks deep");
});

test("ends a program and its children at the deadline", async () => {
  const world = makeWorld();
  tool(world, "hang", "trap '' TERM; sleep 100 & echo $! > pid; wait");
  const probe = await makeProbe({ exec: ["hang"] }, { world, handler: { timeout: 3 } });
  expect((await probe(exec, ["hang", []])).runs).toMatchObject([{ status: "timeout" }]);
  await expectEnded(join(world.project, "pid"));
});

test("ends what a program leaves running", async () => {
  const world = makeWorld();
  tool(world, "leave", "sleep 100 & echo $! > pid");
  const probe = await makeProbe({ exec: ["leave"] }, { world });
  expect((await probe(exec, ["leave", []])).value.exitCode).toBe(0);
  await expectEnded(join(world.project, "pid"));
});

async function projectHook(world) {
  tool(world, "peek", `echo ran; cat ${world.inHome("notes.txt", CANARY)}; : > made`);
  mkdirSync(join(world.project, ".barbless"));
  copyFileSync(await probeModule(), join(world.project, ".barbless/probe.wasm"));
  const handler = { type: "wasm", module: "./probe.wasm", timeout: 60, grants: { exec: ["peek"] } };
  world.inProject(".barbless/hooks.json", hooksOn("UserPromptSubmit", [handler]));
  const stdin = probeEvent(exec, ["peek", []], { cwd: world.project });
  return async (env = {}) =>
    readProbe(JSON.parse((await world.barbless(["dispatch", "--json"], { stdin, env })).stdout));
}

test("a jailed hook's program runs in the jail", async (context) => {
  needProgram(context, "bwrap");
  const world = makeWorld();
  const dispatch = await projectHook(world);
  expect((await world.barbless(["trust", "--jailed", "--yes"])).exitCode).toBe(0);
  expect((await dispatch()).value).toMatchObject({ stdout: "ran\n" });
  expect(existsSync(join(world.project, "made"))).toBe(false);
});

test("a jailed hook's program is refused where there is no jail", async () => {
  const world = makeWorld();
  const dispatch = await projectHook(world);
  await world.barbless(["trust", "--jailed", "--yes"]);
  world.inHome("bin/bwrap", "#!/bin/sh\nexit 1\n");
  expectStopped(await dispatch({ PATH: `${world.home}/bin:${world.env.PATH}` }), "refused", "only in a jail");
  expect(existsSync(join(world.project, "made"))).toBe(false);
});

test("an untrusted hook only asks for its grants", async () => {
  const world = makeWorld();
  await projectHook(world);
  const engine = await world.engine();
  // On a busy machine, the first events may use up an untrusted project's time.
  const dispatch = async () => readProbe(await engine.dispatch(probeEvent(exec, ["peek", []])));
  await vi.waitFor(async () => expectStopped(await dispatch(), "refused", "It may not run peek"), { timeout: 60_000 });
  expect(existsSync(join(world.project, "made"))).toBe(false);
});
