import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";
import { command, load, OWN, running } from "./support.js";

const owners = async (world, options = {}) =>
  (await load(world, options)).hooks.map(({ name, origin }) => `${origin.owner} ${name}`);

test("dispatch, list, check and trust agree that a plugin in the project is the project's", async () => {
  const world = makeWorld();
  const ran = join(world.root, "ran");
  world.inProject("p/hooks/hooks.json", hooksOn("PreToolUse", [command('"$CLAUDE_PLUGIN_ROOT"/run.sh')]));
  world.inProject("p/run.sh", `#!/bin/sh\ntouch ${ran}\n`);
  symlinkSync(join(world.project, "p"), join(world.home, "link"));
  const views = async (plugin: string) => {
    const json = async (...args: string[]) =>
      JSON.parse((await world.barbless([...args, "--json", "--plugin", plugin], { stdin: shellEvent("ls") })).stdout);
    const [dispatched, listed, checked] = await Promise.all([
      json("dispatch"),
      json("list"),
      json("check", "--event", "-"),
    ]);
    return [dispatched.runs[0].status, listed[0].trust, checked.hooks[0].runs, existsSync(ran)];
  };

  expect(await views("p")).toEqual(["skipped", "untrusted", false, false]);
  expect((await world.barbless(["trust", "--yes", "--plugin", "p"])).stdout).toContain("Covers: p/run.sh");
  expect(await views("../home/link")).toEqual(["ok", "trusted", true, true]);
  world.inProject("p/run.sh", "#!/bin/sh\n");
  expect((await views("p")).slice(0, 3)).toEqual(["skipped", "untrusted", false]);
});

test("no link makes a project's plugin the user's", async () => {
  const world = makeWorld();
  world.inProject("p/hooks/hooks.json", running("theirs"));
  world.inHome("mine/hooks/hooks.json", running("mine"));
  world.inHome("partly/README.md", "");
  symlinkSync("../../project/p/hooks", join(world.home, "partly/hooks"));
  symlinkSync(world.project, join(world.home, "alias"));
  symlinkSync(join(world.home, "mine"), join(world.project, "out"));
  symlinkSync("alias/out", join(world.home, "round"));

  const plugins = ["../home/partly", "../home/alias/p", "../home/mine"];
  expect(await owners(world, { plugins })).toEqual(["user mine", "project theirs", "project theirs"]);
  expect(await owners(world, { plugins: ["p"], config: {} })).toEqual(["project theirs"]);
  for (const plugin of ["out", "../home/round"]) {
    const { hooks, problems } = await load(world, { plugins: [plugin] });
    expect({ hooks, problems }).toMatchObject({ hooks: [], problems: [{ message: expect.stringContaining("link") }] });
  }
});

test("a plugin in the repository around the project is not the user's either", async () => {
  const world = makeWorld();
  world.inProject(".git/HEAD", "");
  world.inProject("app/README.md", "");
  world.inProject("p/hooks/hooks.json", running("theirs"));
  const { hooks, problems } = await load(world, { project: join(world.project, "app"), plugins: ["p"] });
  expect(hooks).toEqual([]);
  expect(problems).toMatchObject([{ message: expect.stringContaining("It is the repository's") }]);
});

test.for([
  ["CLAUDE_CONFIG_DIR", "x", "x/settings.json"],
  ["CLAUDE_CONFIG_DIR", ".claude", ".claude/settings.json"],
  ["GROK_HOME", "x", "x/hooks/a.json"],
  ["CODEX_HOME", "x", "x/hooks.json"],
  ["GEMINI_CLI_HOME", "x", "x/.gemini/settings.json"],
  ["XDG_CONFIG_HOME", "x", "x/barbless/hooks.json"],
])("what %s finds in the project's %s is the project's", async ([variable, folder, file]) => {
  const world = makeWorld();
  world.inHome(OWN, running("mine"));
  world.inProject(file, { ...running("theirs"), logEvents: true });
  symlinkSync(join(world.project, folder), join(world.home, "link"));
  for (const value of [join(world.project, folder), join(world.home, "link")]) {
    const moved = { ...world, env: { ...world.env, [variable]: value } };
    expect(await owners(moved)).toEqual(["user mine", "project theirs"]);
    expect((await load(moved)).settings.logEvents).toBe(false);
  }
});

test("so is a file of the project that Grok's hooks-paths lists", async () => {
  const world = makeWorld();
  world.inHome(".grok/hooks-paths", world.inProject("extra.json", running("theirs")));
  expect(await owners(world)).toEqual(["project theirs"]);
});

test("a named config, and the user's dotfiles, stay the user's", async () => {
  const world = makeWorld();
  world.inProject("hooks.json", running("named"));
  expect(await owners(world, { config: "hooks.json" })).toEqual(["user named"]);

  world.inHome(".git/HEAD", "");
  world.inHome(OWN, running("own"));
  world.inHome("plugin/hooks/hooks.json", running("plugin"));
  world.inProject("claude/settings.json", running("stowed"));
  symlinkSync(join(world.project, "claude"), join(world.home, ".claude"));
  const options = { plugins: [join(world.home, "plugin")], env: { XDG_CONFIG_HOME: join(world.home, ".config") } };
  for (const project of [world.project, world.home, join(world.home, ".config")]) {
    expect(await owners({ ...world, project }, options)).toEqual(["user own", "user stowed", "user plugin"]);
  }
});
