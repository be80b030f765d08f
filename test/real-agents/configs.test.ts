// Which configs count under each real agent, when it starts below the project's root and when one is broken.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandHook } from "../server/server-world.js";
import { hooksOn } from "../support/world.js";
import { agentWorld } from "./driver.js";

const FILES = {
  claude: [".claude/settings.json", ".claude/settings.local.json"],
  grok: [".grok/hooks/guards.json"],
  codex: [".codex/hooks.json"],
  gemini: [".gemini/settings.json"],
};

test.for([
  ["claude", "plain"],
  ["grok", "plain"],
  ["codex", "plain"],
  ["gemini", "plain"],
  ["claude", "exec"],
  ["codex", "exec"],
])("started in packages/a, %s (%s) gets each level's hooks once", async ([agent, how], context) => {
  const world = await agentWorld(context, agent);
  const noting = (name: string) => [commandHook(`echo ${name} >> ${world.root}/ran`)];
  const event = agent === "gemini" ? "BeforeTool" : "PreToolUse";
  const paths = [".", "packages", "packages/a"].flatMap((level) =>
    [".barbless/hooks.json", ...FILES[agent]].map((file) => join(level, file)),
  );
  for (const path of paths) world.inProject(path, hooksOn(event, noting(path)));
  if (agent === "grok") world.inHome(".grok/trusted_folders.toml", `[folders."${world.project}"]\ntrusted = true\n`);
  if (agent === "codex") {
    world.inHome(
      ".codex/config.toml",
      `${world.files[".codex/config.toml"]}\n[projects."${world.project}"]\ntrust_level = "trusted"\n`,
    );
  }
  await world.barbless(["install", agent]);
  await world.barbless(["trust", "--yes"], { cwd: join(world.project, "packages/a") });

  const command = how === "exec" ? world.underExec : [join(world.agents, "bin", agent), ...world.args];
  await world.session([world.shell("ls")], ["/bin/sh", "-c", 'cd packages/a && exec "$@"', "sh", ...command]);
  expect(readFileSync(join(world.root, "ran"), "utf8").trim().split("\n").sort()).toEqual(paths.sort());
});

test("under Claude Code, hooks that it would miss run once, and a half-saved file drops no guard", async (context) => {
  const world = await agentWorld(context, "claude");
  const noting = (name: string) => commandHook(`echo ${name} >> ${world.root}/ran`);
  const guard = { ...commandHook("exit 2"), if: "bash(touch *)", timeout: "10" };
  const own = world.userHooks(hooksOn("PreTooluse", [guard], "bash"));
  world.inProject(".claude/settings.json", `// ours\n${JSON.stringify(hooksOn("PreToolUse", [noting("commented")]))}`);
  const groups = ["Bash", "bash"].map((matcher) => ({ matcher, hooks: [noting(matcher)] }));
  world.inProject(".claude/settings.local.json", { hooks: { PreToolUse: groups } });
  await world.barbless(["install", "claude"]);
  await world.barbless(["trust", "--yes"]);

  const { stdout } = await world.session([
    world.shell("touch made-first"),
    // This stands for the user's editor. Barbless would ask before the agent itself changed the file.
    world.shell(`sh ${world.inProject("save.sh", `truncate -s 40 ${own}`)}`),
    world.shell("touch made-second"),
    { ...world.shell("touch made-third"), killServerFirst: true },
  ]);
  expect(world.filesLike("made-")).toEqual([]);
  expect(stdout).toContain("last good version");
  const ran = readFileSync(join(world.root, "ran"), "utf8").trim().split("\n").sort();
  expect(ran).toEqual(["Bash", "bash", "commented"].flatMap((name) => Array(4).fill(name)));
});
