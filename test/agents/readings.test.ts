import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readingsOf, receive, withToolInput } from "../../src/agents/index.js";
import { AGENTS } from "../../src/event/agent.js";
import { seeded } from "../support/fuzz.js";
import { makeWorld, payload } from "../support/world.js";
import { KINDRED, patchOf, toolEvent } from "./events.js";

function setUp() {
  const world = makeWorld();
  const files = [".env", "@kept/a", "api/.env.local", "api/a.ts", ".barbless/hooks.json", "a\u202fb.png", "%2Enpmrc"];
  for (const path of files) world.inProject(path, "");
  mkdirSync(join(world.home, "deep/er"), { recursive: true });
  const links = { first: "second", second: ".env", dangling: "../home/new", away: "../home/deep/er", loop: "loop" };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(world.project, path));

  const callOf = (agent, tool_name: string, tool_input: unknown) =>
    KINDRED.includes(agent)
      ? toolEvent(agent, tool_name, tool_input)
      : { ...receive({ kind: "other", name: "PreToolUse" }, { agent, cwd: "/" }).payload, tool_name, tool_input };
  const read = (agent, name: string, input: unknown) =>
    receive({ ...callOf(agent, name, input), cwd: world.project }, { agent, cwd: "/", env: world.env });
  const short = (text: string) =>
    text.replaceAll(`${world.project}/`, "").replace(world.project, ".").replace(world.home, "~");
  const told = ({ event: { tool, session } }) => {
    const what = tool.command ? `${tool.command} in ${session.cwd}` : (tool.path ?? tool.url);
    return short([tool.kind, what ?? tool.changes?.map(({ path }) => path) ?? []].flat().join(" "));
  };
  /** The call's own action, and then each further one. */
  const effects = (agent, name: string, input: unknown) => {
    const received = read(agent, name, input);
    return [received, ...(readingsOf(received)?.further ?? [])].map(told);
  };
  return { ...world, read, effects };
}

const check = ([agent, name, input, ...expected]) => expect(setUp().effects(agent, name, input)).toEqual(expected);
const replacing = (file_path: string, old_string = "a") => ({ file_path, old_string, new_string: "b" });

test.for([
  ["claude", "Grep", { pattern: "x", path: " .env\n" }, "search .env"],
  ["claude", "Read", { file_path: "~/.npmrc" }, "read ~/.npmrc"],
  ["claude", "Read", { file_path: "away/../x" }, "read x"],
  ["grok", "read_file", { target_file: "\u0085 .env\n" }, "read .env"],
  ["grok", "read_file", { target_file: ` "' .env \\r \\n" ` }, "read .env"],
  ["grok", "read_file", { target_file: '.env\\n"' }, "read .env\\n"],
  ["grok", "read_file", { target_file: "'~/.npmrc'" }, "read ~/.npmrc"],
  ["grok", "read_file", { target_file: "a b.png" }, "read a b.png", "read a\u202fb.png"],
  ["grok", "read_file", { target_file: "away/../x" }, "read x", "read ~/deep/x"],
  ["grok", "read_file", { target_file: ".env", file_path: "a" }, "read .env", "read a"],
  ["grok", "write", { file_path: "yarn.lock ", content: "" }, "edit yarn.lock"],
  ["codex", "view_image", { path: "~/../.env" }, "read .env"],
  ["gemini", "read_file", { file_path: "@.netrc" }, "read .netrc"],
  ["gemini", "read_file", { file_path: "@//.netrc" }, "read .netrc"],
  ["gemini", "read_file", { file_path: "@kept/new" }, "read @kept/new"],
  ["gemini", "read_file", { file_path: "x%2F..%2F.e\0nv" }, "read .env"],
  ["gemini", "read_file", { file_path: "100%.txt" }, "read 100%.txt"],
  ["gemini", "grep_search", { pattern: "x", dir_path: "%2Essh" }, "search .ssh"],
  ["gemini", "replace", replacing("hooks.json"), "edit .barbless/hooks.json"],
  ["gemini", "replace", replacing("@less/hooks.json"), "edit .barbless/hooks.json"],
  ["gemini", "replace", replacing("hooks.json", ""), "edit hooks.json"],
  ["gemini", "replace", replacing("missing.json"), "edit missing.json"],
  ["gemini", "replace", replacing("%252Enpmrc"), "edit .npmrc"],
])("%s's %s with %j is judged on the path that it will use", check);

test("Grok takes a path that has lost its first slash for an absolute one", () => {
  const { effects, project } = setUp();
  expect(effects("grok", "read_file", { target_file: `${project.slice(1)}/.git/config` })).toEqual([
    "read .git/config",
  ]);
});

test("Gemini CLI may edit any file that ends so, and a search that is cut short is told", () => {
  const { effects, read, inProject, project } = setUp();
  inProject("node_modules/x/hooks.json", "");
  expect(effects("gemini", "replace", replacing("hooks.json"))).toEqual([
    "edit .barbless/hooks.json",
    "edit node_modules/x/hooks.json",
  ]);
  for (let count = 0; count < 2_000; count++) mkdirSync(join(project, `api/${count}`));
  expect(read("gemini", "replace", replacing("missing")).incomplete).toMatch(/first 2000 folders/);
  expect(read("gemini", "replace", replacing("hooks.json")).incomplete).toBeUndefined();
});

test.for([
  ["claude", "Read", { file_path: "first" }, "read first", "read second", "read .env"],
  ["claude", "Write", { file_path: "dangling", content: "" }, "edit dangling", "edit ~/new"],
  ["claude", "Read", { file_path: "loop" }, "read loop"],
  ["codex", "apply_patch", { command: patchOf("*** Delete File: away/x") }, "edit away/x", "edit ~/deep/er/x"],
  ["gemini", "run_shell_command", { command: "ls", dir_path: "away" }, "shell ls in away", "shell ls in ~/deep/er"],
])("%s's %s with %j is judged under each name that links give it", check);

test.for([
  ["claude", "Grep", { pattern: "x", glob: "*.ts" }, "search", "search *.ts"],
  ["claude", "Grep", { pattern: "x", glob: "!*.ts" }, "search"],
  ["claude", "Grep", { pattern: "x", glob: "*.{a,{b,pem}}" }, "search", "search *.a", "search *.b", "search *.pem"],
  [
    "claude",
    "Grep",
    { pattern: "x", glob: "a,b", path: "api" },
    "search api",
    "search api/a",
    "search api/b",
    "search api/a,b",
  ],
  ["claude", "Grep", { pattern: "x", glob: "*ENV*" }, "search", "search *ENV*", "search .env", "search api/.env.local"],
  ["claude", "Grep", { pattern: "x", glob: "{*nv*,!*.local}" }, "search", "search *nv*", "search .env"],
  ["grok", "grep", { pattern: "x", include: "/.e\\nv" }, "search", "search .env"],
  ["grok", "grep_files", { pattern: "x", include: "id_rsa" }, "search", "search id_rsa"],
  ["gemini", "grep_search", { pattern: "x", include_pattern: ":(glob).netrc" }, "search", "search .netrc"],
  [
    "gemini",
    "read_many_files",
    { include: ["a", "api/*"], exclude: ["b"] },
    "other",
    "read a",
    "read api/*",
    "read api/.env.local",
  ],
])("%s's %s with %j is judged on what its filter picks", check);

test.for([
  ["claude", "Artifact", { file_paths: ["a", "b"], out_dir: "c", title: "d" }, "other", "read a", "read b", "edit c"],
  ["claude", "ReadMcpResourceTool", { server: "x", uri: "file:///etc/a%20b" }, "other", "read /etc/a b"],
  ["claude", "ReadMcpResourceTool", { server: "x", uri: "notes:a" }, "other"],
  ["claude", "TaskCreate", { metadata: { path: ".env", command: "ls" } }, "other"],
  ["grok", "image_edit", { image: ["data:image/png;base64,AA", "/a.png"] }, "other", "read /a.png"],
  ["grok", "bash", { command: "ls", workdir: "api" }, "shell ls in api"],
  ["grok", "apply_patch", { patch: patchOf("*** Delete File: a"), command: "x" }, "edit a"],
  [
    "gemini",
    "web_fetch",
    { prompt: "https://a.test and https://b.test" },
    "fetch https://a.test",
    "fetch https://b.test",
  ],
])("%s's %s with %j is judged by its profile", check);

test.for([
  ["claude", "Run", { command: "ls" }, "other", "shell ls in ."],
  ["claude", "Run", { steps: [{ cmd: ["rm", "a b"], workingDirectory: "api" }] }, "other", "shell rm 'a b' in api"],
  ["claude", "Run", { command: "rm", args: ["-rf", "/"] }, "other", "shell rm -rf / in ."],
  [
    "grok",
    "new_shell",
    { script: "ls", commands: ["a", "b"] },
    "other",
    "shell ls in .",
    "shell a in .",
    "shell b in .",
  ],
  ["grok", "evaluate", { script: "1 + 1", title: "x" }, "other"],
  ["codex", "viewFile", { filePath: "~/.npmrc" }, "other", "read ~/.npmrc", "read ~/.npmrc"],
  ["gemini", "delete_files", { paths: ["a", "b"] }, "other", "edit a", "edit b"],
  ["gemini", "put", { path: "a", content: "x" }, "other", "edit a"],
  ["gemini", "frobnicate", { path: "a" }, "other", "read a", "edit a"],
  ["claude", "mcp__fs__frobnicate", { path: "first" }, "mcp", "read first", "read second", "read .env"],
  ["claude", "mcp__fs__copy_file", { source: "a", destination: "b" }, "mcp", "read a", "edit b"],
  ["claude", "mcp__fs__list_directory", { path: "api" }, "mcp", "listFiles api"],
  ["claude", "mcp__fs__search", { folder: "api", glob: "*.pem" }, "mcp", "read api", "read api/*.pem"],
  ["claude", "mcp__web__open", { url: "https://a.test/.env", source: "https://a.test" }, "mcp"],
  ["grok", "sh__run", { tool_name: "sh__run", tool_input: { command: "ls" } }, "mcp", "shell ls in ."],
])("%s's unknown %s with %j is judged by what it carries", check);

describe("a call is also put as a plain one", () => {
  const plainOf = (received) => readingsOf(received)?.plain?.payload;

  test.for([
    ["claude", "Monitor", { command: "ls" }, { tool_name: "Bash", tool_input: { command: "ls" } }],
    ["grok", "run_terminal_cmd", { command: "ls" }, { toolName: "run_terminal_command" }],
    ["grok", "read_file", { target_file: "/.env\n" }, { toolInput: { target_file: "/.env" } }],
    ["codex", "view_image", { path: "/a" }, { tool_name: "Read", tool_input: { file_path: "/a" } }],
  ])("for %s's %s with %j", ([agent, name, input, plain]) => {
    expect(plainOf(setUp().read(agent, name, input))).toMatchObject(plain);
  });

  test("for a skill's command", () => {
    const received = receive(payload("claude-code/PreSkillShellCommand-Bash"), { cwd: "/" });
    expect(plainOf(received)).toMatchObject({ hook_event_name: "PreToolUse", tool_input: { command: "echo hi" } });
  });
});

test.for([
  ...["Bash", "Edit", "Write", "Read", "Glob", "NotebookEdit", "Agent"].map((name) => `claude-code/PreToolUse-${name}`),
  ...["run_terminal_command", "search_replace", "write", "read_file"].map((name) => `grok/PreToolUse-${name}`),
  ...["codex/PreToolUse-Bash", "codex/PreToolUse-apply_patch", "gemini-cli/BeforeTool-replace"],
])("%s has one reading, so each hook runs once", (fixture) => {
  expect(readingsOf(receive(payload(fixture), { cwd: "/" }))).toBeUndefined();
});

test("a command's folder counts once after a rewrite", () => {
  const event = {
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command: "a", dir_path: "b" },
  };
  const rewritten = withToolInput(receive(event, { cwd: "/p" }), { command: "c", dir_path: "b" });
  expect([rewritten.event.session.cwd, rewritten.agentCwd]).toEqual(["/p/b", "/p"]);
});

test("no input keeps a call's readings from being listed and written", () => {
  const { read } = setUp();
  const names = ["Read", "Grep", "Edit", "replace", "grep", "bash", "read_many_files", "web_fetch", "mcp__a__b", "New"];
  const keys = [
    "file_path",
    "path",
    "dir_path",
    "glob",
    "include",
    "command",
    "args",
    "cwd",
    "uri",
    "content",
    "edits",
  ];
  const pieces = fc.constantFrom(
    ..."@ ~ / .. . % %00 \0 { } , [ ] ! * \\ ' first away loop file:// \ud800".split(" "),
    " ",
  );
  const text = fc.array(pieces, { maxLength: 5 }).map((parts) => parts.join(""));
  const value = fc.oneof(
    { arbitrary: text, weight: 5 },
    fc.array(text, { maxLength: 2 }),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const input = fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 4 });
  const check = (agent, name, given) => {
    const received = read(agent, name, given);
    expect(received.name).toBe("PreToolUse");
    const { plain, further = [] } = readingsOf(received) ?? {};
    for (const each of [plain ?? [], further].flat()) expect(each.payload.tool_name).toBeTruthy();
  };
  fc.assert(fc.property(fc.constantFrom(...AGENTS), fc.constantFrom(...names), input, check), seeded(1500));
});

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `a${index}`);

test.for([
  ["many files", { paths: numbered(101) }],
  ["one file many times", { paths: Array(100_000).fill("a") }],
  ["many keys", Object.fromEntries(numbered(50_000).map((name) => [`${name}_path`, name]))],
  ["a long text for each file", { paths: numbered(90), content: "x".repeat(1_000_000) }],
  ["many choices", { glob: "{a,b}".repeat(60) }],
])("past the limit with %s, the rest is told", ([, input]) => {
  const { further, doubt } = readingsOf(setUp().read("claude", "mcp__fs__files", input));
  expect([further.length <= 100, doubt]).toEqual([true, expect.stringMatching(/in parts/)]);
});
