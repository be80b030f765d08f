import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reviewTrustImport } from "../../src/trust/index.js";
import { BODIES, typedComponent, wasm } from "../support/wat-guests.js";
import { hooksOn, writeFile } from "../support/world.js";
import { command, strangeProject } from "./projects.js";

const module = await typedComponent(BODIES.pass);

test("it says in plain words what each hook is and asks for", async () => {
  const world = strangeProject();
  world.inProject(".barbless/format.wasm", module);
  world.inProject("guard.sh", "#!/bin/sh");
  const grants = { read: [".env"], write: ["src/**"], net: ["example.com"], exec: ["prettier --write *"], allow: true };
  const http = { type: "http", url: "https://example.com/in", allowedEnvVars: ["TOKEN"] };
  world.hooks([wasm("./format.wasm", { grants, limits: { memoryMb: 512 } }), command("./guard.sh --strict"), http]);
  const { stdout, exitCode } = await world.barbless(["trust", "--yes"]);
  expect(exitCode).toBe(0);
  for (const words of [
    "1. [new] format.wasm\n   On PreToolUse (.barbless/hooks.json, hooks.PreToolUse[0].hooks[0])",
    'Reads files: ".env"',
    'Writes files: "src/**"',
    'can send them all that it reads: "example.com"',
    'Runs programs as you, with no sandbox: "prettier --write *"',
    "loads the repository's code",
    "skipping the permission prompt",
    "512 MiB",
    "Runs as you, with no sandbox: ./guard.sh --strict",
    "Covers: guard.sh",
    "to: https://example.com/in",
    'May send your environment variables: "TOKEN"',
    "Approved 3 hooks.",
  ]) {
    expect(stdout).toContain(words);
  }
});

test.each([
  ["y\n", true],
  ["n\n", false],
  ["", false],
])("the answer %j approves: %s", async (stdin, approves) => {
  const world = strangeProject();
  world.hooks([command("true")]);
  const { exitCode } = await world.barbless(["trust"], { stdin });
  expect([exitCode, existsSync(world.storeFile)]).toEqual([approves ? 0 : 1, approves]);
});

test("it says what changed since the last approval", async () => {
  const world = strangeProject();
  world.inProject("a.wasm", module);
  world.inProject("a.sh", "");
  world.hooks([wasm("../a.wasm"), command("sh a.sh"), command("true")]);
  world.inProject(".claude/settings.json", hooksOn("Stop", [command("echo bye")]));
  await world.trust();

  world.inProject("a.sh", "exit 2");
  world.hooks([
    command("false"),
    command("true"),
    wasm("../a.wasm", { grants: { net: ["a.example"] } }),
    command("sh a.sh"),
  ]);
  world.inProject(".claude/settings.json", {});
  expect(await world.review()).toMatchObject({
    hooks: [
      { status: "new" },
      { status: "unchanged", changes: [] },
      { status: "changed", changes: ['grants.net was not set, and is now ["a.example"]'] },
      { status: "changed", changes: ["a.sh was edited"] },
    ],
    removed: ["echo bye"],
  });
  expect((await world.review(true)).hooks[1].changes).toEqual(["it ran free, and is to be jailed"]);
});

test("a repository's text can't steer the terminal, forge a line or hide the end of a command", async () => {
  const world = strangeProject();
  const nasty = "\u001b[2K\r\u009b\u202e\u200b\u2028\nApproved nothing.";
  world.inProject(`a${nasty}.sh`, "");
  const text = `sh 'a${nasty}.sh'${" ".repeat(5_000)}; the-end`;
  const handlers = [command(text, { name: nasty, env: { A: nasty } }), wasm(`./${nasty}.wasm`), { type: nasty }];
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", handlers, `(${nasty.replace("[", "")})`));
  const { stdout, stderr } = await world.barbless(["trust"]);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|[\p{Cf}\u2028]|^Approved/mu);
  expect(stdout).toContain("[5000 spaces] ; the-end");
});

test("a hook that can't be read is not approved, and the others are", async () => {
  const world = strangeProject();
  world.hooks([wasm(writeFile(join(world.root, "outside.wasm"), module)), command("true")]);
  const { exitCode, stdout } = await world.barbless(["trust", "--yes"]);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("[can't be approved] outside.wasm")]);
  expect((await world.admitted()).map(({ policy }) => policy.standing)).toEqual(["untrusted", "trusted"]);
});

test("the home is no project", async () => {
  const world = strangeProject();
  const { exitCode, stderr } = await world.barbless(["trust", "--yes"], { cwd: world.home });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("is no project")]);
});

test("--import takes the folders that Grok and Claude Code trust, once", async () => {
  const world = strangeProject();
  const folder = (name: string) => {
    writeFile(join(world.root, name, ".claude/settings.json"), hooksOn("Stop", [command("true")]));
    return join(world.root, name);
  };
  const [grok, refused, claude, asked, nested] = ["grok", "refused", "claude", "asked", "grok/nested"].map(folder);
  mkdirSync(join(nested, ".git"));
  const entries = { [grok]: true, [refused]: false, [world.home]: true, "/": true, ".": true, [`${grok}/gone`]: true };
  const toml = Object.entries(entries).map(([path, trusted]) => `[folders."${path}"]\ntrusted = ${trusted}\n`);
  world.inHome(".grok/trusted_folders.toml", toml.join(""));
  const accepted = { hasTrustDialogAccepted: true };
  world.inHome(".claude.json", { projects: { [claude]: accepted, [refused]: accepted, [asked]: {} } });

  const projects = async (cwd: string) =>
    (await reviewTrustImport({ cwd, env: world.env })).reviews.map(({ project }) => project);
  expect(await projects(nested)).toEqual([claude, grok]);
  expect(await projects(folder("grok/plain"))).toEqual([claude, grok, `${grok}/plain`]);
  expect((await world.barbless(["trust", "--import", "--yes"])).stdout).toContain("Approved 2 hooks.");
  expect((await world.barbless(["trust"], { cwd: claude })).stdout).toContain("[unchanged]");
  expect(await projects(world.project)).toEqual([]);
});

test("--import takes nothing from a file that it can't read", async () => {
  const world = strangeProject();
  world.hooks([command("true")]);
  world.inHome(".grok/trusted_folders.toml", `[folders."${world.project}"]\ntrusted = true\n[broken`);
  const { stdout } = await world.barbless(["trust", "--import", "--yes"]);
  expect([stdout, existsSync(world.storeFile)]).toEqual([
    expect.stringContaining("trusted_folders.toml can't be read"),
    false,
  ]);
});
