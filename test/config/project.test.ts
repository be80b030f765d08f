import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reviewTrust, revokeTrust } from "../../src/index.js";
import { makeWorld, repoFile, run, shellEvent } from "../support/world.js";
import { FILES, load, running } from "./support.js";

function monorepo(marker = ".git/HEAD") {
  const world = makeWorld();
  world.inProject(marker, "{}");
  const [a, b] = ["a", "b"].map((name) => join(world.project, "packages", name));
  for (const folder of [a, b]) mkdirSync(folder, { recursive: true });
  const statuses = async (cwd: string) =>
    (await (await world.engine({ cwd })).dispatch(shellEvent("ls"))).runs.map(({ status }) => status);
  const trust = async (options: object) => (await reviewTrust({ env: world.env, ...options })).approve();
  return { ...world, a, b, statuses, trust };
}

test.for([".git/HEAD", ".barbless/hooks.json"])(
  "each level from the one with %s down to the start is read",
  async (marker) => {
    const world = monorepo(marker);
    for (const level of [".", "packages", "packages/a", "packages/a/deeper", "packages/b"]) {
      world.inProject(join(level, FILES.codex), running(level));
    }
    world.inProject("packages/a/.barbless/hooks.json", running("own"));
    expect((await load({ ...world, project: world.a })).names).toEqual([".", "packages", "own", "packages/a"]);
  },
);

test("a switch doesn't reach the levels above its own", async () => {
  const world = monorepo();
  world.inProject(FILES.claude, running("root"));
  world.inProject(`packages/a/${FILES.claude}`, running("nested"));
  world.inProject("packages/.barbless/hooks.json", { disableAllHooks: true });
  expect((await load({ ...world, project: world.a })).names).toEqual(["root"]);
});

test("dispatch finds the root and the start, whichever of them the agent names", async () => {
  const world = monorepo();
  world.inProject(".barbless/hooks.json", running("root"));
  world.inProject("packages/a/.barbless/hooks.json", running("nested"));
  for (const [event, env] of [
    [shellEvent("ls"), { CLAUDE_PROJECT_DIR: world.a }],
    [shellEvent("ls", "grok", { cwd: world.a }), { GROK_WORKSPACE_ROOT: `${world.project}/` }],
  ]) {
    const { stdout } = await world.barbless(["dispatch", "--json"], { stdin: event, env, cwd: world.b });
    expect(JSON.parse(stdout).runs.map(({ hook }) => hook)).toEqual(["root", "nested"]);
  }
});

test("a nested hook takes its level for the project's folder, and its approval covers the scripts there", async () => {
  const world = monorepo();
  world.inProject(`packages/a/${FILES.claude}`, running('"$CLAUDE_PROJECT_DIR"/one.sh && ./two.sh'));
  for (const name of ["one", "two"]) world.inProject(`packages/a/${name}.sh`, "#!/bin/sh\n");
  await world.trust({ cwd: world.a });
  await world.trust({ cwd: world.b });
  expect(await world.statuses(world.a)).toEqual(["ok"]);
  for (const name of ["one", "two"]) {
    world.inProject(`packages/a/${name}.sh`, "#!/bin/sh\n# changed\n");
    expect(await world.statuses(world.a)).toEqual(["skipped"]);
    world.inProject(`packages/a/${name}.sh`, "#!/bin/sh\n");
  }
  await revokeTrust({ cwd: world.b, env: world.env });
  expect(await world.statuses(world.a)).toEqual(["skipped"]);
});

test("approvals that a folder got as a project of its own still hold, for its own hooks alone", async () => {
  const world = monorepo();
  world.inProject(FILES.claude, running("true"));
  world.inProject(`packages/a/${FILES.claude}`, running("true"));
  await world.trust({ project: world.a });
  expect(await world.statuses(world.a)).toEqual(["skipped", "ok"]);
  await revokeTrust({ cwd: world.a, env: world.env });
  expect(await world.statuses(world.a)).toEqual(["skipped", "skipped"]);
});

// Other systems refuse such names.
test.runIf(process.platform === "linux")(
  "a folder whose name is not UTF-8 keeps the hooks above it, and its own are told of",
  async () => {
    const world = monorepo();
    const odd = (parent: string, rest: string) =>
      Buffer.concat([Buffer.from(`${parent}/caf`), Buffer.of(0xe9), Buffer.from(rest)]);
    const dispatchIn = async (parent: string) => {
      const line = 'cd caf*/src && CLAUDE_PROJECT_DIR=$PWD exec "$@" dispatch --json';
      const args = ["-c", line, "sh", process.execPath, repoFile("dist/cli.cjs")];
      return JSON.parse((await run("/bin/sh", args, { cwd: parent, env: world.env, stdin: shellEvent("ls") })).stdout);
    };
    world.inProject(".barbless/hooks.json", running("exit 2"));
    await world.trust({ cwd: world.project });
    mkdirSync(odd(world.project, "/src"), { recursive: true });
    expect(await dispatchIn(world.project)).toMatchObject({ decision: "deny", messages: [] });

    for (const folder of ["/src", "/.git", "/.barbless"]) mkdirSync(odd(world.root, folder), { recursive: true });
    writeFileSync(odd(world.root, "/.barbless/hooks.json"), JSON.stringify(running("exit 2")));
    expect((await dispatchIn(world.root)).messages).toEqual([expect.stringMatching(/hooks.json: .* not UTF-8/)]);
  },
);
