import { join } from "node:path";
import { expect, test } from "vitest";
import { PROFILES } from "../../../src/agents/profiles.js";
import { unsandboxedWarnings } from "../../../src/commands/setup/unsandboxed.js";
import { makeWorld } from "../../support/world.js";

const PRINTS_ITS_CALL = '#!/bin/sh\nprintf "%s\\n" "$BARBLESS_EXEC" "$@"\nexit 7\n';

test("it passes on arguments and the exit code, and takes no program from the project", async () => {
  const world = makeWorld();
  world.inHome("bin/claude", PRINTS_ITS_CALL);
  for (const path of ["claude", "node_modules/.bin/claude"]) world.inProject(path, "#!/bin/sh\necho planted\n");
  await world.barbless(["install", "claude"]);
  const PATH = [".", "", join(world.project, "node_modules/.bin"), join(world.home, "bin")].join(":");
  expect(await world.barbless(["exec", "--", "claude", "--settings", "a b"], { env: { PATH } })).toEqual({
    exitCode: 7,
    stdout: "claude\n--setting-sources=user\n--settings\na b\n",
    stderr: "",
  });
});

test.for([
  [["gemini"], "can't be told"],
  [["bash"], "claude, codex or grok"],
  [["claude", "--setting-sources=project"], "Leave it out"],
  [["claude", "--settings", "{}"], "barbless install claude"],
  [["codex", "-c", "projects.x.trust_level=trusted"], "Leave it out"],
  [["codex"], "barbless install codex"],
  [["grok", "--trust"], "Leave it out"],
  [["/nowhere/claude"], "can't be started"],
])("it refuses %j", async ([command, why]) => {
  const result = await makeWorld().barbless(["exec", "--", ...command]);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(why) });
});

test("the warnings name each agent that runs a project's hook by itself", () => {
  const world = makeWorld();
  world.inProject(".git/HEAD", "");
  const hooks = [
    { origin: { source: "claude", owner: "project" } },
    { origin: { source: "codex", owner: "user" } },
    { origin: { source: "barbless", owner: "project" } },
  ];
  const warned = () => unsandboxedWarnings(hooks, world).map((line) => line.split(" runs 1 ")[0]);
  expect(warned()).toEqual(["Claude Code"]);
  world.inHome(".grok/trusted_folders.toml", `[folders."${world.project}"]\ntrusted = true`);
  expect(warned()).toEqual(["Claude Code", PROFILES.grok.protocol.title]);
  world.inHome(".grok/config.toml", "compat.claude.hooks = false");
  expect(warned()).toEqual(["Claude Code"]);
});
