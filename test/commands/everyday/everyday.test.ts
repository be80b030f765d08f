import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent } from "../../support/world.js";

const CONFIG = ".config/barbless/hooks.json";
const refusing = (name: string, more = {}) => ({
  ...{ type: "command", name, ...more },
  command: `echo 'No, says ${name}. (rule: no.${name})' >&2; exit 2`,
});

function userWith(handlers: object[]) {
  const world = makeWorld();
  world.inHome(CONFIG, hooksOn("PreToolUse", handlers));
  const other = join(world.root, "other");
  mkdirSync(other);
  /** A new engine each time, so that the log is written and the files are read. */
  const call = async (command: string, cwd = world.project, fields = {}) => {
    const engine = await world.engine({ cwd });
    const { outcome, reply } = await engine.respond(shellEvent(command, "claude", { cwd, ...fields }));
    await engine.close();
    return { ...outcome, told: reply.stderr };
  };
  const ok = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await world.barbless(args);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  };
  return {
    ...world,
    other,
    call,
    ok,
    decision: async (command: string, cwd?: string) => (await call(command, cwd)).decision,
  };
}

test("an exception serves one exact call, once, in one project", async () => {
  const user = userWith([refusing("guard")]);
  expect((await user.call("make clean")).told).toMatch(
    /Denied by the hook guard, rule no\.guard\..*allow-once.*disable guard --project/,
  );
  expect(await user.ok("explain")).toMatch(/\| make clean\n +deny +guard, rule no.guard/);
  expect(await user.barbless(["allow-once"], { stdin: "n\n" })).toMatchObject({ exitCode: 1 });
  expect(await user.decision("make clean")).toBe("deny");

  await user.ok("allow-once", "--yes");
  expect(await user.ok("explain", "--run-all", "make clean")).toContain("lifted by your exception");
  expect(await user.decision("make clean; make more")).toBe("deny");
  expect(await user.decision("make clean", user.other)).toBe("deny");
  const withInput = (more: object) => user.call("", user.project, { tool_input: { command: "make clean", ...more } });
  expect((await withInput({ dangerouslyDisableSandbox: true })).decision).toBe("deny");
  const both = await Promise.all([withInput({ description: "In other words" }), withInput({ timeout: 5 })]);
  expect(both.map(({ decision }) => decision).sort()).toEqual(["deny", "pass"]);
  expect(await user.decision("make clean")).toBe("deny");

  await user.ok("allow-once", "--yes");
  const folder = ".local/share/barbless/choices/exceptions";
  const file = join(folder, readdirSync(join(user.home, folder))[0]);
  const stored = JSON.parse(readFileSync(join(user.home, file), "utf8"));
  expect(stored.expires - Date.now()).toBeLessThanOrEqual(600_000);
  user.inHome(file, { ...stored, expires: Date.now() - 1 });
  expect(await user.decision("make clean")).toBe("deny");

  await user.ok("allow-once", "--yes", "--always");
  expect([await user.decision("make clean"), await user.decision("make clean")]).toEqual(["pass", "pass"]);
  user.inProject(".git/HEAD", "");
  user.inHome(CONFIG, hooksOn("PreToolUse", [refusing("guard"), refusing("later")]));
  expect((await user.call("make clean")).reason).toBe("No, says later. (rule: no.later)");
  const { exceptions } = JSON.parse(await user.ok("choices", "--json"));
  await user.ok("allow-once", "--revoke", exceptions[0].id);
  expect((await user.call("make clean")).reason).toContain("says guard");
});

test("an exception covers a failure that blocks, and the permission request that follows the call", async () => {
  const user = userWith([]);
  const groups = [{ hooks: [{ type: "command", command: "exit 1", onFailure: "block" }] }];
  user.inHome(CONFIG, { hooks: { PreToolUse: groups, PermissionRequest: groups } });
  const request = async () =>
    (await user.call("make", user.project, { hook_event_name: "PermissionRequest" })).decision;
  expect(await user.decision("make")).toBe("deny");
  await user.ok("allow-once", "--yes");
  expect([await user.decision("make"), await request(), await request(), await user.decision("make")]).toEqual([
    "pass",
    "pass",
    "deny",
    "deny",
  ]);
});

test("a hook is turned off, on and removed, and a project has no say in that", async () => {
  const user = userWith([refusing("guard"), refusing("spare", { enabled: false })]);
  expect((await user.barbless(["disable", "gaurd"])).stderr).toContain("Did you mean guard?");
  await user.ok("disable", "guard", "--project");
  expect([await user.decision("ls"), await user.decision("ls", user.other)]).toEqual(["pass", "deny"]);
  expect(readdirSync(user.project)).toEqual([]);
  await user.ok("disable", "guard");
  await user.ok("enable", "guard", "--project");
  expect([await user.decision("ls"), await user.decision("ls", user.other)]).toEqual(["deny", "pass"]);
  await user.ok("enable", "guard");

  const copies = [refusing("guard", { enabled: false }), refusing("guard", { mode: "observe" })];
  user.inProject(".barbless/hooks.json", hooksOn("PreToolUse", copies));
  await user.ok("trust", "--yes");
  expect((await user.barbless(["disable", "guard"])).stderr).toContain("--of user or --of project");
  await user.ok("disable", "guard", "--of", "project");
  expect(await user.decision("ls")).toBe("deny");

  user.inProject("data/barbless/choices/hooks.json", {
    version: 1,
    choices: [{ hook: "guard", owner: "user", enabled: false }],
  });
  const moved = await user.engine({ env: { ...user.env, XDG_DATA_HOME: join(user.project, "data") } });
  expect((await moved.dispatch(shellEvent("ls"))).decision).toBe("deny");

  await user.ok("enable", "spare");
  await user.ok("remove", "guard", "--of", "user");
  expect((await user.call("ls")).reason).toBe("No, says spare. (rule: no.spare)");
  expect(readFileSync(join(user.home, CONFIG), "utf8")).not.toContain("guard");

  user.inHome(".local/share/barbless/choices/hooks.json", "{");
  expect((await user.call("ls")).messages.join()).toContain("It is damaged");
});

test("an observed hook is logged and changes nothing, and approving it doesn't approve enforcing it", async () => {
  const rewrite = {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
      updatedInput: { command: "x" },
      additionalContext: "y",
    },
  };
  const user = userWith([
    refusing("trial", { mode: "observe" }),
    { type: "command", command: `echo '${JSON.stringify(rewrite)}'`, mode: "observe" },
    { type: "command", command: "exit 1", mode: "observe", onFailure: "block" },
  ]);
  const outcome = await user.call("make clean");
  expect([outcome.decision, outcome.updatedInput, outcome.context.includes("y")]).toEqual(["pass", undefined, false]);
  expect(await user.ok("log", "--denied")).toMatch(
    /trial +deny \(observed\).*\n +call \w{12}: make clean\n +reason: No, says trial/,
  );

  user.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [refusing("theirs", { mode: "observe" })]));
  await user.ok("trust", "--yes");
  user.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [refusing("theirs")]));
  expect((await user.call("ls")).runs.at(-1)).toMatchObject({ hook: "theirs", status: "skipped" });
});

test("explain leaves no trace, and judges by the hook's state", async () => {
  const module = await buildGuest(`
    import { defineHook, deny, state } from "barbless/guest";
    export default defineHook({
      preToolUse({ tool }) {
        const count = Number(state.get("count") ?? 0) + 1;
        state.set("count", String(count));
        return deny(tool.kind + " number " + count + ". (rule: counted)");
      },
    });
  `);
  const user = userWith([
    { type: "wasm", name: "counter", module },
    { type: "command", command: "touch ran", if: "Bash(rm *)" },
  ]);
  await user.ok("install", "claude");
  await user.call("ls");
  const log = await user.ok("log", "--json");
  const [trial] = JSON.parse(await user.ok("explain", "--json", "sudo rm -rf /"));
  expect(trial).toMatchObject({
    decision: "deny",
    isComplete: false,
    hooks: [
      { name: "counter", rule: "counted", reason: expect.stringContaining("shell number 2") },
      { matches: true, runs: false },
    ],
  });
  expect(await user.ok("explain", "src/.env")).toMatch(/Reading.*read number 2.*Writing.*edit number/s);
  expect((await user.barbless(["explain", "-"], { stdin: shellEvent("ls", "grok") })).stdout).toContain("from grok");
  expect([await user.ok("log", "--json"), existsSync(join(user.project, "ran"))]).toEqual([log, false]);
  expect((await user.call("ls")).reason).toContain("number 2");
});

test("the log keeps no secret of a blocked call, and can be followed past a full file", async () => {
  const user = userWith([{ type: "command", name: "echo", command: "cat >&2; exit 2" }]);
  await user.call("deploy --password hunter2abc --region west");
  await user.call("", user.project, {
    tool_name: "Write",
    tool_input: { file_path: "/a/notes.txt", content: "confidential merger" },
  });
  const logged = await user.ok("log", "--denied", "--since", "1h", "--json");
  expect(JSON.parse(logged).runs.map(({ excerpt }) => excerpt)).toEqual([
    "deploy --password [redacted] --region west",
    "create /a/notes.txt",
  ]);
  expect(logged).not.toMatch(/hunter2|confidential|merger/);
  expect(JSON.parse(await user.ok("log", "--since", "2999-01-01", "--json")).runs).toEqual([]);

  const args = [repoFile("dist/cli.cjs"), "log", "--follow", "--json", "-n", "1"];
  const follower = spawn(process.execPath, args, { cwd: user.project, env: user.env });
  onTestFinished(() => void follower.kill());
  let printed = "";
  follower.stdout.on("data", (text) => (printed += text));
  const excerpts = () =>
    printed
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line).excerpt);
  await expect.poll(excerpts, { timeout: 30_000 }).toEqual(["create /a/notes.txt"]);
  await user.call("one");
  const folder = join(user.home, ".local/state/barbless/log");
  renameSync(join(folder, "runs.jsonl"), join(folder, "runs-1.jsonl"));
  await user.call("two");
  await expect.poll(excerpts, { timeout: 30_000 }).toEqual(["create /a/notes.txt", "one", "two"]);
});

test("the commands refuse a process that an agent started, although it has dropped the mark", async () => {
  const user = userWith([refusing("guard")]);
  await user.call("ls");
  const script = `env -u CLAUDECODE "$0" "$@"; exit $?`;
  for (const args of [
    ["allow-once", "--yes"],
    ["disable", "guard"],
    ["remove", "guard"],
  ]) {
    const options = { cwd: user.project, env: { ...user.env, CLAUDECODE: "1" } };
    const { stderr } = await run("bash", ["-c", script, process.execPath, repoFile("dist/cli.cjs"), ...args], options);
    expect(stderr).toContain("Only the user may");
  }
  expect(await user.decision("ls")).toBe("deny");
});

test("add, configure and check refuse a misspelled setting, and check a command that the shell can't read", async () => {
  const user = userWith([]);
  const added = await user.barbless(["add", "shell-guard", "--yes", "--hook-config", '{"denny": []}']);
  expect([added.exitCode, added.stderr]).toEqual([1, expect.stringContaining('Did you mean "deny"?')]);
  const commands = ["if true; then echo a", "true && ", "for a in b; do true; done; fi", "if true; then true; fi"];
  const guard = { type: "wasm", module: "barbless:shell-guard", config: { denny: [] } };
  user.inHome(CONFIG, hooksOn("PreToolUse", [guard, ...commands.map((command) => ({ type: "command", command }))]));
  const { findings } = JSON.parse((await user.barbless(["check", "--json"])).stdout);
  expect(
    findings
      .filter(({ level }) => level === "mistake")
      .map(({ message }) => /Did you mean "deny"|shell can't read/.exec(message)?.[0]),
  ).toEqual(['Did you mean "deny"', ...Array(3).fill("shell can't read")]);
  expect((await user.barbless(["configure", "shell-guard", '{"safePath": []}'])).stderr).toContain('"safePaths"?');
});

test("bash completes commands, flags, choices and hooks' names", async () => {
  const user = userWith([refusing("guard"), refusing("g $(touch a)")]);
  const script = `
    barbless() { "${process.execPath}" "${repoFile("dist/cli.cjs")}" "$@"; }
    eval "$(barbless completion bash)"
    try() { COMP_WORDS=(barbless "$@"); COMP_CWORD=$#; _barbless; echo "\${COMPREPLY[*]}"; }
    try al; try log --f; try install g; try dispatch --agent c; try disable --project g`;
  const { stdout } = await run("bash", ["-c", script], { cwd: user.project, env: user.env });
  expect(stdout.trim().split("\n")).toEqual([
    "allow-once",
    "--follow",
    "grok gemini",
    "claude codex copilot cursor",
    "guard",
  ]);
  expect(await user.ok("--help")).toMatch(/Day to day:\n +explain/);
});
