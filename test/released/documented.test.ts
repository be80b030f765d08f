import { cpSync, existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { hooksOn, repoFile, run, writeFile } from "../support/world.js";
import { newUser, oldUser, shell } from "./old-user.js";

const example = (name: string) => repoFile(`test/released/examples/${name}`);
const built = (name: string) => import(pathToFileURL(repoFile(`dist/${name}`)).href);
const RM = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm -rf build" } };

const FLAGS = {
  add: "-y --yes --project --name --sha256 --signer --replace --event --matcher --grants --hook-config",
  build: "-o --output --watch",
  check: "--config --sources --plugin --event --agent --json",
  dispatch: "--config --sources --plugin --agent --json",
  exec: "",
  fetch: "--user",
  inspect: "--json",
  install: "--sources --dry-run",
  keygen: "-o --output",
  list: "--config --sources --plugin --json",
  log: "-n --last --hook --session --problems --summary --all --json",
  new: "",
  publish: "--sign --key -o --output",
  serve: "--idle",
  status: "--json",
  stop: "",
  test: "--cases --agent --replay --replay-log --hook-config --json",
  trust: "-y --yes --jailed --revoke --import --plugin",
  uninstall: "--dry-run",
};

describe("the command line", () => {
  test("has each command and flag", async () => {
    const { ok } = newUser();
    await Promise.all(
      Object.entries(FLAGS).map(async ([command, flags]) => {
        const words = (await ok("project", `${command} --help`)).split(/[\s,]+/);
        expect(words.slice(0, 3)).toEqual(["Usage:", "barbless", command]);
        expect(words).toEqual(expect.arrayContaining(flags.match(/\S+/g) ?? []));
      }),
    );
  });

  test("takes a new hook through its cases and a replay", async () => {
    const { ok, json, inProject } = newUser();
    await ok("project", "new no-rm");
    expect(await ok("project/no-rm", "test")).toContain("2 passed, 0 failed.");
    expect(await ok("project", `test no-rm --agent codex --cases ${example("cases.json")}`)).toMatch(
      /prose is no command.*codex/,
    );
    inProject("events.jsonl", JSON.stringify(RM));
    expect(JSON.stringify(await json("project", "test no-rm --replay events.jsonl"))).toContain(
      "Use the trash instead.",
    );
  });

  test("builds the guard that reads a shell line", async () => {
    const { at, ok, json, inProject } = newUser();
    cpSync(example("shell-guard.ts"), at("project/guard.ts"));
    inProject("hooks.json", hooksOn("PreToolUse", [{ type: "wasm", module: "./out.wasm" }], "Bash"));
    await ok("project", "build guard.ts -o out.wasm");
    const event = { ...RM, tool_input: { command: 'sudo sh -c "/bin/rm x -fr"' } };
    expect((await json("project", "dispatch --config hooks.json", event)).reason).toBe("No recursive rm.");
  });

  test("adds a hook as its flags say", async () => {
    const { ok, read, json } = oldUser();
    const flags =
      '--event PostToolUse --event PostToolUseFailure --matcher Edit --grants {"git":true} --hook-config {"a":1}';
    await ok("author", `add ./guard.wasm -y --project --replace --name again ${flags}`);
    const hooks = [{ name: "again", grants: { env: ["LEVEL"], git: true }, config: { a: 1 } }];
    const groups = [{ matcher: "Edit", hooks }];
    expect(JSON.parse(read("author/.barbless/hooks.json")).hooks).toMatchObject({
      PostToolUse: groups,
      PostToolUseFailure: groups,
    });
    await Promise.all([ok("author", "fetch"), ok("author", "fetch --user")]);
    expect((await json("author", "check --sources barbless")).findings).toEqual([]);
  });

  test("explains an event, and filters the log", async () => {
    const { json } = oldUser();
    const [checked, problems, last, summary] = await Promise.all([
      json("author", "check --sources barbless --agent claude --event -", RM),
      json("untrusted", "log --problems"),
      json("trusted", "log -n 1 --hook team --session first"),
      json("jailed", "log --summary --hook team"),
    ]);
    expect(checked).toMatchObject({
      findings: [],
      scripts: [],
      hooks: expect.arrayContaining([expect.objectContaining({ name: "guard" })]),
    });
    expect(problems.runs).toContainEqual(expect.objectContaining({ hook: "sh guard.sh", status: "skipped" }));
    expect(problems.runs).not.toContainEqual(expect.objectContaining({ hook: "guard" }));
    expect(last.runs).toMatchObject([{ hook: "team", decision: "deny" }]);
    expect(summary.summary).toMatchObject([{ hook: "team", calls: 1, denials: 1 }]);
  });

  test("revokes trust, and imports it", async () => {
    const { at, ok, json, inHome } = oldUser();
    const standing = async () => (await json("jailed", "list --sources claude")).at(-1).trust;
    await ok("jailed", "trust --revoke");
    expect(await standing()).toBe("untrusted");
    inHome(".claude.json", { projects: { [at("jailed")]: { hasTrustDialogAccepted: true } } });
    await ok("author", "trust --import --yes");
    expect(await standing()).toBe("trusted");
  });

  test("shows an install without making it, and starts an agent without the project's settings", async () => {
    const { at, ok } = newUser();
    expect(await ok("project", "install codex --sources claude,grok --dry-run")).toContain("claude,grok");
    expect(existsSync(at("home/.codex/hooks.json"))).toBe(false);
    const agent = writeFile(at("bin/claude"), '#!/bin/sh\necho "$@"\n');
    expect(await ok("project", `exec -- ${agent} -p hello`)).toMatch(/--setting-sources=user.*-p hello/s);
  });
});

describe("the library", () => {
  test("has each export", async () => {
    const functions = (names: string) =>
      Object.fromEntries(names.split(" ").map((name) => [name, expect.any(Function)]));
    expect({ ...(await built("index.js")) }).toMatchObject(
      functions("claudeAgentHooks createEngine describeReview reviewTrust reviewTrustImport revokeTrust"),
    );
    expect({ ...(await built("guest.js")) }).toMatchObject({
      ...functions("allow ask context deny halt message pass rewrite"),
      ...functions("callHook defineHook env exec HostError parseFlags parseShell"),
      files: functions("read readBytes info exists list write append remove"),
      git: functions("root branch status staged"),
      state: functions("get set update delete keys"),
      testEvents: functions("shell write edit read mcp after prompt stop sessionStart"),
      transcript: functions("tail"),
    });
  });

  test("has each type, and the typed examples compile", async () => {
    const config = writeFile(newUser().at("tsconfig.json"), {
      extends: repoFile("tsconfig.json"),
      compilerOptions: {
        noEmit: true,
        rootDir: "/",
        typeRoots: [repoFile("node_modules/@types")],
        paths: { barbless: [repoFile("src/index.ts")], "barbless/guest": [repoFile("guest-sdk/index.ts")] },
      },
      include: [example("*.ts"), repoFile("src/**/*.d.ts")],
    });
    const tsc = await run(process.execPath, [repoFile("node_modules/typescript/bin/tsc"), "-p", config]);
    expect(tsc).toMatchObject({ exitCode: 0, stdout: "" });
  });

  test.for([
    ["agent.mjs", /^ls: pass\. \nrm -rf build: deny\. Use the trash instead\.$/m],
    ["dialog.mjs", /1\. \[new\] sh guard\.sh/],
    ["count.js", /pass 1\b/],
  ] as const)("runs the example %s", async ([name, output]) => {
    const { project, env, inProject } = newUser();
    cpSync(example(""), project, { recursive: true });
    inProject("package.json", { type: "module" });
    inProject("guard.sh", "exit 0\n");
    inProject(".claude/settings.json", hooksOn("PreToolUse", [{ type: "command", command: "sh guard.sh" }], "Bash"));
    const ran = await run(process.execPath, [name], { cwd: project, env });
    expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(output) });
  });

  test("calls the SDK's example hooks", async () => {
    const { callHook, testEvents } = await import("barbless/guest");
    const guard = (await import("./examples/sdk-guard.js")).default;
    const tidy = (await import("./examples/tidy.js")).default;
    const edited = testEvents.after(testEvents.write("a.js", "debugger"));
    expect((await callHook(guard, testEvents.shell("rm -rf a"))).reason).toBe("Use the trash instead.");
    expect((await callHook(guard, edited)).reason).toBe("Remove the debugger.");

    const ran: unknown[] = [];
    const setting = {
      state: {},
      git: { branch: "main" },
      exec: (invocation) => ({ exitCode: ran.push(invocation) - 1 }),
    };
    expect((await callHook(tidy, testEvents.shell("git commit"), setting)).reason).toBe("Commit on a branch.");
    await callHook(tidy, edited, setting);
    expect(ran).toMatchObject([{ program: "prettier", args: ["--write", "/workspace/a.js"] }]);
    expect(setting.state).toEqual({ edits: 1 });
  });

  test("has an engine with a model, scopes, replies and an adapter, which follows a revoked trust", async () => {
    const { claudeAgentHooks, createEngine, reviewTrustImport, revokeTrust } = await built("index.js");
    const { at, env } = oldUser();
    const config = hooksOn("PreToolUse", [{ type: "prompt", prompt: "Is it safe? $ARGUMENTS", continueOnBlock: true }]);
    const model = async ({ messages }) => ({
      text: JSON.stringify({ ok: !messages[0].text.includes("rm -rf"), reason: "Unsafe." }),
    });
    const told: string[] = [];
    const asking = await createEngine({ cwd: at("author"), env, config, model, onRun: (_, name) => told.push(name) });
    const { outcome, reply } = await asking.respond(RM, { agent: "claude" });
    expect(outcome.decision).toBe("deny");
    expect(reply.stdout + reply.stderr).toContain("Unsafe.");
    const [{ hooks, timeout }] = claudeAgentHooks(asking, { events: ["PreToolUse"], timeout: 9 }).PreToolUse;
    expect(timeout).toBe(9);
    expect(await hooks[0](RM)).toMatchObject({ hookSpecificOutput: { permissionDecision: "deny" } });
    expect(told).toEqual(["PreToolUse", "PreToolUse"]);
    await asking.close();

    const place = { cwd: at("trusted"), env };
    const engine = await createEngine({ ...place, sources: ["claude"] });
    const close = engine.openScope({ kind: "skill", name: "ship" });
    expect((await engine.dispatch(shell("ship-word"))).reason).toBe("No ship-word.");
    close();
    expect((await engine.dispatch(shell("ship-word"))).decision).toBe("pass");
    await revokeTrust(place);
    await expect
      .poll(async () => (await engine.dispatch(shell("shell-word"))).decision, { timeout: 30_000 })
      .toBe("pass");
    await engine.close();
    expect(await reviewTrustImport(place)).toMatchObject({ reviews: [], notes: [] });
  });
});
