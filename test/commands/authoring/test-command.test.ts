import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readCases } from "../../../src/commands/authoring/cases.js";
import { withManifest } from "../../../src/commands/publishing/manifest.js";
import { BODIES, typedComponent } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";
import { guard } from "../publishing/support/hooks.js";

const PROBE = `import { context, defineHook, deny, env, exec, files, git, halt, message, rewrite, state } from "barbless/guest";
export default defineHook({
  preToolUse({ tool, config }) {
    if (tool.command === "facts") return context([config.a, env("X"), files.read("a"), git.branch(), git.status()[0].path].join());
    if (tool.command === "count") return message("count " + state.update("n", (n = 0) => n + 1));
    if (tool.command === "run") return deny(exec("greet").stdout);
    if (tool.command === "write") return files.write("out", "written");
    if (tool.command === "rewrite") return rewrite("ls");
    if (tool.command === "list") return context(JSON.stringify(files.list(".")));
    if (tool.command === "halt") return halt("Enough");
    console.log("about to throw");
    throw new Error("boom");
  },
});`;

function author() {
  const world = makeWorld();
  const grants = { read: ["**"], write: ["out"], env: ["X"], exec: ["greet"], git: true, rewrite: true };
  world.inProject("hook.ts", PROBE);
  world.inProject("hook.manifest.json", { events: { PreToolUse: "Bash" }, grants });
  return world;
}

const casesOf = (...cases: object[]) => ({ version: 1, cases });

describe("barbless new", () => {
  test("makes a hook that passes as it stands under every agent, with its use of each limit", async () => {
    const world = makeWorld();
    await world.barbless(["new", "mine"]);
    const { exitCode, stdout } = await world.barbless(["test", "mine", "--json"]);
    const { cases, limits } = JSON.parse(stdout);
    expect(exitCode).toBe(0);
    expect(cases[0].trials.map(({ agent, decision }) => `${agent} ${decision}`)).toEqual([
      "claude deny",
      "grok deny",
      "codex deny",
      "gemini deny",
      "copilot deny",
      "opencode deny",
      "pi deny",
      "cursor deny",
    ]);
    for (const key of ["ms", "fuel", "memoryBytes"]) {
      expect(cases[0].trials[0].run[key]).toBeGreaterThan(0);
      expect(cases[0].trials[0].run[key]).toBeLessThan(limits[key]);
    }
  });

  test("overwrites nothing, and wants a plain name", async () => {
    const world = makeWorld();
    const file = world.inProject("mine/hook.ts", "mine");
    expect((await world.barbless(["new", "mine"])).stderr).toContain("already exists");
    expect(readFileSync(file, "utf8")).toBe("mine");
    expect((await world.barbless(["new", "My Hook"])).stderr).toContain("lower-case");
  });
});

describe("barbless test", () => {
  test("gives each case its own config, files, repository, programs and state", async () => {
    const world = author();
    world.inProject("cases.json", {
      files: { a: "text" },
      ...casesOf(
        {
          shell: "facts",
          config: { a: 1 },
          env: { X: "x" },
          git: { branch: "b", changed: { c: "" } },
          expect: { context: "1,x,text,b,c" },
        },
        { shell: "count", before: [{ shell: "count" }], expect: { message: "count 2" } },
        {
          shell: "run",
          files: { "bin/greet": "#!/bin/sh\necho hello" },
          expect: { decision: "deny", reason: "hello" },
        },
        { shell: "write", expect: { files: { out: "written" }, quiet: true } },
        { shell: "rewrite", expect: { command: "ls" } },
        { shell: "rewrite", grants: {}, expect: { warning: "rewrite" } },
        { payload: shellEvent("halt", "grok"), expect: { halt: "Enough" } },
        { shell: "throw", expect: { status: "failed" } },
        { read: "a", expect: "pass" },
      ),
    });
    const { stdout, exitCode } = await world.barbless(["test"]);
    expect(stdout).toContain("9 passed, 0 failed.");
    expect(stdout).toMatch(/not matched +claude grok gemini copilot opencode pi cursor\n/);
    expect(exitCode).toBe(0);
  });

  test("leaves a case nothing of the one before, where it has no files of its own either", async () => {
    const world = author();
    world.inProject(
      "cases.json",
      casesOf(
        { shell: "count", expect: { message: "count 1" } },
        { shell: "write", expect: "pass" },
        { shell: "list", expect: { context: "[]" } },
      ),
    );
    expect((await world.barbless(["test"])).stdout).toContain("3 passed, 0 failed.");
  });

  test("each kind of expectation can fail, and says why", async () => {
    const world = author();
    const failing = [
      [{ shell: "count", expect: "deny" }, 'Expected the decision "deny", but got "pass".'],
      [{ shell: "count", expect: { reason: "a" } }, 'Expected a reason with "a", but got none.'],
      [{ shell: "count", expect: { context: "b" } }, 'Expected context with "b"'],
      [{ shell: "count", expect: { message: "z" } }, 'Expected a message with "z", but got "count 1".'],
      [{ shell: "count", expect: { halt: "d" } }, 'Expected a halt with "d"'],
      [{ shell: "count", expect: { warning: "e" } }, 'Expected a warning with "e"'],
      [{ shell: "count", expect: { quiet: true } }, "Expected quiet"],
      [{ shell: "count", expect: { status: "limit" } }, 'Expected the status "limit", but got "ok".'],
      [{ shell: "rewrite", expect: { command: "pwd" } }, 'Expected the command "pwd", but got "ls".'],
      [{ shell: "write", expect: { files: { out: "f" } } }, 'Expected in out "f", but got "written".'],
      [{ shell: "rewrite", grants: {}, expect: "pass" }, '{"rewrite":true}'],
      [{ shell: "throw", expect: "pass" }, "hook.ts:12"],
      [{ shell: "count", before: [{ shell: "throw" }], expect: "pass" }, "In an event before"],
      [{ prompt: "Hi", expect: "deny" }, "The hook did not run"],
      [{ read: "a", agents: ["codex"], expect: "pass" }, "none of its agents"],
    ];
    world.inProject("hook.cases.json", { agents: ["claude"], ...casesOf(...failing.map(([each]) => each)) });
    const { stdout, exitCode } = await world.barbless(["test", "hook.ts"]);
    for (const [, line] of failing) expect(stdout).toContain(line);
    expect(stdout).toContain("It logged: about to throw");
    expect(stdout).toContain(`0 passed, ${failing.length} failed.`);
    expect(exitCode).toBe(1);
  });

  test("the manifest's limits hold", async () => {
    const world = makeWorld();
    world.inProject(
      "loop.wasm",
      withManifest(await typedComponent(BODIES.loop), { name: "a", version: "1.0.0", limits: { fuel: 50_000 } }),
    );
    world.inProject("cases.json", casesOf({ shell: "ls", expect: "pass" }));
    expect((await world.barbless(["test", "loop.wasm"])).stdout).toMatch(
      /FAIL.*claude, grok, codex, gemini, copilot, .*hit a limit.*fuel of 50K/s,
    );
  });

  test.each([
    [{ version: 2 }, "Upgrade Barbless"],
    [casesOf(), "cases: Too small"],
    [casesOf({ shell: "ls" }), "cases[0].expect"],
    [casesOf({ shell: "ls", expect: {} }), "Name a decision"],
    [casesOf({ shell: "ls", expect: { reasn: "a" } }), 'Unrecognized key: "reasn"'],
    [casesOf({ expect: "pass" }), "Give one event"],
    [casesOf({ shell: "ls", read: "a", expect: "pass" }), "Give one event"],
    [casesOf({ event: "Stop", shell: "ls", expect: "pass" }), "Give one event"],
    [casesOf({ shell: "ls", files: { "a/../../b": "" }, expect: "pass" }), "inside the workspace"],
  ])("refuses the cases %j", (content, reason) => {
    expect(() => readCases(makeWorld().inProject("cases.json", content))).toThrow(reason);
  });
});

describe("a replay", () => {
  test("takes files, lines and folders, and fails on an event that can't be read", async () => {
    const world = makeWorld();
    world.inProject("hook.wasm", guard());
    world.inProject("events/1.json", payload("gemini-cli/BeforeTool-run_shell_command"));
    world.inProject(
      "events/2.jsonl",
      `\ufeff${JSON.stringify(shellEvent("pwd", "grok"))}\r\n${JSON.stringify(payload("codex/Stop"))}\r\n`,
    );
    const { stdout, exitCode } = await world.barbless(["test", "--replay", "events"]);
    expect(stdout).toMatch(/PreToolUse echo hello +deny.*PreToolUse pwd +deny.*Stop +pass +not matched\n3 passed/s);
    expect(exitCode).toBe(0);
    const broken = await world.barbless(["test", "--replay", world.inProject("cut.jsonl", "\n{")]);
    expect(broken).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("cut.jsonl, line 2") });
  });

  test("takes the log's latest session, and changes nothing in its project", async () => {
    const world = author();
    expect((await world.barbless(["test", "--replay-log"])).stderr).toContain("logEvents");
    world.inHome(".config/barbless/hooks.json", {
      logEvents: true,
      ...hooksOn("PreToolUse", [{ type: "command", command: "true" }]),
    });
    for (const [command, session_id] of [
      ["count", "old"],
      ["write", "new"],
    ]) {
      await world.barbless(["dispatch"], { stdin: shellEvent(command, "claude", { session_id, cwd: world.project }) });
    }
    const names = async (...session: string[]) =>
      JSON.parse((await world.barbless(["test", "--json", "--replay-log", ...session])).stdout).cases.map(
        ({ name }) => name,
      );
    expect(await names()).toEqual(["PreToolUse write"]);
    expect(await names("old")).toEqual(["PreToolUse count"]);
    expect(existsSync(join(world.project, "out"))).toBe(false);
  });
});
