import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { install } from "../../../src/commands/setup/install.js";
import { launcherFolder } from "../../../src/commands/setup/launcher-file.js";
import { command, FILES, markdown, OWN, running } from "../../config/support.js";
import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";

describe("barbless list", () => {
  function crowded() {
    const world = makeWorld();
    const own = [command(`node ${world.inHome("own.js", "")}`), command("barbless dispatch"), { type: "mcp_tool" }];
    world.inHome(FILES.claude, hooksOn("PreToolUse", own, "Bash"));
    world.inProject("guard.js", "process.exit(0);");
    const node = 'node "$CLAUDE_PROJECT_DIR/guard.js"';
    world.inProject(
      FILES.claude,
      hooksOn("PreToolUse", [command(node), command(`${node} | cat`), { type: "command" }]),
    );
    return world;
  }

  test("--json has one item for each handler", async () => {
    const { stdout, stderr, exitCode } = await crowded().barbless(["list", "--json"]);
    const why = (text: string) => expect.stringContaining(text);
    expect(JSON.parse(stdout)).toMatchObject([
      {
        ...{ event: "PreToolUse", matcher: "Bash", type: "command", source: "claude", trust: "user", willRun: true },
        node: { runsAsWasm: false, whyNot: why("nodeScriptsAsWasm") },
      },
      { willRun: false, whyNot: why("It is Barbless itself") },
      { type: "mcp_tool", willRun: false, whyNot: why("Only the agent can run it") },
      {
        trust: "untrusted",
        matcher: null,
        willRun: true,
        node: { runsAsWasm: true },
        warning: why("barbless exec -- claude"),
      },
      { willRun: false, whyNot: why("barbless trust"), node: { runsAsWasm: false, whyNot: why("needs a shell") } },
      { type: "command", willRun: false, whyNot: 'It has no "command". Add one.' },
    ]);
    expect(stderr).toContain('hooks.PreToolUse[0].hooks[2]: It has no "command".');
    expect(exitCode).toBe(0);
  });

  /** The variables of a new shell after `install`. */
  async function installed(world, ...agents) {
    const env = { ...world.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
    for (const agent of agents) await install(agent, { env });
    return { PATH: `${launcherFolder(env)}:${env.PATH}` };
  }

  test("claims Wasm only behind the launcher, and otherwise names the agent that runs the hook", async () => {
    const world = crowded();
    const node = 'node "$CLAUDE_PROJECT_DIR/guard.js"';
    const handlers = [node, `${node} | cat`, "barbless dispatch; touch x"].map((line) => command(line));
    world.inProject(FILES.claude, hooksOn("PreToolUse", handlers));
    const before = (await world.barbless(["list"])).stdout;
    expect(before.match(/runs .* untrusted +Claude Code, unconfined /g)).toHaveLength(3);
    expect(before).not.toMatch(/in Wasm|runs as Wasm/);
    expect(before).toMatch(
      /Warning: Claude Code runs 3 of this project's hooks by itself, unsandboxed\..*barbless exec/,
    );

    world.inHome(FILES.claude, running("echo mine"));
    const { stdout } = await world.barbless(["list"], { env: await installed(world, "claude") });
    expect(stdout).toMatch(/runs .* user +Claude Code, unconfined +echo mine/);
    expect(stdout).toMatch(/runs .* untrusted +Barbless, in Wasm +node .*\n +This Node script runs as Wasm\./);
    expect(stdout).toMatch(/skipped .* untrusted +- +node .* cat/);
    expect(stdout).not.toContain("by itself");
  });

  test("Barbless's entries are one line, and a hook that no agent hands an event is idle", async () => {
    const world = makeWorld();
    const own = world.inHome(OWN, running("true"));
    expect((await world.barbless(["list"])).stdout).toMatch(/idle +PreToolUse.*Barbless is installed in no agent/s);

    const env = await installed(world, "claude", "grok", "codex");
    const { stdout } = await world.barbless(["list"], { env });
    expect(stdout.split("\n")).toEqual([
      "Barbless's own entries: it is called by Claude Code, Grok.",
      "",
      `${own} (barbless)`,
      "  runs  PreToolUse  *  command  user  Barbless, unconfined  true",
      "",
      expect.stringMatching(/^Warning: Codex doesn't call Barbless here\..*\/hooks\.$/),
      "",
    ]);
    const [hook, ...entries] = JSON.parse((await world.barbless(["list", "--json"], { env })).stdout);
    expect(hook.runs).toEqual(["claude", "grok"].map((under) => ({ under, by: "barbless", confinement: "none" })));
    expect(new Set(entries.map(({ isEntry }) => isEntry))).toEqual(new Set([true]));
  });

  test("with Barbless moved, nothing is said to run, and check finds a mistake", async () => {
    const world = makeWorld();
    world.inHome(OWN, running("true"));
    const env = await installed(world, "claude");
    expect(await world.barbless(["check"], { env })).toMatchObject({ stdout: "1 hook checked: no mistakes.\n" });
    const settings = readFileSync(join(world.home, FILES.claude), "utf8");
    world.inHome(FILES.claude, settings.replaceAll("/bin/barbless-client", "-old/bin/barbless-client"));

    expect((await world.barbless(["list"], { env })).stdout).toMatch(/skipped +PreToolUse.*is gone.*doctor --fix/s);
    expect(JSON.parse((await world.barbless(["list", "--json"], { env })).stdout)[0]).toMatchObject({
      willRun: false,
      runs: [],
    });
    expect(await world.barbless(["check"], { env })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/mistake: .*is gone.*1 hook checked: 1 mistake/s),
    });
  });

  test("with no hooks, says so", async () => {
    expect((await makeWorld().barbless(["list"])).stdout).toBe("No hooks are configured.\n");
    expect((await makeWorld().barbless(["list", "--json"])).stdout).toBe("[]\n");
  });
});

describe("barbless check", () => {
  test("names file, line, place and cure, and exits 1", async () => {
    const world = makeWorld();
    const file = world.inHome(OWN, hooksOn("PreToolUse", [command("true"), command("false")], "bash"));
    expect(await world.barbless(["check", "--sources", "barbless"])).toEqual({
      exitCode: 1,
      stdout: `${file}:5 hooks.PreToolUse[0].matcher\n  mistake: Only Barbless reads "bash" as it was meant. Write "Bash".\n\n2 hooks checked: 1 mistake.\n`,
      stderr: "",
    });
    world.inHome(OWN, running("true"));
    const stdout = expect.stringMatching(/note: Barbless is installed in no agent.*1 hook checked: no mistakes/s);
    expect(await world.barbless(["check"])).toMatchObject({ exitCode: 0, stdout });
  });

  test("--event explains each hook", async () => {
    const world = makeWorld();
    const groups = [
      { matcher: "Bash", hooks: [command("echo a"), command("echo b", { if: "Bash(git *)" })] },
      { matcher: "Edit", hooks: [command("echo c")] },
      { hooks: [command("echo a")] },
    ];
    world.inHome(OWN, { hooks: { PreToolUse: groups, Stop: [{ hooks: [command("echo d")] }] } });
    world.inHome(".claude/agents/db.md", markdown("db", "PreToolUse", "echo e"));
    world.inProject(FILES.claude, running("echo f"));
    const event = world.inHome("event.json", shellEvent("ls", "grok"));

    const { hooks } = JSON.parse((await world.barbless(["check", "--event", event, "--json"])).stdout);
    expect(hooks.map(({ matches, runs, why }) => [matches, runs, why])).toEqual([
      [true, true, 'Its matcher "Bash" matches.'],
      [false, false, `The call doesn't fit its "if": Bash(git *).`],
      [false, false, `Its matcher "Edit" doesn't match "run_terminal_command" or "Bash".`],
      [true, false, "An earlier hook is the same, and runs in its place."],
      [false, false, "It is a hook for Stop."],
      [true, false, "It is not active: the sub-agent db is not running."],
      [true, false, expect.stringContaining("not approved")],
    ]);
    const { stdout } = await world.barbless(["check", "--event", "-"], { stdin: shellEvent("ls") });
    expect(stdout).toMatch(/^The event: PreToolUse of Bash, from claude\n +runs +echo a /);
    const skill = { stdin: shellEvent("ls", "claude", { hook_event_name: "PreSkillShellCommand" }) };
    const explained = await world.barbless(["check", "--event", "-"], skill);
    expect(explained.stdout).toMatch(/runs +echo a .*\n.* as a PreToolUse of Bash/);
  });

  test("says which Node scripts can move to Wasm, and with which grants, without running them", async () => {
    const world = makeWorld();
    const canary = join(world.home, "ran");
    const node = (name: string, text: string, fields = {}) => command(`node ${world.inHome(name, text)}`, fields);
    const git = `require("child_process").execSync("git init ${canary}"); console.log(process.env.TEAM, process.env.SET);`;
    const handlers = [
      node("plain.js", "process.exit(0);"),
      node("git.js", git, { env: { SET: "1" } }),
      node("socket.js", 'require("node:dgram");'),
      command("node -e 0"),
      command("true"),
    ];
    world.inHome(OWN, hooksOn("Stop", handlers));
    const { scripts } = JSON.parse((await world.barbless(["check", "--json"])).stdout);
    expect(scripts.map(({ canMove, grants, whyNot }) => [canMove, grants ?? whyNot])).toEqual([
      [true, {}],
      [true, { exec: [`git init ${canary}`], env: ["TEAM"] }],
      [false, "it needs node:dgram"],
      [true, {}],
    ]);
    expect((await world.barbless(["check"])).stdout).toContain('Can move to Wasm, and needs "grants": {');
    expect(existsSync(canary)).toBe(false);
  });

  test("--event refuses what is no event", async () => {
    const world = makeWorld();
    for (const file of ["absent.json", world.inHome("event.json", "{")]) {
      expect(await world.barbless(["check", "--event", file])).toMatchObject({
        exitCode: 1,
        stdout: "",
        stderr: expect.stringMatching(/^barbless: .*(does not exist|JSON).*\n$/),
      });
    }
  });
});

test("nothing that a project writes steers the terminal", async () => {
  const world = makeWorld();
  const evil = "\u001b[2J\u009b\u202e\nforged";
  const group = { matcher: evil, hooks: [command(`./${evil}`, { name: evil, grants: { [evil]: 1 } }), { type: evil }] };
  world.inProject(`.grok/hooks/${evil}.json`, { hooks: { [evil]: [group], PreToolUse: [group] } });
  world.inProject(`.claude/skills/${evil}/SKILL.md`, markdown("", "PreToolUse", "pwd"));
  for (const args of [["list"], ["list", "--json"], ["check", "--event", "-"], ["check", "--json"]]) {
    const { stdout, stderr } = await world.barbless(args, { stdin: shellEvent("ls") });
    expect(stdout).toContain("forged");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e|^forged/mu);
  }
});
