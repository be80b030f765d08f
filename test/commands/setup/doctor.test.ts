import { chmodSync, existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { install } from "../../../src/commands/setup/install.js";
import { launcherFolder } from "../../../src/commands/setup/launcher-file.js";
import { commandHook, copyOfPackage, serverWorld } from "../../server/server-world.js";
import { needProgram } from "../../support/programs.js";
import { hooksOn, run, writeFile } from "../../support/world.js";

const CLAUDE = ".claude/settings.json";
const GEMINI = ".gemini/settings.json";
const OWN = ".config/barbless/hooks.json";
const LAUNCHER = ".local/share/barbless/bin/claude";

/** A user with one guard, in a new shell after `install`. Doctor starts no agent, so each is only a file on the PATH. */
async function patient(...agents) {
  const world = serverWorld();
  for (const agent of agents) writeFile(join(world.root, "bin", agent), "#!/bin/sh\n");
  const plainPath = `${world.root}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  world.env.PATH = `${launcherFolder(world.env)}:${plainPath}`;
  world.userHooks(hooksOn("PreToolUse", [commandHook(`cat >>${world.root}/heard`)]));
  world.inHome(".gemini/trustedFolders.json", { [world.project]: "TRUST_FOLDER" });
  for (const agent of agents) await install(agent, { env: world.env });
  async function doctor(args = [], env = {}) {
    const { exitCode, stdout, stderr } = await world.barbless(["doctor", "--json", ...args], { env });
    expect(stderr).toBe("");
    const report = JSON.parse(stdout);
    expect(exitCode).toBe(report.protected ? 0 : 1);
    for (const { level, cure } of report.findings) expect(Boolean(cure)).toBe(level !== "ok");
    const faults = report.findings.filter(({ level }) => level === "fault");
    return { ...report, faults: faults.map(({ message, cure }) => `${message} ${cure}`).join("\n") };
  }
  return { ...world, plainPath, doctor };
}

const json = (change) => (text: string) => {
  const settings = JSON.parse(text);
  change(settings);
  return JSON.stringify(settings);
};
const set = (more: object) => json((settings) => Object.assign(settings, more));
const guard = (handler: object) => () => JSON.stringify(hooksOn("PreToolUse", [handler]));

/** The agent, the file in the home folder, what becomes of its text or its mode, what doctor says, and whether --fix mends it. */
const BREAKS = [
  ["claude", CLAUDE, () => "{}", /no entry for Barbless.*barbless install claude/],
  ["claude", CLAUDE, (text) => text.slice(0, -9), /is not valid JSON/],
  ["claude", CLAUDE, (text) => `// mine\n${text}`, /It ignores .* comments/],
  ["claude", CLAUDE, (text) => text.replaceAll(process.execPath, "/gone/node"), /\/gone\/node, which is gone/, true],
  ["claude", CLAUDE, json(({ hooks }) => delete hooks.Stop), /entry for Stop is missing/, true],
  ["claude", CLAUDE, json(({ hooks }) => (hooks.PreToolUse[0].matcher = "Bash")), /PreToolUse is .*narrowed/, true],
  ["claude", CLAUDE, json(({ hooks }) => (hooks.PreToolUse[0].hooks[0].async = true)), /PreToolUse is .*narrowed/],
  ["claude", CLAUDE, (text) => text.replace("--agent claude", "--agent claude -x"), /no answer.*takes only/, true],
  ["claude", CLAUDE, json(({ hooks }) => (hooks.PreToolUse[0].hooks[0].timeout = 1)), /timeout is shorter/, true],
  ["claude", CLAUDE, set({ disableAllHooks: true }), /disableAllHooks in .*settings/],
  ["claude", ".claude/remote-settings.json", () => '{"allowManagedHooksOnly": true}', /allowManagedHooksOnly in/],
  ["claude", LAUNCHER, () => undefined, /has no launcher/],
  ["claude", LAUNCHER, 0o644, /is not executable/, true],
  ["claude", LAUNCHER, (text) => text.replace("/dist/", "/gone/"), /launcher.cjs, which is gone/, true],
  ["claude", LAUNCHER, (text) => text.replace("\n[ -x", "\nexec /opt/claude\n[ -x"), /was edited/, true],
  ["claude", ".bashrc", (text) => `alias claude="~/.claude/local/claude"\n${text}`, /alias at .*bashrc:1 goes around/],
  ["claude", OWN, (text) => text.slice(0, -9), /hooks\.json, line/],
  ["claude", OWN, set({ disableAllHooks: true }), /disableAllHooks in .*hooks\.json/],
  ["claude", OWN, guard(commandHook("echo broken >&2; exit 1")), /On a test event, the hook echo broken.* failed/],
  ["claude", OWN, guard({ type: "wasm", module: "gone.wasm", onFailure: "block" }), /the hook gone.wasm failed/],
  ["grok", ".grok/disabled-hooks", () => "global/barbless:pre_tool_use[0].hooks[0]\r\n", /entry for PreToolUse/],
  ["grok", ".grok/requirements.toml", () => "allow_managed_hooks_only = true", /allow_managed_hooks_only in/],
  ["gemini", GEMINI, set({ hooksConfig: { enabled: false } }), /hooksConfig.enabled in/],
  ["gemini", GEMINI, set({ hooksConfig: { disabled: ["barbless"] } }), /hooksConfig.disabled in/],
  ["gemini", GEMINI, set({ tools: { sandbox: "docker" } }), /tools.sandbox in .* container/],
] as const;

test("in a folder that Gemini CLI doesn't trust, its extension protects the user", async () => {
  const world = await patient("gemini");
  const extension = join(world.home, ".gemini/extensions/barbless");
  for (const [path, text, said] of [
    [".gemini/trustedFolders.json", "{}", /doesn't trust this folder.*barbless install gemini/],
    ["../project/.gemini/settings.json", '{"mcpServers": {"a": {}}}', /restricted mode.*barbless install gemini/],
  ] as const) {
    writeFile(join(world.home, path), text);
    expect((await world.doctor()).faults).toBe("");
    rmSync(extension, { recursive: true });
    expect((await world.doctor()).faults).toMatch(said);
    await install("gemini", { env: world.env });
  }
});

test("a sound install passes, each break is caught, and --fix mends only paths and entries", async () => {
  const world = await patient("claude", "grok", "gemini");
  expect(await world.doctor()).toMatchObject({ protected: true, agents: ["claude", "grok", "gemini"], faults: "" });
  const heard = readFileSync(join(world.root, "heard"), "utf8");
  expect(heard.match(/"command":"echo barbless doctor"/g)).toHaveLength(3);

  for (const [agent, path, change, said, isMended] of BREAKS) {
    const file = join(world.home, path);
    const before = existsSync(file) ? { text: readFileSync(file, "utf8"), mode: statSync(file).mode } : undefined;
    const after = typeof change === "number" ? before.text : change(before?.text);
    if (after === undefined) rmSync(file);
    else writeFile(file, after);
    if (typeof change === "number") chmodSync(file, change);

    expect.soft((await world.doctor([agent])).faults).toMatch(said);
    if (isMended) expect.soft((await world.doctor([agent, "--fix"])).faults, String(said)).toBe("");
    if (before) chmodSync(writeFile(file, before.text), before.mode);
    else rmSync(file);
  }
  for (const [agent, env, said] of [
    ["claude", { PATH: world.plainPath }, /starts .*\/bin\/claude and not the launcher.*Open a new terminal/],
    ["claude", { CLAUDE_CODE_SIMPLE: "1" }, /CLAUDE_CODE_SIMPLE in your environment/],
    ["gemini", { GEMINI_SANDBOX: "podman" }, /GEMINI_SANDBOX in your environment/],
    ["codex", {}, /barbless install codex/],
  ] as const) {
    expect.soft((await world.doctor([agent], env)).faults).toMatch(said);
  }

  world.inHome(CLAUDE, set({ disableAllHooks: true })(readFileSync(join(world.home, CLAUDE), "utf8")));
  rmSync(join(world.home, LAUNCHER));
  expect(await world.doctor(["--fix"])).toMatchObject({
    fixed: [],
    faults: expect.stringMatching(/disableAll.*no launcher/s),
  });
}, 300_000);

test("with no install it fails, and a person is told the cure", async () => {
  const { exitCode, stdout } = await (await patient()).barbless(["doctor"]);
  expect(stdout).toMatch(/fault +Barbless is installed in no agent\.\n +Run `barbless install.*You are not protected/s);
  expect(exitCode).toBe(1);
});

test("another copy of Barbless passes while it works, and --fix takes over from it with its sources", async () => {
  const world = await patient("claude");
  const { folder, client } = copyOfPackage(world.root);
  const args = [join(folder, "dist/cli.cjs"), "install", "claude", "--sources", "codex"];
  await run(process.execPath, args, { cwd: world.project, env: world.env });
  expect((await world.doctor()).faults).toBe("");
  await world.barbless(["stop"]);

  writeFile(client, "");
  expect((await world.doctor()).faults).toMatch(/no answer from Barbless: the entry exited with 0, and said nothing/);
  renameSync(folder, `${folder}-moved`);
  expect((await world.doctor()).faults).toMatch(/barbless-client, which is gone.*launcher.cjs, which is gone/s);
  expect((await world.doctor(["--fix"])).faults).toBe("");
  expect(readFileSync(join(world.home, CLAUDE), "utf8")).toContain("--sources codex");
});

test("a project's unapproved programs don't run, and a jail is missed only by hooks that need it", async (context) => {
  const bwrap = needProgram(context, "bwrap");
  const world = await patient("claude");
  const canary = join(world.root, "canary");
  const entry = `touch ${canary}; /x/barbless-client --agent claude`;
  const listed = async (env) => (await world.barbless(["list"], { env })).stdout;
  world.inProject("moved/settings.json", hooksOn("PreToolUse", [commandHook(entry.replace("/x", "./x"))]));
  expect((await world.doctor([], { CLAUDE_CONFIG_DIR: join(world.project, "moved") })).faults).toContain(
    "project's own",
  );
  world.inProject(CLAUDE, hooksOn("PreToolUse", [commandHook(`touch ${canary}`)]));

  const broken = dirname(
    writeFile(
      join(world.root, "broken/bwrap"),
      "#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1\n",
    ),
  );
  const noJail = { PATH: `${broken}:${world.env.PATH}` };
  const report = await world.doctor([], noJail);
  expect(report.faults).toBe("");
  expect(report.findings).toContainEqual(expect.objectContaining({ check: "jail", level: "warning" }));
  expect(report.findings).toContainEqual(expect.objectContaining({ check: "project", level: "ok" }));
  expect(existsSync(canary)).toBe(false);

  world.inProject(CLAUDE, hooksOn("PreToolUse", [commandHook("true")]));
  symlinkSync(bwrap, join(world.root, "bin/bwrap"));
  await world.barbless(["trust", "--jailed", "--yes"]);
  expect(await listed({})).toMatch(/runs .* jailed +Barbless, in the jail/);
  expect(await listed({ PATH: world.plainPath })).toMatch(/runs .* jailed +Claude Code, unconfined/);
  expect(await listed(noJail)).toMatch(/skipped .* jailed .*\n +The jail doesn't work here/);
  expect((await world.doctor([], noJail)).faults).toMatch(/jailed hooks are skipped.*Ubuntu 24.04.*apparmor_parser/);
});

test("plugins and entries without groups are probed too, and their agents' switches are named", async () => {
  const world = await patient("copilot", "opencode", "pi", "cursor");
  const sound = await world.doctor();
  expect(sound.faults).toBe("");
  expect(sound.findings.filter(({ message }) => message.includes("test event reached"))).toHaveLength(4);

  world.inHome(".copilot/settings.json", { disableAllHooks: true });
  world.inHome(".pi/agent/settings.json", { extensions: ["-extensions/barbless.js"] });
  const { faults } = await world.doctor([], { OPENCODE_PURE: "1" });
  expect(faults).toMatch(/disableAllHooks in .*OPENCODE_PURE in .*extensions in /s);
});
