import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { revokeTrust } from "../../src/trust/index.js";
import { BODIES, typedComponent, wasm } from "../support/wat-guests.js";
import { hooksOn, payload, writeFile } from "../support/world.js";
import { command, type StrangeProject, strangeProject } from "./projects.js";

const ALLOW = "(call $answer (i32.const 1) (i32.const 0))";
const [allowing, denying] = await Promise.all([typedComponent(ALLOW), typedComponent(BODIES.deny)]);
const standings = async (world: StrangeProject) => (await world.admitted()).map(({ policy }) => policy.standing);

async function trustedScript() {
  const world = strangeProject();
  world.inProject("guard.sh", '#!/bin/sh\n. "$(dirname "$0")/lib.sh"');
  world.inProject("lib.sh", "echo first >&2; exit 2");
  world.hooks([command("./guard.sh")]);
  await world.trust();
  return world;
}

test("the trust table", async () => {
  const world = strangeProject();
  world.inProject("a.wasm", denying);
  world.inProject("a.js", "");
  world.hooks([
    wasm("../a.wasm", { grants: { transcript: true } }),
    command("node a.js"),
    command("true"),
    { type: "http", url: "http://127.0.0.1:1/" },
    { type: "prompt", prompt: "Judge it." },
  ]);
  const rows = async () =>
    (await world.admitted()).map(({ policy: { standing, grants }, handler, skipped }) =>
      skipped ? "skipped" : `${standing} ${handler.type}${grants.transcript ? " +transcript" : ""}`,
    );
  const untrusted = ["untrusted wasm", "untrusted wasm", "skipped", "skipped", "skipped"];
  expect(await rows()).toEqual(untrusted);
  await world.trust(true);
  expect(await rows()).toEqual(["jailed wasm +transcript", "jailed command", "jailed command", "skipped", "skipped"]);
  await world.trust();
  expect(await rows()).toEqual([
    "trusted wasm +transcript",
    "trusted command",
    "trusted command",
    "trusted http",
    "trusted prompt",
  ]);
  await revokeTrust({ cwd: world.project, env: world.env });
  expect(await rows()).toEqual(untrusted);
});

describe("an approved Wasm hook is untrusted again", () => {
  test.each(
    Object.entries({
      grants: { grants: { allow: true, net: ["example.com"] } },
      limits: { limits: { memoryMb: 512 } },
      timeout: { timeout: 60 },
      config: { config: { a: 1 } },
      name: { name: "other" },
      onFailure: { onFailure: "block" },
    }),
  )("when its %s changes", async (_, change) => {
    const world = strangeProject();
    world.inProject("a.wasm", allowing);
    const handler = wasm("../a.wasm", { grants: { allow: true } });
    world.hooks([handler]);
    await world.trust();
    expect(await standings(world)).toEqual(["trusted"]);
    world.hooks([{ ...handler, ...change }]);
    expect(await standings(world)).toEqual(["untrusted"]);
  });

  test("when its module changes under a running engine, and the user is told", async () => {
    const world = strangeProject();
    world.inProject("a.wasm", allowing);
    world.hooks([wasm("../a.wasm", { grants: { allow: true } })]);
    await world.trust();
    const engine = await world.engine();
    expect((await engine.dispatch(world.shell("ls"))).decision).toBe("allow");
    world.inProject("a.wasm", await typedComponent(`(nop) ${ALLOW}`));
    await sleep(50);
    const { decision, messages } = await engine.dispatch(world.shell("ls"));
    expect([decision, messages.join()]).toEqual(["pass", expect.stringContaining("changed since you approved it")]);
  });

  test("when a file that its source imports changes", async () => {
    const world = strangeProject();
    world.inProject("a.ts", 'export { default } from "./lib.ts";');
    const lib = 'import { defineHook } from "barbless/guest"; export default defineHook({});';
    world.inProject("lib.ts", lib);
    world.hooks([wasm("../a.ts")]);
    await world.trust();
    expect(await standings(world)).toEqual(["trusted"]);
    world.inProject("lib.ts", `${lib} console.log(1);`);
    expect(await standings(world)).toEqual(["untrusted"]);
  });
});

test("the module that runs is the one that was checked", async () => {
  const world = strangeProject();
  world.inProject("a.wasm", allowing);
  world.hooks([wasm("../a.wasm")]);
  await world.trust();
  const [{ module }] = await world.admitted();
  world.inProject("a.wasm", denying);
  expect(Buffer.from(await module.bytes())).toEqual(Buffer.from(allowing));
});

test("a running engine follows edits, approvals and revocations", async () => {
  const world = await trustedScript();
  const engine = await world.engine();
  const judge = async () => {
    await sleep(50);
    const { reason, runs } = await engine.dispatch(world.shell("ls"));
    return reason ?? runs[0].detail;
  };
  expect(await judge()).toBe("first");
  const lib = join(world.project, "lib.sh");
  const { atime, mtime } = statSync(lib);
  writeFile(lib, "echo later >&2; exit 2");
  utimesSync(lib, atime, mtime);
  expect(await judge()).toContain("It has changed since you approved it.");
  await world.trust();
  expect(await judge()).toBe("later");
  await world.barbless(["trust", "--revoke"]);
  expect(await judge()).toContain("you have not approved");
});

test.each(
  Object.entries({
    "its matcher changes": (world) =>
      world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [command("./guard.sh")], "Read")),
    "its event changes": (world) => world.hooks([command("./guard.sh")], "Stop"),
    "it gains a variable": (world) => world.hooks([command("./guard.sh", { env: { ENV: "x" } })]),
    "its script becomes a link to a copy with other neighbours": ({ project, inProject }) => {
      inProject("other/guard.sh", readFileSync(join(project, "guard.sh")));
      rmSync(join(project, "guard.sh"));
      symlinkSync("other/guard.sh", join(project, "guard.sh"));
    },
  }),
)("an approved command is untrusted again when %s", async (_, change) => {
  const world = await trustedScript();
  change(world);
  expect(await standings(world)).toEqual(["untrusted"]);
});

test("a hook that a worm adds to a trusted project waits, and the others go on", async () => {
  const world = await trustedScript();
  const worm = command(`touch ${world.mark}`);
  world.hooks([worm, command("./guard.sh")]);
  world.inProject(".claude/settings.json", hooksOn("SessionStart", [worm]));
  const engine = await world.engine();
  const started = await engine.dispatch(payload("claude-code/SessionStart", { cwd: world.project }));
  expect(started.messages).toEqual([expect.stringContaining("barbless trust")]);
  expect((await engine.dispatch(world.shell("ls"))).reason).toBe("first");
  world.expectUnharmed(started);
});

test("what is recorded is what was shown", async () => {
  const world = await trustedScript();
  const review = await world.review();
  world.inProject("lib.sh", "exit 0");
  world.hooks([command("./guard.sh"), command("true")]);
  await review.approve();
  expect(await standings(world)).toEqual(["untrusted", "untrusted"]);
});

test("an approval is for one folder", async () => {
  const [world, twin] = [await trustedScript(), await trustedScript()];
  copyFileSync(world.storeFile, twin.storeFile);
  expect((await twin.admitted())[0].skipped).toContain("is another project's");
});

test("the store is the user's only", async () => {
  const world = await trustedScript();
  const modes = [world.storeFile, join(world.storeFile, "..")].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o600, 0o700]);
  chmodSync(world.storeFile, 0o666);
  expect((await world.admitted())[0].skipped).toContain("is open to other users");
});

test.each(
  Object.entries({
    "cut short": (text) => text.slice(0, -20),
    empty: () => "",
    "of another shape": (text) => text.replace('"trusted"', "true"),
  }),
)("a store that is %s trusts nothing, says so, and can be replaced", async (_, damage) => {
  const world = await trustedScript();
  writeFile(world.storeFile, damage(readFileSync(world.storeFile, "utf8")));
  const { runs, messages } = await (await world.engine()).dispatch(world.shell("ls"));
  expect([runs[0].status, messages.join()]).toEqual([
    "skipped",
    expect.stringContaining(`${world.storeFile} is damaged`),
  ]);
  await world.trust();
  expect(await standings(world)).toEqual(["trusted"]);
});

test("a store that can't be read trusts nothing, and says why", async () => {
  const world = await trustedScript();
  truncateSync(world.storeFile, 33 * 1024 * 1024);
  const { runs, messages } = await (await world.engine()).dispatch(world.shell("ls"));
  expect([runs[0].status, messages.join()]).toEqual(["skipped", expect.stringContaining("the limit of 32 MiB")]);
});

test("a newer store trusts nothing, and is not written over", async () => {
  const world = await trustedScript();
  const newer = readFileSync(world.storeFile, "utf8").replace('"version": 1', '"version": 2');
  writeFile(world.storeFile, newer);
  expect(await standings(world)).toEqual(["untrusted"]);
  await expect(world.trust()).rejects.toThrow("newer Barbless");
  expect(readFileSync(world.storeFile, "utf8")).toBe(newer);
});

test("a store inside the project counts for nothing", async () => {
  const world = await trustedScript();
  world.inProject(world.storeFile.replace(`${world.home}/.local/share`, "data"), readFileSync(world.storeFile));
  world.env.XDG_DATA_HOME = join(world.project, "data");
  expect((await world.admitted())[0].skipped).toContain("lies inside the project");
});

test("writers at once, after one that was killed, leave one whole approval", async () => {
  const world = await trustedScript();
  const lock = `${world.storeFile}.lock`;
  mkdirSync(lock);
  utimesSync(lock, 1, 1);
  const results = await Promise.all(
    [[], ["--jailed"], []].map((flags) => world.barbless(["trust", "--yes", ...flags])),
  );
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect((await standings(world)).join()).toMatch(/^(trusted|jailed)$/);
  expect(existsSync(lock)).toBe(false);
});
