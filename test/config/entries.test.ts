import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/agents/profiles.js";
import { clientFor } from "../../src/agents/setup/index.js";
import { AGENTS } from "../../src/event/agent.js";
import { NO_GRANTS } from "../../src/event/grants.js";
import { seeded } from "../support/fuzz.js";
import { hooksOn, makeWorld, repoFile, shellEvent } from "../support/world.js";
import { command, FILES, load, loadFile, markdown, OWN, running } from "./support.js";

test("reads every handler type", async () => {
  const world = makeWorld();
  const wasm = {
    args: ["-v"],
    env: { A: "1" },
    from: "r/guard:1",
    signer: "key",
    config: { a: [1] },
    limits: { fuel: 9 },
  };
  const http = { type: "http", url: "https://me:pw@audit.test/in?key=1", headers: { A: "$B" }, allowedEnvVars: ["B"] };
  world.inHome(
    OWN,
    hooksOn("PreToolUse", [
      { type: "wasm", module: "./guard.wasm", grants: { git: true }, sha256: "A".repeat(64), ...wasm },
      { type: "wasm", module: "~/lint/index.ts", onFailure: "block" },
      command("printf", { args: ["%s", 1], asyncRewake: true, once: true, if: "Bash(ls)", statusMessage: "Hm", x: 1 }),
      http,
      { type: "prompt", prompt: "Safe?", model: "small", continueOnBlock: true },
      { type: "agent", prompt: "Tested?", timeout: null },
      { type: "mcp_tool", server: "db", tool: "audit" },
    ]),
  );
  const { hooks, names, problems } = await load(world);
  expect(hooks.map(({ handler }) => handler)).toEqual([
    {
      type: "wasm",
      module: join(world.home, ".config/barbless/guard.wasm"),
      grants: { ...NO_GRANTS, git: true },
      sha256: "a".repeat(64),
      ...wasm,
    },
    { type: "wasm", module: join(world.home, "lint/index.ts"), grants: NO_GRANTS, limits: {} },
    { type: "command", command: "printf", args: ["%s", "1"], async: true, grants: NO_GRANTS },
    http,
    { type: "prompt", prompt: "Safe?", model: "small", continueOnBlock: true },
    { type: "agent", prompt: "Tested?" },
    { type: "unsupported", declaredType: "mcp_tool", why: expect.stringContaining("Only the agent can run it") },
  ]);
  expect(names).toEqual([
    ...[
      "guard.wasm",
      "lint/index.ts",
      "printf %s 1",
      "https://audit.test/in",
      "prompt: Safe?",
      "agent: Tested?",
      "audit",
    ],
  ]);
  expect(hooks[1].onFailure).toBe("block");
  expect(hooks[2]).toMatchObject({ once: true, condition: "Bash(ls)", statusMessage: "Hm" });
  expect(problems).toEqual([]);
});

test.for([
  ["claude", "PreToolUse", {}, 600_000],
  ["claude", "UserPromptSubmit", {}, 30_000],
  ["claude", "SessionEnd", {}, 1_500],
  ["claude", "SessionEnd", { timeout: 500 }, 60_000],
  ["claude", "SessionEnd", { async: true }, 600_000],
  ["claude", "Stop", { type: "prompt", prompt: "?" }, 30_000],
  ["claude", "Stop", { type: "agent", prompt: "?" }, 60_000],
  ["claude", "Stop", { timeout: 0.25 }, 250],
  ["claude", "Stop", { timeout: 1e300 }, 2 ** 31 - 1],
  ["claude", "PreToolUse", { timeout: 30 }, 30_000],
  ["grok", "PreToolUse", { timeout: 30 }, 30_000],
  ["codex", "PreToolUse", { timeout: 30 }, 30_000],
  ["gemini", "BeforeTool", { timeout: 30 }, 30],
  ["grok", "pre_tool_use", {}, 5_000],
  ["grok", "postToolUse", {}, 600_000],
  ["codex", "SessionEnd", { timeout: 30 }, 3_000],
  ["gemini", "AfterAgent", {}, 60_000],
] as const)("the timeout in %s on %s with %j is %d ms", async ([agent, event, fields, ms]) => {
  const { hooks } = await loadFile(FILES[agent], hooksOn(event, [command("a", fields)]));
  expect(hooks).toMatchObject([{ timeoutMs: ms }]);
});

test("Grok's hooks run in order, and Gemini CLI's if their group says so", async () => {
  const world = makeWorld();
  world.inHome(FILES.claude, running("claude"));
  world.inHome(FILES.grok, running("grok"));
  world.inHome(FILES.gemini, {
    hooks: { BeforeTool: [{ hooks: [command("beside")] }, { sequential: true, hooks: [command("after")] }] },
  });
  const { hooks } = await load(world);
  expect(hooks.filter(({ sequential }) => sequential).map(({ name }) => name)).toEqual(["grok", "after"]);
  expect(hooks[1].nativeName).toBe("global/guards:pre_tool_use[0].hooks[0]");
});

test.for([
  [{ name: "a" }, 'It has no "type". Add one, such as "type": "command".'],
  [{ type: "command" }, 'It has no "command". Add one.'],
  [command(" "), '"command" must be a string that is not empty.'],
  [command("a", { args: "-v" }), '"args" must be a list of strings.'],
  [command("a", { env: { A: [] } }), '"env" must be an object of strings.'],
  [command("a", { grants: { read: 1 } }), '"grants.read" must be a list of strings.'],
  [command("a", { if: "git *" }), '"if" must be one permission rule'],
  [command("a", { if: "Bash(a *) || Bash(b *)" }), '"if" must be one permission rule'],
  [{ type: "wasm", module: "a.wasm" }, 'Claude Code has no "wasm" handlers, and may drop the hooks beside one.'],
  ["./guard.sh", "It must be an object"],
])("the bad entry %j is skipped alone", async ([entry, message]) => {
  const config = hooksOn("PreToolUse", [command("before"), entry as object, command("after")]);
  const { names, problems, inactive } = await loadFile(FILES.claude, config);
  expect(names).toEqual(["before", "after"]);
  expect(problems).toMatchObject([
    { place: "hooks.PreToolUse[0].hooks[1]", message: expect.stringContaining(message as string) },
  ]);
  expect(inactive).toHaveLength(1);
});

test("a misshapen event or group is reported, and an unknown event is not", async () => {
  const good = { hooks: [command("good")] };
  const { hooks, problems } = await loadFile(FILES.claude, {
    hooks: {
      $comment: "ours",
      Stop: "./guard.sh",
      PreToolUse: [{ matcher: "Bash" }, { ...good, matcher: { tool: "Bash" } }, { ...good, matcher: "*Bash" }, good],
      NextYear: [good],
      constructor: [good],
    },
  });
  expect(hooks.map(({ event }) => event)).toEqual(["PreToolUse", "NextYear", "constructor"]);
  expect(problems.map(({ place }) => place)).toEqual([
    ...["hooks.Stop", "hooks.PreToolUse[0]", "hooks.PreToolUse[1].matcher", "hooks.PreToolUse[2].matcher"],
  ]);
});

test("no JSON value in any position throws, or costs another hook", async () => {
  const world = makeWorld();
  const field = fc.constantFrom("type", "command", "module", "url", "if", "name", "env", "grants", "config", "timeout");
  const type = fc.constantFrom("command", "wasm", "http", "prompt", "toString");
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.dictionary(field, fc.jsonValue()), type, async (value, fields, type) => {
      const odd = [value, { matcher: value, hooks: [{ type, command: "a", ...fields }, value] }];
      const config = { hooks: { Stop: value, PreToolUse: [...odd, { hooks: [command("good")] }] } };
      expect((await load(world, { config })).namesFor(shellEvent("ls"))).toContain("good");
    }),
    seeded(200),
  );
});

describe("files as people save them", () => {
  const json = JSON.stringify(running("prüfen"), null, 2);
  const toml = '[[hooks.PreToolUse]]\nhooks = [{ type = "command", command = "prüfen" }]\n';
  const forms = [
    [FILES.claude, json],
    [FILES.gemini, `// mine\n${json.replace("PreToolUse", "BeforeTool").replace('"prüfen"', '"prüfen", /* x */')}`],
    [".grok/config.toml", `id = 9223372036854775807\n${toml}`],
    [".claude/agents/a.md", markdown("a", "PreToolUse", "prüfen")],
    [
      ".claude/agents/a.md",
      markdown("a", "PreToolUse", "prüfen", "description: Use when: asked. Example: x\nuser: [\n"),
    ],
    [".claude/agents/a.md", `---\n${JSON.stringify(running("prüfen"))}\n---`],
    [".claude/agents/a.md", markdown("a", "PreToolUse", "prüfen").replace(/^(?=[^-B])/gm, "  ")],
    [".claude/agents/a.md", "---\nx: &x {type: command, command: prüfen}\nhooks: {PreToolUse: [{hooks: [*x]}]}\n---\n"],
  ];
  test.for(forms)("%s: %j", async ([path, text]) => {
    for (const saved of [text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n"), `\n${text}`]) {
      expect(await loadFile(path, saved)).toMatchObject({ names: ["prüfen"], problems: [] });
    }
  });

  test.for([0, 2, 3])("UTF-16 is refused by name", async (form) => {
    const [path, text] = forms[form];
    const { problems } = await loadFile(path, Buffer.from(`\uFEFF${text}`, "utf16le"));
    expect(problems).toMatchObject([
      { message: "It is not UTF-8 text. Save it as UTF-8. Until then none of its hooks run." },
    ]);
  });

  test.for([OWN, ".grok/config.toml", ".claude/agents/a.md"])("an empty %s has no hooks", async (path) => {
    for (const text of ["", " \n"]) expect(await loadFile(path, text)).toMatchObject({ names: [], problems: [] });
  });

  test.for([
    [OWN, '{\n"hooks": {\n"Stop" []}}', "line 3", "It is not valid JSON (colon expected)"],
    [OWN, "[]", undefined, "It must hold an object"],
    [".grok/config.toml", "a = 1\n[[hooks.Stop]\n", "line 2", "It is not valid TOML"],
    [
      ".claude/agents/a.md",
      "---\nname: a\nhooks:\n\tStop: []\n---\n",
      "line 4",
      "It is not valid YAML (tab as indent)",
    ],
    [".claude/agents/a.md", "---\nhooks: {}\n", undefined, "Its frontmatter never ends"],
  ])("a broken %s is named with its line", async ([path, text, place, message]) => {
    const { problems } = await loadFile(path as string, text);
    expect(problems).toEqual([
      { file: expect.stringContaining(path as string), place, message: expect.stringContaining(message as string) },
    ]);
  });
});

describe("an entry that is Barbless itself", () => {
  const installed = AGENTS.map((agent) => {
    const text = PROFILES[agent].setup.installation.add("", clientFor(agent, { sources: ["grok"] }));
    return { type: "command", command: PROFILES[agent].setup.installation.placedIn(text)[0].command };
  });
  const written = [
    "barbless dispatch",
    "BARBLESS_X=1 /usr/local/bin/barbless  dispatch --agent claude 2>>/tmp/log || true",
    '"$HOME/my tools/barbless-client" --agent grok',
    "exec '/it'\\''s/bin/barbless-client' --agent grok",
    "bash ~/barbless/bin/barbless-client",
    "npx -y barbless@1.2 dispatch",
    "npx -p barbless barbless dispatch",
    "npm exec -- barbless dispatch",
    'cd "$CLAUDE_PROJECT_DIR" && node node_modules/barbless/dist/cli.cjs dispatch',
    `node ${repoFile("dist/cli.cjs")} dispatch`,
    "tee /tmp/event | env A=1 barbless dispatch",
    "sh -c 'barbless dispatch --json'",
  ];
  test.for([
    ...installed,
    ...written.map((text) => command(text)),
    command("barbless", { args: ["dispatch"] }),
    command("bash", { args: ["-lc", "barbless dispatch"] }),
  ])("%j is never run", async (entry) => {
    expect(await loadFile(FILES.claude, hooksOn("Stop", [entry]))).toMatchObject({
      hooks: [],
      problems: [],
      inactive: [{ why: "It is Barbless itself. The agent runs it, and Barbless never does." }],
    });
  });

  test.for([
    'grep -q "barbless dispatch" && exit 2',
    "echo barbless dispatch",
    "grep -c barbless-client",
    "node other/dist/cli.cjs dispatch",
    "/srv/barbless/hooks/dispatch.sh",
    "barbless log --json # not dispatch",
  ])("%s only mentions it, and runs", async (text) => {
    expect((await loadFile(FILES.claude, running(text))).hooks).toHaveLength(1);
  });
});
