import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";

const read = (file: string) => readFileSync(file, "utf8");
const command = (line: string, more = {}) => ({ type: "command", command: line, ...more });

test("hooks move, judge every agent's calls, and go back byte for byte", async () => {
  const world = makeWorld();
  const script = world.inHome(
    "guard.js",
    `
    const { tool_input } = JSON.parse(require("fs").readFileSync(0, "utf8"));
    if (tool_input.command.includes("prod")) { console.error("Not prod."); process.exit(2); }`,
  );
  const { hooks } = hooksOn("PreToolUse", [command(`node ${script}`), command("true", { enabled: false })], "Bash");
  const settings = { model: "x", hooks: { ...hooks, Stop: [{ hooks: [{ type: "prompt", prompt: "Done?" }] }] } };
  const file = world.inHome(".claude/settings.json", JSON.stringify(settings, null, "\t").replaceAll("\n", "\r\n"));
  expect((await world.barbless(["adopt", "claude", "--yes"])).stderr).toContain("barbless install claude");
  await world.barbless(["install", "claude", "--no-launcher"]);
  const before = read(file);

  const declined = await world.barbless(["adopt", "claude"], { stdin: "n\n" });
  expect(declined.stdout).toMatch(/Moves: node .*guard.js \(PreToolUse\), as Wasm.*Stays: prompt.*\n-.*guard\.js/s);
  expect(read(file)).toBe(before);
  await world.barbless(["adopt", "claude", "--yes"]);
  expect(read(file)).not.toContain("guard.js");
  const engine = await world.engine({ sources: ["barbless"] });
  const { decision, runs } = await engine.dispatch(shellEvent("deploy prod", "grok"));
  expect([decision, runs]).toMatchObject(["deny", [{ fuel: expect.any(Number) }, { hook: "true", status: "ok" }]]);

  await world.barbless(["adopt", "claude", "--undo", "--yes"]);
  expect(read(file)).toBe(before);
  expect((await (await world.engine({ sources: ["barbless"] })).dispatch(shellEvent("deploy prod"))).runs).toEqual([]);

  await world.barbless(["adopt", "claude", "--yes"]);
  world.inHome(".claude/settings.json", read(file).replace('"x"', '"y"'));
  await world.barbless(["uninstall", "claude"]);
  expect(JSON.parse(read(file))).toEqual({
    ...settings,
    model: "y",
    hooks: { ...settings.hooks, ...hooksOn("PreToolUse", [command(`node ${script}`), command("true")], "Bash").hooks },
  });
});

test("an undo that would lose what the user has added to the adopted file changes nothing", async () => {
  const world = makeWorld();
  const { hooks } = hooksOn("PreToolUse", [command("~/bin/no.sh")]);
  const file = world.inHome(".claude/settings.json", { hooks });
  await world.barbless(["install", "claude", "--no-launcher"]);
  await world.barbless(["adopt", "claude", "--yes"]);
  const [path, before] = [".config/barbless/adopted/claude/settings.json", read(file)];
  const mine = command("~/bin/mine.sh");

  for (const [place, content] of Object.entries({
    Stop: { hooks, Stop: [{ hooks: [mine] }] },
    _parked: { hooks, _parked: { Stop: [{ hooks: [mine] }] } },
    "hooks.Stop": { hooks: { ...hooks, Stop: [mine] } },
    "hooks._note": { hooks: { ...hooks, _note: "Ask first." } },
  })) {
    const adopted = world.inHome(path, content);
    const { stderr } = await world.barbless(["uninstall", "claude"]);
    expect(stderr).toContain(`${adopted}: "${place}" can't be given back`);
    expect([read(file), JSON.parse(read(adopted))]).toEqual([before, content]);
  }
  world.inHome(path, { $schema: "x", hooks: { ...hooks, Stop: [{ hooks: [mine] }] } });
  await world.barbless(["uninstall", "claude"]);
  expect(JSON.parse(read(file))).toEqual({ hooks: { ...hooks, Stop: [{ hooks: [mine] }] } });
});

test("comments that can't go back with the hooks are kept in a file, which is named", async () => {
  const world = makeWorld();
  const written = JSON.stringify(hooksOn("BeforeTool", [command("~/bin/no.sh --at http://a/*b*/")]), null, 2);
  const file = world.inHome(".gemini/settings.json", written);
  const path = ".config/barbless/adopted/gemini/settings.json";
  const keptBy = async (edit: () => void, ...args: string[]) => {
    await world.barbless(["install", "gemini", "--no-launcher"]);
    await world.barbless(["adopt", "gemini", "--yes"]);
    expect(read(file)).not.toContain("no.sh");
    edit();
    const { stdout } = await world.barbless(args);
    expect(read(file)).toContain("no.sh");
    expect((await (await world.engine({ sources: ["barbless"] })).dispatch(shellEvent("ls"))).runs).toEqual([]);
    return [...stdout.matchAll(/comments .* kept in (.*)/g)].map(([, kept]) => kept);
  };
  const editOurs = (from: string, to: string) => () =>
    world.inHome(path, read(join(world.home, path)).replace(from, to));

  expect(await keptBy(editOurs("{", "{ "), "uninstall", "gemini")).toEqual([]);
  const first = await keptBy(editOurs("{", "// Ask first.\n{"), "adopt", "gemini", "--undo", "--yes");
  const second = await keptBy(editOurs('"type"', '/* Slow. */ "type"'), "uninstall", "gemini");
  world.inHome(".gemini/settings.json", written.replace('"type"', '/* Mine. */ "type"'));
  expect(await keptBy(() => {}, "uninstall", "gemini")).toEqual([]);
  const third = await keptBy(editOurs("{", "{ "), "uninstall", "gemini");
  expect([first, second, third].map((kept) => kept.map(read))).toEqual(
    ["// Ask first.", "/* Slow. */", "/* Mine. */"].map((comment) => [expect.stringContaining(comment)]),
  );
});

test("a hook that was turned off while the agent ran it moves too, and stays off", async () => {
  const world = makeWorld();
  const file = world.inHome(".claude/settings.json", hooksOn("PreToolUse", [command("~/bin/no.sh")]));
  await world.barbless(["install", "claude", "--no-launcher"]);
  expect((await world.barbless(["disable", "no.sh"])).stdout).toContain("barbless adopt claude");
  await world.barbless(["adopt", "claude", "--yes"]);
  expect(read(file)).not.toContain("no.sh");
  expect((await (await world.engine()).dispatch(shellEvent("ls"))).runs).toEqual([]);
});

test.for([
  [
    "gemini",
    ".gemini/settings.json",
    hooksOn(
      "BeforeTool",
      [command("grep -q run_shell_command && echo No >&2 && exit 2", { timeout: 30_000 })],
      "run_shell_command",
    ),
  ],
  ["grok", ".grok/hooks/mine.json", hooksOn("PreToolUse", [command("bin/no.sh", { timeout: 30 })])],
  ["codex", ".codex/hooks.json", hooksOn("PreToolUse", [command("echo No >&2; exit 2", { timeout: 30 })])],
])("a hook of %s keeps that agent's rules", async ([agent, path, config]) => {
  const world = makeWorld();
  world.inHome(".grok/hooks/bin/no.sh", "#!/bin/sh\necho No >&2; exit 2");
  const file = world.inHome(path, config);
  await world.barbless(["install", agent, "--no-launcher"]);
  const before = read(file);
  await world.barbless(["adopt", agent, "--yes"]);

  const engine = await world.engine({ sources: ["barbless"] });
  expect(await engine.dispatch(shellEvent("ls", "claude", { cwd: world.project }))).toMatchObject({
    decision: "deny",
    reason: "No",
  });
  expect(JSON.parse((await world.barbless(["list", "--json", "--sources", "barbless"])).stdout)).toMatchObject([
    { timeoutMs: 30_000 },
  ]);
  // Its approval of Barbless's entry is tied to the place.
  if (agent === "codex")
    expect(JSON.parse(read(file)).hooks.PreToolUse[1]).toEqual(JSON.parse(before).hooks.PreToolUse[1]);
  await world.barbless(["adopt", agent, "--undo", "--yes"]);
  expect(read(file)).toBe(before);
});

test.for([
  ["copilot", ".copilot/hooks/mine.json"],
  ["cursor", ".cursor/hooks.json"],
])("an entry in %s's own form stays, and is not called a mistake", async ([agent, path]) => {
  const world = makeWorld();
  const file = world.inHome(path, { version: 1, hooks: { preToolUse: [command("~/bin/no.sh")] } });
  await world.barbless(["install", agent, "--no-launcher"]);
  const before = read(file);
  const { stdout } = await world.barbless(["adopt", agent, "--yes"]);
  expect(stdout).toMatch(/Stays: .*no\.sh.*without a group, are not moved/);
  expect(read(file)).toBe(before);
});
