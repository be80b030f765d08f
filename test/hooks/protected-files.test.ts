import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolEvent } from "../agents/events.js";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile } from "../support/world.js";

test("a home folder is known wherever it lies, and a project through a link", async () => {
  const world = makeWorld();
  const [home, linked] = [join(world.root, "linked-home"), join(world.root, "linked-project")];
  const project = join(world.home, "work");
  world.inHome("work/.git/HEAD", "");
  symlinkSync(world.home, home);
  symlinkSync(project, linked);
  const module = await buildGuest(repoFile("hooks/protected-files/hook.ts"));
  const config = { secret: ["~/diary", "!~/.ssh/open"], readOnly: ["db/*.sql"] };
  const hooks = hooksOn("PreToolUse", [wasm(module, { config, timeout: 60 })]);
  const engine = await world.engine({ cwd: project, env: { ...world.env, HOME: home }, config: hooks });

  const read = (file_path: string) => ["Read", { file_path }];
  const write = (file_path: string) => ["Write", { file_path, content: "" }];
  const shell = (command: string) => ["Bash", { command }];
  for (const [[name, input], decision, cwd = project] of [
    [read("~/.npmrc"), "deny"],
    [read(`${world.home}/.kube/config`), "deny"],
    [read("../diary"), "deny"],
    [write(`${home}/.config/barbless/hooks.json`), "deny"],
    [shell(`cat ${world.home}/.npmrc`), "deny"],
    [shell(`cat ${home}/.aws/config`), "deny"],
    [shell("cat ../.npmrc"), "deny"],
    [shell("echo > ~/work/.git/config"), "deny"],
    [shell("rm -rf ~/work/db"), "deny"],
    [["Grep", { pattern: "x" }], "deny", `${home}/.aws`],
    [write(`${linked}/db/a.sql`), "deny", linked],
    [shell("echo > .git/config"), "deny", linked],
    [read(".npmrc"), "pass"],
    [read("~/.ssh/open"), "pass"],
    [read(`${world.root}/.npmrc`), "pass"],
    [["Grep", { pattern: "x", glob: "*.{ts,json}" }], "pass"],
  ]) {
    const outcome = await engine.dispatch({ ...toolEvent("claude", name, input), cwd });
    expect.soft([outcome.decision, outcome.messages], JSON.stringify(input)).toEqual([decision, []]);
  }
});
