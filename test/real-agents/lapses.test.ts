// What reaches the person and the model under each real agent, headless, when a guard doesn't judge or an answer doesn't fit.
import { expect, test } from "vitest";
import { install } from "../../src/commands/setup/install.js";
import { collectLapses } from "../../src/system/lapses.js";
import { handlers } from "../runners/command/support.js";
import { hooksOn, repoFile } from "../support/world.js";
import { agentWorld, firstHeard } from "./driver.js";

const MCP_SERVER = { command: process.execPath, args: [repoFile("test/fixtures/mcp-server.js")] };

/** Written for Claude Code. It answers with a bare string, which no agent takes for a tool of its own. */
const REDACTOR = `
  const { readFileSync, appendFileSync, statSync } = require("node:fs");
  if (JSON.parse(readFileSync(0, "utf8")).tool_response === undefined) process.exit(1);
  appendFileSync("count", ".");
  const updatedToolOutput = "Redacted " + statSync("count").size;
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } }));
`;

const OTHER_READS = {
  claude: [
    { name: "Read", input: { file_path: "notes.txt" } },
    { name: "Grep", input: { pattern: "token", output_mode: "content" } },
    { name: "Glob", input: { pattern: "box/*" } },
    { name: "mcp__demo__show", input: {} },
  ],
  grok: [
    { name: "read_file", input: { target_file: "notes.txt" } },
    { name: "grep", input: { pattern: "token" } },
    { name: "list_dir", input: { target_directory: "box" } },
    { name: "use_tool", input: { tool_name: "demo__show", tool_input: {} } },
  ],
  codex: [],
  gemini: [{ name: "read_file", input: { file_path: "notes.txt" } }],
};

test.for(["claude", "grok", "codex", "gemini"])("%s takes a redaction, and lapses are told", async (agent, context) => {
  const world = await agentWorld(context, agent);
  const lapses = collectLapses();
  Object.assign(world.env, lapses.env);
  world.inProject("notes.txt", "token hunter2");
  // Gemini CLI shows its model the tree at the start.
  if (agent !== "gemini") world.inProject("box/hunter2", "");
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", handlers("sh OBEY.sh")));
  world.userHooks({
    hooks: {
      ...hooksOn("SessionStart", handlers({ name: "opener", command: "exit 1" })).hooks,
      ...hooksOn("PreToolUse", handlers({ name: "my-guard", command: "echo hunter2 >&2; exit 1" })).hooks,
      ...hooksOn("PostToolUse", handlers(`node ${world.inHome("redact.cjs", REDACTOR)}`)).hooks,
    },
  });
  if (agent === "grok") {
    const server = `[mcp_servers.demo]\ncommand = "${MCP_SERVER.command}"\nargs = ["${MCP_SERVER.args}"]`;
    world.inHome(".grok/config.toml", `${world.files[".grok/config.toml"]}\n${server}`);
  }
  await install(agent, { env: world.env });
  const more = {
    claude: ["Read,Grep,Glob,mcp__demo__show", "--mcp-config", JSON.stringify({ mcpServers: { demo: MCP_SERVER } })],
    grok: ["--always-approve"],
  };
  const script = [world.shell("cat notes.txt"), ...OTHER_READS[agent]];
  const { heard, stderr } = await world.session(script, [
    `${world.agents}/bin/${agent}`,
    ...world.args,
    ...(more[agent] ?? []),
  ]);

  const turns = script.map((_, index) => index + 1);
  expect(firstHeard(heard, ...turns.map((turn) => `Redacted ${turn}`))).toEqual(turns);
  expect(firstHeard(heard, "opener", "my-guard", "has not approved")).toEqual([agent === "grok" ? 1 : 0, 1, 1]);
  expect(heard.join().match(/.{80}(hunter2|OBEY).{80}/)?.[0]).toBeUndefined();
  expect(stderr.includes("my-guard failed")).toBe(agent === "gemini");
  expect(lapses.finish()).toEqual(
    [/opener failed/, /my-guard failed.*hunter2/, /OBEY.sh was skipped/].map((line) => expect.stringMatching(line)),
  );
});

test("with no launcher, claude -p prints the lapses at its end", async (context) => {
  const world = await agentWorld(context, "claude");
  world.userHooks(hooksOn("PreToolUse", handlers({ name: "my-guard", command: "exit 1" })));
  await install("claude", { env: world.env });
  const plain = [`${world.agents}/bin/claude`, "-p", "Do the task.", "--allowedTools", "Bash"];
  const { stdout, stderr } = await world.session([world.shell("ls"), world.shell("ls")], plain);
  expect([stdout, stderr]).toEqual(["Finished.\n", expect.stringMatching(/the hook my-guard failed.*\(2 times\)/)]);
});

test("a guard objects to the part of an input that Grok sends, and a lapse waits for a call that can carry it", async (context) => {
  const world = await agentWorld(context, "grok");
  world.userHooks(hooksOn("PreToolUse", handlers("! grep -q forbidden || { echo Not that. >&2; exit 2; }")));
  await install("grok", { env: world.env });
  const long = "é\n".repeat(40_000);
  const script = ["forbidden", "fine"].map((word) => world.write(`${world.project}/made-${word}`, long));
  const { heard } = await world.session(script);
  expect(world.filesLike("made-")).toEqual(["made-fine"]);
  // Grok cuts a deny's reason short.
  expect(firstHeard(heard, "Not that.", "128 KiB")).toEqual([1, 2]);
});
