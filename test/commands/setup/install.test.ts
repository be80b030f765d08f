import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PROFILES } from "../../../src/agents/profiles.js";
import { clientFor, isInstalled, readInstallation } from "../../../src/agents/setup/index.js";
import { install, uninstall } from "../../../src/commands/setup/install.js";
import { KINDRED } from "../../agents/events.js";
import { copyOfPackage, guardedWorld, isDenial } from "../../server/server-world.js";
import { seeded } from "../../support/fuzz.js";
import { hooksOn, makeWorld, run, shellEvent, writeFile } from "../../support/world.js";

const read = (file: string) => readFileSync(file, "utf8");
const MINE = hooksOn("PreToolUse", [{ type: "command", command: "./mine.sh" }], "Bash");

test.for([
  ["claude", ".claude/settings.json", "PreToolUse", 660, "Open a new terminal"],
  ["grok", ".grok/hooks/barbless.json", "PreToolUse", 660, "The launcher is"],
  ["codex", ".codex/hooks.json", "PreToolUse", 660, "/hooks"],
  ["gemini", ".gemini/settings.json", "BeforeTool", 660_000, "doesn't trust"],
])("install %s, twice, and uninstall", async ([agent, path, event, timeout, advice]) => {
  const world = makeWorld();
  const file = join(world.home, path);
  const dry = await world.barbless(["install", agent, "--dry-run"]);
  expect(dry.stdout).toMatch(/^\+.*barbless-client/m);
  expect(readdirSync(world.home)).toEqual([]);

  const { stdout } = await world.barbless(["install", agent]);
  expect(stdout).toContain(advice);
  const once = read(file);
  const handler = { timeout, command: expect.stringContaining(`--agent ${agent}`) };
  expect(JSON.parse(once).hooks[event]).toMatchObject([{ hooks: [handler] }]);
  expect((await world.barbless(["install", agent])).stdout).toContain("already installed");
  expect(read(file)).toBe(once);

  await world.barbless(["uninstall"]);
  expect(existsSync(file) ? read(file) : "gone").toBe(agent === "grok" ? "gone" : "{}\n");
});

test.for([
  ["compact", JSON.stringify({ ...MINE, model: "x" })],
  ["tabs and CRLF", `${JSON.stringify({ model: "x", ...MINE }, null, "\t").replaceAll("\n", "\r\n")}\r\n`],
  ["a byte-order mark", `\ufeff${JSON.stringify(MINE, null, 4)}`],
  [
    "comments",
    '// top\n{\n  "a": 1e400, /* , */\n  "hooks": { // why\n    "Stop": [ {"hooks": []} // mine\n ]\n  } // end\n}',
  ],
])("a file with %s comes back byte for byte", async ([, before]) => {
  const { env, inHome } = makeWorld();
  const file = inHome(".claude/settings.json", before);
  await install("claude", { env });
  expect(read(file)).toContain("barbless-client");
  if (before.includes("\r\n")) expect(read(file)).not.toMatch(/[^\r]\n/);
  uninstall("claude", { env });
  expect(read(file)).toBe(before);
});

test("any settings keep their values, and are restored", () => {
  const settings = fc.dictionary(
    fc.string().filter((key) => key !== "hooks"),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const { installation } = PROFILES.codex.setup;
  const property = fc.property(settings, fc.boolean(), fc.nat(4), (others, hasHooks, indent) => {
    const before = JSON.stringify({ ...(hasHooks && MINE), ...others }, null, indent);
    const after = installation.add(before, clientFor("codex"));
    expect({ ...JSON.parse(after), hooks: 0 }).toEqual({ ...JSON.parse(before), hooks: 0 });
    expect(JSON.parse(after).hooks.PreToolUse).toHaveLength(hasHooks ? 2 : 1);
    expect(installation.remove(after)).toBe(before);
  });
  fc.assert(property, seeded(30));
});

test("an old entry is replaced, and hooks that were put beside it stay", async () => {
  const { env, inHome } = makeWorld();
  const old = { type: "command", command: "exec /old/bin/barbless-client --node /old/node --agent claude" };
  const mine = { type: "command", command: "./mine.sh" };
  const file = inHome(".claude/settings.json", hooksOn("Stop", [old, mine, old]));
  await install("claude", { env, sources: ["codex"] });
  const fresh = { command: expect.stringMatching(/--agent claude --sources codex;/) };
  expect(JSON.parse(read(file)).hooks.Stop).toMatchObject([{ hooks: [mine] }, { hooks: [fresh] }]);
  uninstall("claude", { env });
  expect(JSON.parse(read(file))).toEqual({ hooks: { Stop: [{ hooks: [mine] }] } });
});

test.for(KINDRED)(
  "%s's entries that are a bare `exec` count as installed, and install replaces each",
  async (agent) => {
    const { env } = makeWorld();
    await install(agent, { env });
    const { file, text } = readInstallation(agent, env);
    writeFile(file, text.replace(/test -x .*? && (exec .*?); echo .*'/g, "$1"));
    expect([read(file).includes("test -x"), isInstalled(agent, env)]).toEqual([false, true]);
    await install(agent, { env });
    expect(read(file)).toBe(text);
  },
);

test.for([
  ['{\n"a": }', "line 2"],
  ["[]", "JSON object"],
  ['{"hooks": []}', "must be an object"],
  ['{"hooks": {"Stop": {}}}', "hooks.Stop must be a list"],
  ['{"hooks": {}, "hooks": {}}', "twice"],
  [Buffer.from('{"a": "\xff"}', "latin1"), "UTF-8"],
])("%s is left alone", async ([content, fault]) => {
  const { env, inHome } = makeWorld();
  const file = inHome(".claude/settings.json", content);
  await expect(install("claude", { env })).rejects.toThrow(new RegExp(`${file} was left alone: .*${fault}`));
  expect(() => uninstall("claude", { env })).toThrow("left alone");
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

test.for([
  ["gemini", ".gemini/settings.json", "\ufeff{}", "Gemini CLI doesn't take a file with a byte-order mark."],
  ["codex", ".codex/hooks.json", { $schema: "x" }, 'the key "$schema"'],
  ["codex", ".codex/hooks.json", hooksOn("Stop", [{ type: "http" }]), "a faulty hooks.Stop[0].hooks[0]"],
])("what keeps %s from reading %s is named: %j", async ([agent, path, content, words]) => {
  const { env, inHome } = makeWorld();
  inHome(path, content);
  expect((await install(agent, { env })).join()).toContain(words);
});

test("a link stays a link, and the mode is kept, in a folder that the user moved", async () => {
  const world = makeWorld();
  const target = world.inHome("dotfiles/codex.json", "");
  chmodSync(target, 0o640);
  const CODEX_HOME = join(world.root, "moved");
  mkdirSync(CODEX_HOME);
  symlinkSync(target, join(CODEX_HOME, "hooks.json"));
  await install("codex", { env: { ...world.env, CODEX_HOME } });
  expect(lstatSync(join(CODEX_HOME, "hooks.json")).isSymbolicLink()).toBe(true);
  expect([statSync(target).mode & 0o777, JSON.parse(read(target)).hooks.Stop.length]).toEqual([0o640, 1]);
});

test("the entry allows for the user's slowest hook and rare events, and says when hooks are off", async () => {
  const { env, inHome } = makeWorld();
  inHome(".config/barbless/hooks.json", hooksOn("MessageDisplay", [{ type: "command", command: "x", timeout: 900 }]));
  const file = inHome(".claude/settings.json", { disableAllHooks: true });
  expect((await install("claude", { env })).join()).toContain("turns all hooks off");
  const { hooks } = JSON.parse(read(file));
  expect([hooks.MessageDisplay[0].hooks[0].timeout, hooks.WorktreeCreate]).toEqual([960, undefined]);
});

test("the entry works from a folder whose name a shell would read as code", async () => {
  const world = await guardedWorld();
  const { folder } = copyOfPackage(world.root, { name: `it's a "$HOME" $(touch canary) \`x\`` });
  await run(process.execPath, [join(folder, "dist/cli.cjs"), "install", "claude"], { env: world.env });
  const { command } = JSON.parse(read(join(world.home, ".claude/settings.json"))).hooks.PreToolUse[0].hooks[0];
  expect(command).not.toContain("$HOME");

  const reply = await run("/bin/sh", ["-c", command], { stdin: shellEvent("ls"), cwd: world.project, env: world.env });
  expect([isDenial(reply), existsSync(join(world.project, "canary"))]).toEqual([true, false]);
  expect(uninstall("claude", { env: world.env })[0]).toContain("Removed");
});
