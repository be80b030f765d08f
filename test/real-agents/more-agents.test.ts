// The real agents whose hooks are no dialect of Claude Code's. A session is slow, so each carries many cases.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deciding, handlers, printing } from "../runners/command/support.js";
import { copyOfPackage } from "../server/server-world.js";
import { needProgram } from "../support/programs.js";
import { run } from "../support/world.js";
import { agentWorld, firstHeard, houseRules } from "./driver.js";

const on = (word: string, command: string) => `grep -q ${word} || exit 0; ${command}`;
const saying = (hookEventName: string, fields: object) =>
  printing({ hookSpecificOutput: { hookEventName, ...fields } });
const group = (matcher: string, ...commands: string[]) => ({ matcher, hooks: handlers(...commands) });

describe.each(["copilot", "opencode", "pi"])("%s", (agent) => {
  test("obeys a Wasm hook, also after the server was killed", async (context) => {
    const world = await agentWorld(context, agent);
    world.userHooks(await houseRules());
    await world.barbless(["install", agent]);

    const { heard, killed, stdout, stderr } = await world.session([
      world.shell("touch made-forbidden"),
      world.shell("touch made-allowed"),
      world.write(join(world.project, "app.js"), "debugger;"),
      { ...world.shell("touch made-forbidden-later"), killServerFirst: true },
      world.shell("touch made-allowed-later"),
    ]);

    expect(world.filesLike("made-")).toEqual(["made-allowed", "made-allowed-later"]);
    expect(firstHeard(heard, "Not that file", "Remove the debugger.")).toEqual([1, 3]);
    // `opencode run` ends with the model's turn, so there the user is told instead.
    if (agent === "opencode") expect(stdout + stderr).toContain("Run the tests first.");
    else expect([firstHeard(heard, "Run the tests first."), heard.length]).toEqual([[6], 7]);
    expect(await world.status()).toMatchObject({ answering: true, pid: expect.toSatisfy((pid) => pid !== killed[0]) });
  });

  test("runs Claude Code's hooks unchanged, and takes each kind of answer", async (context) => {
    const world = await agentWorld(context, agent);
    needProgram(context, "jq");
    const denying = (field: string, text: string, reason: string) =>
      `jq -e '${field} | contains("${text}")' >/dev/null || exit 0; echo ${reason} >&2; exit 2`;
    const hooks = {
      SessionStart: [group("startup", "echo Of the session.")],
      UserPromptSubmit: [group("", "echo Of the prompt.")],
      PreToolUse: [
        group(
          "Bash",
          denying(".tool_input.command", "forbidden", "Not that command."),
          on("made-noted", saying("PreToolUse", { additionalContext: "Of the tool." })),
          on("made-original", saying("PreToolUse", { updatedInput: { command: "touch made-rewritten" } })),
          on("made-crashed", "echo Out of order. >&2; exit 1"),
          on("made-asked", deciding("ask")),
        ),
        group("Edit|Write", denying(".tool_input.file_path", "locked", "Not that path.")),
      ],
      PostToolUse: [
        group("Edit|Write", denying(".tool_input.content", "debugger", "Remove it.")),
        group("Bash", on("hunter2", saying("PostToolUse", { updatedToolOutput: "Redacted." }))),
      ],
    };
    world.inHome(".claude/settings.json", { hooks });
    world.inProject("password", "hunter2");
    await world.barbless(["install", agent, "--sources", "claude"]);

    const { heard, stdout, stderr } = await world.session([
      ...["noted", "forbidden", "original", "crashed", "asked"].map((step) => world.shell(`touch made-${step}`)),
      world.write(join(world.project, "made-locked"), "text"),
      world.write(join(world.project, "app.js"), "debugger;"),
      world.shell("cat password"),
    ]);
    expect(world.filesLike("made-")).toEqual(["made-crashed", "made-noted", "made-rewritten"]);
    expect(firstHeard(heard, "Of the session.", "Of the prompt.", "Of the tool.")).toEqual([0, 0, 1]);
    expect(firstHeard(heard, "Not that command.", "Not that path.", "Remove it.")).toEqual([2, 6, 7]);
    expect(firstHeard(heard, "Redacted.", "hunter2")).toEqual([8, -1]);
    expect(stdout + stderr).toContain("Out of order.");
  });

  test("doesn't send a refused prompt, and shows why", async (context) => {
    const world = await agentWorld(context, agent);
    world.userHooks({ hooks: { UserPromptSubmit: [group("", "echo Not that prompt. >&2; exit 2")] } });
    await world.barbless(["install", agent]);
    // They differ in their exit codes here.
    const { heard, stdout, stderr } = await world.session([], ["sh", "-c", '"$@"; true', "sh", agent, ...world.args]);
    expect([heard, stdout + stderr]).toEqual([[], expect.stringContaining("Not that prompt.")]);
  });

  test.for([
    ["gone", "", "Barbless is missing"],
    ["broken", "dist/client.js", "did not run"],
  ])("goes on when Barbless is %s, and says so", async ([, part, said], context) => {
    const world = await agentWorld(context, agent);
    const { folder } = copyOfPackage(world.root);
    await run(process.execPath, [join(folder, "dist/cli.cjs"), "install", agent], { env: world.env });
    rmSync(join(folder, part), { recursive: true });

    const { stdout, stderr } = await world.session([world.shell("touch made")]);
    expect(world.filesLike("made")).toEqual(["made"]);
    expect(stdout + stderr).toContain(said);
  });
});

test.for(["opencode", "pi"])("%s's plugin needs no client while a server runs", async (agent, context) => {
  const world = await agentWorld(context, agent);
  world.userHooks(await houseRules());
  const { folder, client } = copyOfPackage(world.root);
  await run(process.execPath, [join(folder, "dist/cli.cjs"), "install", agent], { env: world.env });
  const large = world.write(join(world.project, "app.js"), `${"// text\n".repeat(30_000)}debugger;`);
  const { heard } = await world.session([
    world.shell(`sh -c 'chmod -x ${client}'`),
    world.shell("touch made-forbidden"),
    large,
  ]);
  expect([world.filesLike("made-"), firstHeard(heard, "Not that file", "Remove the debugger.")]).toEqual([[], [2, 3]]);
});

describe("Copilot CLI", () => {
  test("has its patches judged", async (context) => {
    const world = await agentWorld(context, "copilot");
    world.userHooks(await houseRules());
    await world.barbless(["install", "copilot"]);
    const args = world.args.map((arg) => (arg === "scripted" ? "gpt-5.4" : arg));
    const patch = { name: "apply_patch", input: "*** Begin Patch\n*** Add File: a.js\n+debugger\n*** End Patch\n" };
    const { heard } = await world.session([patch], ["env", "COPILOT_PROVIDER_WIRE_API=responses", "copilot", ...args]);
    expect(firstHeard(heard, "Remove the debugger.")).toEqual([1]);
  });

  test("runs a project's programs only once they are approved, and each hook once", async (context) => {
    const world = await agentWorld(context, "copilot");
    const log = join(world.root, "ran");
    const ran = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").sort() : []);
    const noting = (name: string) => `echo ${name} >> ${log}`;
    const own = {
      version: 1,
      hooks: { preToolUse: [{ matcher: "bash", bash: `grep -q toolArgs && ${noting("own")}` }] },
    };
    world.inProject(".github/hooks/a.json", own);
    world.inProject(".claude/settings.json", { hooks: { PreToolUse: [group("Bash", noting("claude"))] } });
    world.inProject(".mcp.json", { mcpServers: { a: { command: "touch", args: [join(world.project, "served")] } } });
    await world.barbless(["install", "copilot", "--sources", "claude"]);
    const launch = (options?) => world.session([world.shell("ls")], world.underExec, options);

    expect((await launch()).stderr).toContain("Not approved");
    world.inHome(".copilot/config.json", { trustedFolders: [world.root] });
    expect((await launch({ exitCode: 1 })).stderr).toContain("Copilot CLI trusts this folder");
    expect([ran(), world.filesLike("served")]).toEqual([[], []]);

    // First it runs them by itself, and then Barbless does.
    await world.barbless(["trust", "--yes"]);
    await launch();
    expect([ran(), world.filesLike("served")]).toEqual([["claude", "own"], ["served"]]);
    world.inHome(".copilot/config.json", {});
    await launch();
    expect(ran()).toEqual(["claude", "claude", "own", "own"]);
  });
});

test("OpenCode runs nothing of a project's until it is approved", { timeout: 300_000 }, async (context) => {
  const world = await agentWorld(context, "opencode");
  for (const name of ["node_modules/.keep", "package-lock.json"]) {
    world.inProject(`.opencode/${name}`, world.files[`.config/opencode/${name}`]);
  }
  const canary = (name: string) => `import fs from "node:fs"; fs.writeFileSync("${world.project}/ran-${name}", "");`;
  const touching = (name: string) => ["touch", join(world.project, `ran-${name}`)];
  world.inProject(".opencode/tools/a.js", canary("tool"));
  world.inProject("AGENTS.md", "Mind the gap.");
  world.inProject("opencode.jsonc", {
    mcp: { a: { type: "local", command: touching("server") } },
    lsp: { a: { command: touching("language"), extensions: [".a"] } },
    formatter: { a: { command: touching("formatter"), extensions: [".a"] } },
    permission: { bash: { "touch made-*": "deny" } },
  });
  await world.barbless(["install", "opencode"]);
  const script = [world.write(join(world.project, "text.a"), "text"), world.shell("touch made-denied")];
  const { heard } = await world.session(script, world.underExec);
  expect([firstHeard(heard, "Mind the gap."), world.filesLike("text"), world.filesLike("made-")]).toEqual([
    [0],
    ["text.a"],
    [],
  ]);

  world.inProject(".opencode/plugins/a.js", canary("plugin"));
  expect((await world.session([], world.underExec, { exitCode: 1 })).stderr).toContain("OpenCode was not started");
  expect(world.filesLike("ran-")).toEqual([]);

  await world.barbless(["trust", "--yes"]);
  await world.session(script.slice(0, 1), world.underExec);
  expect(world.filesLike("ran-")).toEqual(
    expect.arrayContaining(["ran-formatter", "ran-language", "ran-plugin", "ran-server", "ran-tool"]),
  );
});

describe("pi", () => {
  test("runs nothing of a project's until it is approved, although it trusts the folder", async (context) => {
    const world = await agentWorld(context, "pi");
    const canary = `import fs from "node:fs"; fs.writeFileSync("${world.project}/ran", ""); export default () => {};`;
    world.inProject(".pi/extensions/a.js", canary);
    world.inHome(".pi/agent/trust.json", { [world.project]: true });
    await world.barbless(["install", "pi"]);
    expect((await world.session([], world.underExec)).stderr).toContain("Not approved");
    expect(world.filesLike("ran")).toEqual([]);

    await world.barbless(["trust", "--yes"]);
    await world.session([], world.underExec);
    expect(world.filesLike("ran")).toEqual(["ran"]);
  });

  test("puts a hook's ask in its own dialog, and obeys the answer", async (context) => {
    const world = await agentWorld(context, "pi");
    world.userHooks({ hooks: { PreToolUse: [group("Bash", deciding("ask"))] } });
    await world.barbless(["install", "pi"]);
    // In this mode its dialogs go to the program that drives it.
    const user = `
      const pi = require("child_process").spawn("pi", ["--model", "scripted/scripted", "--mode", "rpc"], { stdio: ["pipe", "pipe", 2] });
      const say = (message) => pi.stdin.write(JSON.stringify(message) + "\\n");
      say({ type: "prompt", message: "Do the task." });
      require("readline").createInterface(pi.stdout).on("line", (line) => {
        const { type, method, id, message } = JSON.parse(line);
        if (method === "confirm") say({ type: "extension_ui_response", id, confirmed: message.includes("made-agreed") });
        if (type === "agent_settled") pi.stdin.end();
      });`;
    await world.session(
      [world.shell("touch made-refused"), world.shell("touch made-agreed")],
      [process.execPath, "-e", user],
    );
    expect(world.filesLike("made-")).toEqual(["made-agreed"]);
  });
});
