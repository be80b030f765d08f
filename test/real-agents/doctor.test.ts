// Doctor reads an agent's switches from its files. Here the agents show that it reads them as they do.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { install } from "../../src/commands/setup/install.js";
import { launcherFolder } from "../../src/commands/setup/launcher-file.js";
import { commandHook } from "../server/server-world.js";
import { needProgram } from "../support/programs.js";
import { hooksOn, repoFile, run, writeFile } from "../support/world.js";
import { agentWorld } from "./driver.js";

async function guarded(context, agent) {
  const world = await agentWorld(context, agent);
  world.userHooks(hooksOn("PreToolUse", [commandHook("echo No. >&2; exit 2")]));
  await install(agent, { env: world.env });
  const env = { PATH: `${launcherFolder(world.env)}:${world.env.PATH}` };
  const command = world.byName.filter((arg) => arg !== "--dangerously-bypass-hook-trust");
  /** `under` is a program and its arguments, that both are started with. */
  async function verdicts(under = ["env"]) {
    rmSync(join(world.project, "made"), { force: true });
    const doctor = [...under.slice(1), process.execPath, repoFile("dist/cli.cjs"), "doctor"];
    const { exitCode } = await run(under[0], doctor, { cwd: world.project, env: { ...world.env, ...env } });
    await world.barbless(["stop"]);
    await world.session([world.shell("touch made")], [...under, ...command]);
    return { isGuarded: world.filesLike("made").length === 0, passes: exitCode === 0 };
  }
  return { ...world, verdicts };
}

const [ON, OFF] = [true, false].map((each) => ({ isGuarded: each, passes: each }));

/** Asks Codex for its hooks, each with the key and the hash that an approval holds. */
const LIST_HOOKS = `
  const codex = require("child_process").spawn("codex", ["app-server"], { stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => codex.stdin.write(JSON.stringify(message) + "\\n");
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  require("readline").createInterface(codex.stdout).on("line", (line) => {
    const { id } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [process.cwd()] } });
    if (id === 2) console.log(line), codex.stdin.end();
  });
`;

test("Codex runs the entries only while they are approved and hooks are on", async (context) => {
  const world = await guarded(context, "codex");
  expect(await world.verdicts()).toEqual(OFF);

  const config = join(world.home, ".codex/config.toml");
  const { stdout } = await world.session([], [process.execPath, "-e", LIST_HOOKS]);
  for (const { key, currentHash } of JSON.parse(stdout).result.data[0].hooks) {
    appendFileSync(config, `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  }
  expect(await world.verdicts()).toEqual(ON);

  world.inHome(".codex/config.toml", readFileSync(config, "utf8").replace("features = {", "$& hooks = false,"));
  expect(await world.verdicts()).toEqual(OFF);
});

test("Grok runs no guard while its list or a policy turns the entry off", async (context) => {
  const world = await guarded(context, "grok");
  world.inHome(".grok/disabled-hooks", "global/barbless:pre_tool_use[0].hooks[0]\n");
  expect(await world.verdicts()).toEqual(OFF);
  world.inHome(".grok/disabled-hooks", "global/other:pre_tool_use[0].hooks[0]\n");
  expect(await world.verdicts()).toEqual(ON);
  world.inHome(".grok/requirements.toml", "allow_managed_hooks_only = true\n");
  expect(await world.verdicts()).toEqual(OFF);
});

test("Claude Code runs no guard with allowManagedHooksOnly in its managed settings", async (context) => {
  const world = await guarded(context, "claude");
  const etc = join(world.root, "etc");
  const under = [needProgram(context, "bwrap"), "--dev-bind", "/", "/", "--bind", etc, "/etc"];
  for (const allowManagedHooksOnly of [false, true]) {
    writeFile(join(etc, "claude-code/managed-settings.json"), { allowManagedHooksOnly });
    expect(await world.verdicts(under)).toEqual(allowManagedHooksOnly ? OFF : ON);
  }
});
