import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRegistry } from "../commands/publishing/support/servers.js";
import { needProgram } from "../support/programs.js";
import { hooksOn, makeWorld, writeFile } from "../support/world.js";
import { agentWorld } from "./driver.js";

/** A session has a network of its own, so the registry is started again in it. */
const WITH_REGISTRY = `
  "$1" serve "$2" >/dev/null 2>&1 & registry=$!
  trap 'kill $registry' EXIT
  until (exec 3<>"/dev/tcp/127.0.0.1/$3") 2>/dev/null; do sleep 0.1; done
  shift 3
  "$@"`;

test("a signed policy keeps denying through its updates and in a new worktree", {
  timeout: 400_000,
}, async (context) => {
  const teammate = await agentWorld(context, "claude");
  const lead = makeWorld();
  const { host, configAt } = await startRegistry(context);
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], {
      cwd,
      env: lead.env,
      stdio: "ignore",
    });
  const ok = async (world: typeof lead, ...args: string[]) => {
    const { exitCode, stdout, stderr } = await world.barbless(args);
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  };
  const release = async (version: string, ...command: string[]) => {
    const source = `
      import { defineHook, deny } from "barbless/guest";
      export default defineHook({
        preToolUse({ tool }) {
          if (tool.kind === "shell" && tool.command.includes("forbidden")) return deny("Policy ${version}.");
        },
      });`;
    lead.inHome("policy/hook.manifest.json", { version, events: { PreToolUse: "Bash" }, grants: { git: true } });
    await ok(lead, "publish", "--sign", lead.inHome("policy/hook.ts", source), `${host}/policy`);
    await ok(lead, ...command, "--project");
    git(lead.project, "add", ".");
    git(lead.project, "commit", "-m", version);
  };
  const pull = () => git(teammate.project, "pull", lead.project, "main");
  const online = ["bash", "-c", WITH_REGISTRY, "bash", needProgram(context, "docker-registry"), configAt(host)];
  const attempt = teammate.shell("touch made-forbidden");
  const session = async (cwd: string, script: object[], ...flags: string[]) => {
    const command = [...online, host.split(":")[1], ...teammate.byName, ...flags];
    const { heard, stderr } = await teammate.session(script, command, { cwd });
    expect(stderr).not.toMatch(/not approved|not downloaded/i);
    expect(existsSync(join(cwd, "made-forbidden"))).toBe(false);
    // Without an approval it would deny too, but not under its name.
    expect(heard.at(-1)).toContain("Denied by the hook policy");
    expect(heard.at(-1)).not.toContain("untrusted hook");
    return [...heard.at(-1).matchAll(/Policy (\d\.\d\.\d)/g)].map(([, version]) => version);
  };

  git(lead.project, "init", "--initial-branch", "main");
  const { signer } = JSON.parse(await ok(lead, "keygen", "--json"));
  await release("1.0.0", "add", `${host}/policy:1.0.0`, "--yes");
  pull();
  await ok(teammate, "install", "claude");
  await ok(teammate, "trust", "--signer", signer, "--yes");
  const ran = join(teammate.root, "ran");
  const local = { type: "command", name: "local", command: `pwd >> ${ran}` };
  teammate.inProject(".claude/settings.local.json", hooksOn("PreToolUse", [local]));
  await ok(teammate, "trust", "--hook", "local", "--yes");

  // From here on the teammate gives Barbless no command. The first update arrives in the middle of a session.
  await release("1.1.0", "update");
  const pulling = teammate.shell(`git pull ${lead.project} main`);
  expect(await session(teammate.project, [attempt, pulling, attempt])).toEqual(["1.0.0", "1.0.0"]);
  expect(readFileSync(join(teammate.project, ".barbless/hooks.json"), "utf8")).toContain("policy:1.1.0");
  expect(await session(teammate.project, [attempt])).toEqual(["1.1.0"]);
  expect(await session(teammate.project, [attempt], "--worktree", "own")).toEqual(["1.1.0"]);

  await release("1.2.0", "update");
  pull();
  const tree = join(teammate.root, "task");
  git(teammate.project, "worktree", "add", tree);
  writeFile(ran, "");
  expect(await session(tree, [attempt])).toEqual(["1.2.0"]);
  expect(readFileSync(ran, "utf8")).toBe(`${tree}\n`);
});
