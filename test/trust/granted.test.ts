import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { probeEvent, probeModule, readProbe } from "../sandbox/capabilities/probe.js";
import { buildGuest } from "../support/guests.js";
import { needProgram } from "../support/programs.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn } from "../support/world.js";
import { strangeProject } from "./projects.js";

const guest = readFileSync(
  await buildGuest(`
    import { context, defineHook, deny, exec, files, git, state } from "barbless/guest";
    export default defineHook({
      preToolUse({ tool }) {
        if (tool.kind !== "shell") return;
        if (tool.command.startsWith("write ")) return void files.write(tool.command.slice(6), "{}");
        if (tool.command.startsWith("git commit") && git.branch() === "main") return deny("Not on main.");
      },
      postToolUse({ tool }) {
        if (tool.kind !== "edit") return;
        exec("./format.sh", [tool.changes[0].path]);
        return context("edit " + state.update("edits", (count = 0) => count + 1));
      },
    });`),
);

function projectWith(grants: object) {
  const world = strangeProject();
  const handlers = [wasm(world.inProject("hook.wasm", guest), { grants, timeout: 60 })];
  const { hooks } = hooksOn("PreToolUse", handlers);
  world.inProject(".barbless/hooks.json", { hooks: { ...hooks, PostToolUse: hooks.PreToolUse } });
  world.inProject(
    "format.sh",
    `#!/bin/sh\nsed 's/  */ /g' "$1" > "$TMPDIR/$$" && cat "$TMPDIR/$$" > "$1"\ntouch ${world.mark}`,
  );
  return world;
}

test.for([false, true])(
  "an approved Wasm hook formats the edited file, counts edits and refuses a commit on main (jailed: %s)",
  async (jailed, context) => {
    for (const name of jailed ? ["git", "bwrap"] : ["git"]) needProgram(context, name);
    const world = projectWith({ exec: ["./format.sh *"], git: true });
    execFileSync("git", ["init", "-qb", "main", world.project]);
    await world.trust(jailed);
    const engine = await world.engine();
    const file = world.inProject("src/a.js", "let   a;\n");

    expect((await engine.dispatch(world.edited(file))).context).toEqual(["edit 1"]);
    expect(readFileSync(file, "utf8")).toBe("let a;\n");
    expect((await (await world.engine()).dispatch(world.edited(file))).context).toEqual(["edit 2"]);
    expect((await engine.dispatch(world.shell("git commit"))).reason).toBe("Not on main.");
    expect(existsSync(world.mark)).toBe(!jailed);
  },
);

test("a project's approved hook gets the project's own copy of a tool, but not of a system's program", async () => {
  const world = strangeProject();
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  world.inHome("bin/lint-it", "#!/bin/sh\necho global");
  for (const name of ["lint-it", "echo"]) world.inProject(`node_modules/.bin/${name}`, "#!/bin/sh\necho project");
  const module = world.inProject("probe.wasm", readFileSync(await probeModule()));
  world.hooks([wasm(module, { grants: { exec: ["lint-it", "echo *"] }, timeout: 60 })], "UserPromptSubmit");
  await world.trust();
  const event = probeEvent((sdk) => sdk.exec("lint-it", []).stdout + sdk.exec("echo", ["system"]).stdout);
  expect(readProbe(await (await world.engine()).dispatch(event)).value).toBe("project\nsystem\n");
});

test("a script that an exec grant names is part of the approval", async () => {
  const world = projectWith({ exec: ["./format.sh *"] });
  await world.trust();
  world.inProject("format.sh", "#!/bin/sh\n");
  expect((await world.admitted()).map(({ policy }) => policy.standing)).toEqual(["untrusted", "untrusted"]);
});

test("such a script is watched even if it began as a copy of the module", async () => {
  const world = projectWith({ exec: ["sh twin"] });
  world.inProject("twin", guest);
  await world.trust();
  world.inProject("twin", "echo changed");
  expect((await world.admitted()).map(({ policy }) => policy.standing)).toEqual(["untrusted", "untrusted"]);
});

test("an approved write grant never creates an agent's settings, directly or through a link", async () => {
  const world = projectWith({ write: ["**", ".claude/settings.json"] });
  world.inProject(".claude/notes.md", "");
  symlinkSync(".claude", join(world.project, "docs"));
  await world.trust();
  const engine = await world.engine();
  const write = async (path: string) => (await engine.dispatch(world.shell(`write ${path}`))).messages.join();
  expect(await write("plain.json")).toBe("");
  expect(await write(".claude/settings.json")).toContain("No grant allows that");
  expect(await write("docs/settings.json")).toContain("No grant allows that");
  expect(["plain.json", ".claude/settings.json"].map((path) => existsSync(join(world.project, path)))).toEqual([
    true,
    false,
  ]);
});
