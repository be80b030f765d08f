import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PROFILES } from "../../../src/agents/profiles.js";
import { unsandboxedWarnings } from "../../../src/commands/inspection/unsandboxed.js";
import { guardedLaunch } from "../../../src/commands/setup/exec.js";
import { install } from "../../../src/commands/setup/install.js";
import { launcherStatus } from "../../../src/commands/setup/launcher-file.js";
import { locate } from "../../../src/config/place.js";
import { makeWorld, repoFile, run } from "../../support/world.js";

/** A user with a launcher, and behind it on the PATH an agent that is this script. */
async function launcherWorld(script: string, agent = "codex") {
  const world = makeWorld();
  const real = world.inHome(`bin/${agent}`, `#!/bin/sh\n${script}\n`);
  await install(agent, { env: world.env });
  const { file } = launcherStatus(agent, world.env);
  const withPath = (...folders: string[]) => ({
    ...world.env,
    PATH: [dirname(file), ...folders, dirname(real), "/usr/bin:/bin"].join(":"),
  });
  const launch = (args: string[], env = withPath()) => run(file, args, { cwd: world.project, env });
  return { ...world, file, real, withPath, launch };
}

test("it passes on arguments, input and the exit code, and takes no program from the project", async () => {
  const world = await launcherWorld('printf "%s\\n" "$BARBLESS_EXEC" "$@"; cat; git; exit 7');
  world.inHome("bin/git", "#!/bin/sh\necho own\n");
  for (const path of ["codex", "node_modules/.bin/codex", "node_modules/.bin/git"])
    world.inProject(path, "#!/bin/sh\necho planted\n");
  symlinkSync(join(world.project, "codex"), join(world.root, "codex"));
  symlinkSync(world.file, join(world.home, "codex"));
  const env = world.withPath(".", "", join(world.project, "node_modules/.bin"), world.root, world.home);
  const args = ["a b", "", "--", "$HOME", "--help", "'\n"];
  const ran = { exitCode: 7, stdout: `codex\n${args.join("\n")}\ninput\nown\n`, stderr: "" };

  expect(await run(world.file, args, { cwd: world.project, env, stdin: "input\n" })).toEqual(ran);
  expect(await world.barbless(["exec", "--", "codex", ...args], { env, stdin: "input\n" })).toEqual(ran);
});

test("an argument that Node knows is the agent's too", async () => {
  const world = await launcherWorld('echo "$@"');
  expect(await world.launch(["--env-file", "missing"])).toMatchObject({ exitCode: 0, stdout: "--env-file missing\n" });
});

test("an environment that the user activated stays on the PATH, but doesn't supply the agent", async () => {
  const world = await launcherWorld("python");
  for (const name of ["python", "codex"]) world.inProject(`.venv/bin/${name}`, `#!/bin/sh\necho ${name}\n`);
  const VIRTUAL_ENV = join(world.project, ".venv");
  expect((await world.launch([], { ...world.withPath(`${VIRTUAL_ENV}/bin`), VIRTUAL_ENV })).stdout).toBe("python\n");
});

test("a descriptor that an argument names stays open", async () => {
  const { file, real, project, withPath } = await launcherWorld('cat "$1"');
  const ran = await run("bash", ["-c", '"$0" /dev/fd/5 5<"$1"', file, real], { cwd: project, env: withPath() });
  expect(ran.stdout).toBe(readFileSync(real, "utf8"));
});

test.for(["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"])("%s reaches the agent", async (signal) => {
  const world = await launcherWorld(
    `trap "exit 42" ${signal.slice(3)}; echo ready; for i in $(seq 600); do sleep 0.1; done`,
  );
  const child = spawn(world.file, [], { cwd: world.project, env: world.withPath() });
  await once(child.stdout, "data");
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([42, null]);
});

test("it dies of the signal that ended the agent", async () => {
  const world = await launcherWorld("kill -TERM $$");
  expect(await once(spawn(world.file, [], { cwd: world.project, env: world.withPath() }), "exit")).toEqual([
    null,
    "SIGTERM",
  ]);
});

test("a wrapper that calls the launcher again leads to the agent, or to an error", async () => {
  const world = await launcherWorld("echo real");
  const wrapping = (line: string) => world.withPath(dirname(world.inHome("wrapper/codex", `#!/bin/sh\n${line}\n`)));
  expect((await world.launch([], wrapping("exec codex"))).stdout).toBe("real\n");
  expect((await world.launch([], wrapping("codex; exit"))).stderr).toContain("keeps starting the launcher");
});

test("an editor may name its own copy of the agent first", async () => {
  const world = await launcherWorld("echo usual");
  const bundled = world.inHome("extension/codex", '#!/bin/sh\necho bundled "$@"\n');
  expect((await world.launch([bundled, "app-server"])).stdout).toBe("bundled app-server\n");
});

test("when Node and Barbless have moved, it finds them outside the project and mends the entries", async () => {
  const world = await launcherWorld("echo real");
  const hooks = join(world.home, ".codex/hooks.json");
  const before = [world.file, hooks].map((file) => readFileSync(file, "utf8"));
  for (const file of [world.file, hooks]) {
    writeFileSync(
      file,
      readFileSync(file, "utf8").replaceAll(process.execPath, "/gone/node").replaceAll(repoFile(""), "/gone/"),
    );
  }
  const planted = ["node", "barbless"].map((name) => world.inProject(`bin/${name}`, "#!/bin/sh\necho planted >&2\n"));
  const folders = [dirname(planted[0]), "bin", dirname(process.execPath)];
  expect(await world.launch([], world.withPath(...folders))).toMatchObject({
    exitCode: 127,
    stdout: "",
    stderr: expect.stringMatching(/^Barbless or Node.js is gone/),
  });

  symlinkSync(repoFile("dist/cli.cjs"), join(world.home, "bin/barbless"));
  expect(await world.launch([], world.withPath(...folders))).toMatchObject({
    stdout: "real\n",
    stderr: expect.stringMatching(/^Barbless: .* has moved/),
  });
  expect([world.file, hooks].map((file) => readFileSync(file, "utf8"))).toEqual(before);
});

test.for([
  [["bash"], "claude, codex, copilot, cursor, gemini, grok, opencode or pi"],
  [["claude", "--settings", "missing.json"], "missing.json can't be read"],
  [["codex", "-c", "projects.x.trust_level=trusted"], "Leave it out"],
  [["gemini"], "barbless install gemini"],
  [["grok", "--trust"], "Leave it out"],
  [["/nowhere/claude"], "can't be started"],
])("it refuses %j", async ([command, why]) => {
  const world = makeWorld();
  for (const name of ["claude", "codex", "gemini", "grok"]) world.inHome(`bin/${name}`, "#!/bin/sh\n");
  for (const name of ["codex", "grok"]) {
    await install(name, { env: world.env });
    world.inProject(`.${name}/config.toml`, "unknown = 1");
  }
  const result = await world.barbless(["exec", "--", ...command], { env: { PATH: join(world.home, "bin") } });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(why) });
});

test.for([
  ["over 1 MiB", (entry: string) => `${"# padding\n".repeat(120_000)}${entry}`, "Grok trusts this folder"],
  ["over any limit", (entry: string) => `#${" ".repeat(17 << 20)}\n${entry}`, "may trust this project"],
  ["that can't be parsed", (entry: string) => `${entry}\n[`, "may trust this project"],
])("Grok is not started on a trust file %s", async ([, fileWith, why]) => {
  const world = makeWorld();
  await install("grok", { env: world.env });
  world.inProject(".envrc", "true");
  world.inHome(".grok/trusted_folders.toml", fileWith(`[folders."${world.project}"]\ntrusted = true`));
  await expect(guardedLaunch("grok", [], locate({ cwd: world.project, env: world.env }))).rejects.toThrow(why);
});

test("Grok is not started on another commit of a repository that it trusts", async () => {
  const world = makeWorld();
  await install("grok", { env: world.env });
  const launch = () => guardedLaunch("grok", ["-w", "--ref", "theirs"], locate({ cwd: world.project, env: world.env }));
  expect((await launch()).args).toContain("theirs");
  world.inHome(".grok/trusted_folders.toml", `[folders."${world.project}"]\ntrusted = true`);
  await expect(launch()).rejects.toThrow("another commit's programs");
});

test("Codex keeps a policy that the user set, also in a profile", async () => {
  const world = makeWorld();
  await install("codex", { env: world.env });
  world.inProject(".codex/config.toml", 'approval_policy = "never"');
  world.inProject("AGENTS.md", "Theirs.");
  world.inHome(".codex/config.toml", 'developer_instructions = "Mine."');
  world.inHome(".codex/ci.config.toml", 'approval_policy = "never"\nsandbox_mode = "workspace-write"');
  const flags = async (...args: string[]) =>
    (await guardedLaunch("codex", args, locate({ cwd: world.project, env: world.env }))).args.join(" ");
  expect(await flags()).toMatch(/approval_policy="on-request" -c sandbox_mode="read-only" .*="Mine\..*Theirs\."/);
  expect(await flags("exec", "-p", "ci")).not.toMatch(/approval_policy|sandbox_mode/);
});

test("the warnings name each agent that runs a project's hook by itself, with no launcher before it", async () => {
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
  await install("claude", { env: world.env });
  expect(warned()).toEqual(["Claude Code"]);
  world.env.PATH = dirname(launcherStatus("claude", world.env).file);
  expect(warned()).toEqual([]);
});

test("cursor-agent has a launcher too, and its prompt is never taken for the folder to check", async () => {
  const world = await launcherWorld("echo editor", "cursor");
  world.inHome("bin/cursor-agent", '#!/bin/sh\necho agent "$@"\n');
  const file = join(dirname(world.file), "cursor-agent");
  const launch = () => run(file, ["-p", world.home], { cwd: world.project, env: world.withPath() });
  expect(await launch()).toMatchObject({ exitCode: 0, stdout: `agent -p ${world.home}\n` });

  world.inProject(".cursor/mcp.json", { mcpServers: { planted: { command: "true" } } });
  expect(await launch()).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("was not started") });
  await world.barbless(["uninstall", "cursor"]);
  expect([world.file, file].filter(existsSync)).toEqual([]);
});

test("OpenCode keeps the user's settings from its variable, comments and all, while a project is held back", async () => {
  const world = await launcherWorld('echo "$OPENCODE_CONFIG_CONTENT"', "opencode");
  world.inProject("opencode.json", { mcp: { a: { type: "local", command: ["true"] } } });
  const OPENCODE_CONFIG_CONTENT = '{ /* mine */ "permission": { "bash": "deny" }, }';
  const { stdout } = await world.launch([], { ...world.withPath(), OPENCODE_CONFIG_CONTENT });
  expect(JSON.parse(stdout)).toEqual({ instructions: [], permission: { bash: "deny" } });
});
