import { expect, test } from "vitest";
import { findMistakes } from "../../../src/commands/inspection/find-mistakes.js";
import { takeInventory } from "../../../src/commands/inspection/inventory.js";
import { command, FILES, markdown, OWN, running } from "../../config/support.js";
import { hooksOn, makeWorld } from "../../support/world.js";

/** The findings for one file of a project that has a script, and a file that is not executable. */
async function check(path: string, content: unknown) {
  const world = makeWorld();
  world.inProject("hooks/guard.sh", "#!/bin/sh\n");
  world.inProject("hooks/plain.sh", "exit 0\n");
  world.inHome("my plugin/deny.sh", "#!/bin/sh\n");
  if (path === "plugin") world.inHome("my plugin/hooks/hooks.json", content);
  else (path === OWN ? world.inHome : world.inProject)(path, content);
  const plugins = path === "plugin" ? [`${world.home}/my plugin`] : [];
  return findMistakes(await takeInventory({ cwd: world.project, env: world.env, plugins }));
}

const matching = (matcher: string, event = "PreToolUse") => hooksOn(event, [command("exit 0")], matcher);
const { claude, grok, gemini, codex } = FILES;

test.for([
  [
    "plugin",
    running("${CLAUDE_PLUGIN_ROOT}/deny.sh"),
    'has no quotes, so the command breaks in a folder with a space in its path. Write "${CLAUDE_PLUGIN_ROOT}".',
  ],
  [claude, running("sh $CLAUDE_PROJECT_DIR/hooks/guard.sh"), "$CLAUDE_PROJECT_DIR has no quotes"],
  [claude, running("./hooks/guard.sh"), 'is not found after a cd. Write "$CLAUDE_PROJECT_DIR"/hooks/guard.sh.'],
  [claude, running("cat | uv run --frozen hooks/x.py"), '"hooks/x.py" is relative'],
  [claude, running("node", { args: ["hooks/x.js"] }), "Write ${CLAUDE_PROJECT_DIR}/hooks/x.js."],
  [grok, running("./hooks/guard.sh"), "Grok looks for a bare path beside the config file."],
  [claude, running("python3 /Users/ann/hooks/x.py"), '"/Users/ann/hooks/x.py" is a path from its author\'s machine.'],
  [claude, running('cd "C:/work" && git push'), "is a path from its author's machine"],
  [claude, running('echo "$CLAUDE_TOOL_INPUT" | grep -q rm'), "No agent sets $CLAUDE_TOOL_INPUT, so it is empty."],
  [claude, running('"$CLAUDE_PLUGIN_ROOT"/deny.sh'), "is set only for a plugin's hooks"],
  [claude, running('python3 "$CLAUDE_PROJECT_DIR/absent.py"'), 'absent.py" does not exist.'],
  [claude, running('"$CLAUDE_PROJECT_DIR/hooks/plain.sh"'), "is not executable. Run chmod +x"],
  [claude, running('"$CLAUDE_PROJECT_DIR/hooks"'), 'hooks" is not executable.'],
  [claude, running("no-such-program --fix"), 'There is no program "no-such-program" on PATH.'],
  [claude, running("echo 'open"), "The shell can't read it"],
  [claude, running(`echo '{"permissionDecision":"deny"}'`), 'Print {"hookSpecificOutput"'],
  [claude, running("true", { timeout: 5000 }), "5000 seconds are 83 minutes. If you meant milliseconds, write 5."],
  [gemini, hooksOn("BeforeTool", [command("true", { timeout: 30 })]), "For 30 seconds, write 30000."],
  [claude, matching("mcp__db"), 'Write "mcp__db__.*"'],
  [claude, matching("Bash(git commit*)"), 'Write "matcher": "Bash", and put "if": "Bash(git commit*)" in the handler.'],
  [claude, matching("Edit(*.ts)"), 'put "if": "Edit(*.ts)" in the handler'],
  [claude, matching("edit|Write"), 'Write "Edit|Write".'],
  [claude, matching("Bash", "Stop"), 'Stop has nothing to match, so the matcher "Bash" is ignored'],
  [grok, matching("x", "UserPromptSubmit"), "UserPromptSubmit has nothing to match"],
  [codex, matching("Edit, Write"), 'Write "Edit|Write".'],
  [grok, matching("(?!Read).*"), "no lookaround"],
  [gemini, matching("Bash", "BeforeTool"), 'Write "run_shell_command".'],
  [gemini, matching("read_file|WebFetch", "BeforeTool"), 'Write "read_file|web_fetch".'],
  [gemini, matching("startup|resume", "SessionStart"), "Write a group for each value."],
  [claude, hooksOn("Stop", [command("true", { if: "Bash(git *)" })]), 'a hook with "if" never runs on it'],
  [claude, matching("", "PreTooluse"), 'Write "PreToolUse".'],
  [claude, matching("", "BeforeTool"), 'Write "PreToolUse".'],
  [gemini, matching("", "PreToolUse"), 'Write "BeforeTool".'],
  [claude, running("true", { matcher: "Bash" }), "Put it in the group"],
  [claude, { hooks: { Stop: [{ matchers: "x", hooks: [] }] } }, 'Write "matcher".'],
  [claude, running("true", { on_failure: "block" }), '"on_failure" is read as "onFailure". Write "onFailure".'],
  [claude, running("true", { async: true, onFailure: "block" }), "An async hook can't block anything."],
  [claude, hooksOn("Stop", [{ type: "http", url: "audit.test/in" }]), "It is not an http or https URL."],
  [claude, '{"hooks": {"Stop": [], "Stop": []}}', '"Stop" appears twice'],
  [OWN, hooksOn("Stop", [{ type: "wasm", module: "absent.wasm" }]), "absent.wasm does not exist. Build it"],
  [OWN, running("true", { grants: { network: ["a"] } }), '"grants.network" is ignored. Choose among read'],
  [OWN, { logEvent: true }, 'Write "logEvents".'],
  [".barbless/hooks.json", { allowedPrivateHosts: ["a"] }, "Only your own ~/.config/barbless/hooks.json can set this"],
])("%s with %j has one mistake", async ([path, content, message]) => {
  expect(await check(path as string, content)).toMatchObject([
    { level: "mistake", line: expect.any(Number), message: expect.stringContaining(message as string) },
  ]);
});

test.for([
  ["plugin", running('"${CLAUDE_PLUGIN_ROOT}"/deny.sh', { timeout: 900, rewakeSummary: "x" })],
  [claude, running('cd "$CLAUDE_PROJECT_DIR" && sh hooks/guard.sh')],
  [claude, running("${CLAUDE_PROJECT_DIR}/hooks/guard.sh", { args: [] })],
  [
    claude,
    running('ROOT=$CLAUDE_PROJECT_DIR; FILE_PATH=$(cat); echo "$FILE_PATH" "${CLAUDE_X:-0}" >> "$CLAUDE_ENV_FILE"'),
  ],
  [claude, running("command -v no-such-program && no-such-program; grep -q 'a/b.sh $CLAUDE_X' -")],
  [claude, matching("mcp__db__query|Edit|MultiEdit")],
  [claude, matching("mcp__db__(read|write)")],
  [claude, matching("startup", "SessionStart")],
  [claude, matching("*", "Stop")],
  [grok, hooksOn("pre_tool_use", [command("sh hooks/guard.sh")], "write|grep|search_replace|Bash")],
  [gemini, hooksOn("BeforeTool", [command("$GEMINI_PROJECT_DIR/hooks/guard.sh", { timeout: 5000 })], "replace")],
  [OWN, { version: 1, logEvents: true, ...matching("", "AfterModel") }],
])("%s with %j has none", async ([path, content]) => {
  expect(await check(path as string, content)).toEqual([]);
});

test.for([
  [claude, matching("", "NextYear")],
  [claude, hooksOn("Stop", [{ type: "mcp_tool", server: "a", tool: "b" }])],
  [claude, "// comment\n{}"],
  [grok, running("true x", { async: true })],
])("%s with %j gets only a note", async ([path, content]) => {
  expect(await check(path as string, content)).toMatchObject([{ level: "note" }]);
});

test.for([
  [claude, JSON.stringify(running("true", { timeout: 5000 }), null, 1).replaceAll("\n", "\r\n"), 9],
  [".claude/agents/a.md", markdown("a", "Stop", "pwd", "          timeout: 5000\n").replace("\n", "\nx: a: b\n"), 9],
  [
    ".codex/config.toml",
    '[[hooks.Stop]]\nhooks = []\n\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\ntimeout = 5000\n',
    8,
  ],
  [claude, '{\n\n"hooks" {}}', 3],
])("a mistake in %s has its line", async ([path, text, line]) => {
  expect(await check(path as string, text)).toMatchObject([{ file: expect.stringContaining(path as string), line }]);
});
