import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NO_GRANTS } from "../../src/event/grants.js";
import { nodeScriptOf } from "../../src/trust/scripts/node-script.js";
import { makeWorld, writeFile } from "../support/world.js";

const world = makeWorld();
const project = join(world.root, "my project");
const guard = writeFile(join(project, ".claude/guard.js"), "#!/usr/bin/env node\r\n");
writeFile(join(project, "guard.sh"), "#!/bin/sh\n");
writeFile(join(project, "preload"), "#!/usr/bin/env -S node --require ./x.js\n");
const own = world.inHome("own.js", "");
symlinkSync(own, join(project, "link.js"));

function judge(command: string, handler = {}, { dialect = "claude", ...origin }: Record<string, string> = {}) {
  const hook = {
    handler: { type: "command", command, grants: NO_GRANTS, ...handler },
    dialect,
    origin: { owner: "project", folder: join(project, ".claude"), ...origin },
  };
  return nodeScriptOf(hook, { project, home: world.home });
}

test.each([
  "node .claude/guard.js",
  "node ./.claude/guard",
  "npx tsx .claude/guard.js",
  "npx -y tsx .claude/guard.js",
  "nodejs '.claude/guard.js'",
  "/usr/bin/node --no-warnings .claude/guard.js",
  "node $CLAUDE_PROJECT_DIR/.claude/guard.js",
  'node "$CLAUDE_PROJECT_DIR"/.claude/guard.js',
  'node "${CLAUDE_PROJECT_DIR}/.claude/guard.js"',
  'node "${CLAUDE_PROJECT_DIR:-.}/.claude/guard.js"',
  'node "${CLAUDE_PLUGIN_ROOT:-$PWD}/.claude/guard.js"',
  'node "$GEMINI_PROJECT_DIR/.claude/guard.js"',
  'node "$GROK_WORKSPACE_ROOT/.claude/guard.js"',
  'node "$(git rev-parse --show-toplevel)/.claude/guard.js"',
  'node "$(git rev-parse --show-toplevel 2>/dev/null || pwd)/.claude/guard.js"',
  `node ${guard.replace(" ", "\\ ")}`,
  "cat | node .claude/guard.js",
  "exec /usr/bin/env node .claude/guard.js # a guard",
  "bash -c 'node .claude/guard.js'",
  '"$CLAUDE_PROJECT_DIR"/.claude/guard.js',
  ".claude/guard.js",
])("%s is a Node script", (command) => {
  expect(judge(command)).toEqual({ path: guard, args: [], env: {} });
});

test("arguments and variables come along", () => {
  expect(judge(`A=1 env B="two words" node .claude/guard.js --mode=strict 'a b' "$C"`, { env: { C: "é" } })).toEqual({
    path: guard,
    args: ["--mode=strict", "a b", "é"],
    env: { A: "1", B: "two words", C: "é" },
  });
});

test("a command with args has no shell", () => {
  const args = ["${CLAUDE_PROJECT_DIR}/.claude/guard.js", "$HOME; *"];
  expect(judge("node", { args })).toMatchObject({ path: guard, args: ["$HOME; *"] });
});

test("Grok's bare path starts at the config's folder, and a plugin's at its root", () => {
  expect(judge("guard.js", {}, { dialect: "grok" })).toMatchObject({ path: guard });
  const pluginRoot = join(project, ".claude");
  expect(judge('node "${CLAUDE_PLUGIN_ROOT}/guard.js"', {}, { pluginRoot })).toMatchObject({ path: guard });
});

test("the user's script may be anywhere", () => {
  expect(judge("node ~/own.js", {}, { owner: "user" })).toMatchObject({ path: own });
});

test.each([
  ["python3 guard.py", 'it runs "python3"'],
  ["npx other .claude/guard.js", 'it runs "npx"'],
  ["./guard.sh", "is no Node script"],
  ["./preload", "is no Node script"],
  ["node -p 1", 'the option "-p"'],
  ["node -e 1 --require ./x.js", 'the option "--require"'],
  ["NODE_OPTIONS=--require=./x.js node .claude/guard.js", 'the option "--require=./x.js"'],
  ["cd .. && node 'my project/.claude/guard.js'", "leaves the project"],
  ["cd absent; node .claude/guard.js", "isn't there"],
  ["bash ../home/own.js", "outside the project"],
  ["node --require ./x.js .claude/guard.js", 'the option "--require"'],
  ["node", "no script"],
  ["node absent.js", "there is no file"],
  ["node ~/own.js", "outside the project"],
  ["node ../home/own.js", "outside the project"],
  ["node link.js", "outside the project"],
  ["node .claude/guard.js | tee log", "needs a shell"],
  ["node .claude/guard.js || exit 2", "needs a shell"],
  ["echo '{}' | node .claude/guard.js", "needs a shell"],
  ["node .claude/guard.js >/dev/null", "needs a shell"],
  ["node .claude/guard.js &", "needs a shell"],
  ["touch x; node .claude/guard.js", "needs a shell"],
  ["node '.claude/guard.js", "needs a shell"],
  ['node .claude/guard.js "$TOKEN"', "only a shell can fill in"],
  ['node .claude/guard.js "${MODE:-strict}"', "only a shell can fill in"],
  ["node .claude/guard.js $(cat .env)", "only a shell can fill in"],
  ["node .claude/*.js", "only a shell can fill in"],
])("%s is not: %s", (command, why) => {
  expect(judge(command)).toEqual({ whyNot: expect.stringContaining(why) });
});

test("a command that is slow to parse is not parsed", () => {
  const nested = `node ${"$(".repeat(1_000)}${")".repeat(1_000)}`;
  for (const verdict of [judge(nested), judge('sh -c "$A"', { env: { A: nested } })]) {
    expect(verdict).toEqual({ whyNot: expect.stringContaining("too deeply nested") });
  }
  expect(judge('sh -c "$A"', { env: { A: 'sh -c "$A"' } })).toEqual({
    whyNot: expect.stringContaining("too deeply nested"),
  });
});

test("the user's background hook stays one", () => {
  const verdict = judge("node .claude/guard.js", { async: true }, { owner: "user" });
  expect(verdict).toEqual({ whyNot: expect.stringContaining("async") });
});

const folder = join(project, ".claude");
test.each([
  ['cd "$CLAUDE_PROJECT_DIR" && node .claude/guard.js', { cwd: project }],
  ["cd .claude || exit 1; node guard.js 2>/dev/null", { cwd: folder, dropsStderr: true }],
  ["command -v node >/dev/null 2>&1 && node .claude/guard.js || exit 0", { alwaysSucceeds: true }],
  ["exec node .claude/guard.js || true", {}],
])("the shell's part of %s is kept", (command, around) => {
  expect(judge(command)).toEqual({ path: guard, args: [], env: {}, ...around });
});

test.each([
  ["node -e 'f(`${a}`)' x", "f(`${a}`)", ["x"]],
  [`node --eval="${'f(\\"a\\");'.repeat(300)}" -- -x`, 'f("a");'.repeat(300), ["-x"]],
  ["node --input-type=module -e 'await 1'", "await 1", []],
])("inline code moves: %#", (command, inline, args) => {
  expect(judge(command)).toMatchObject({ inline, args });
});

const wrapped = (text: string) => {
  writeFile(join(folder, "wrap.sh"), `#!/usr/bin/env bash\n# Starts the guard\n${text}\n`);
  return judge(".claude/wrap.sh one 'two words'");
};

test.each([
  ['set -euo pipefail\ncd "$(dirname "$0")"\nexec node guard.js "$@"', { cwd: folder, args: ["one", "two words"] }],
  ['D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\ncat | npx tsx "$D/guard.js" "$1"\nexit $?', { args: ["one"] }],
  ['A=1; B=2; export B C="$A x" PATH="/opt:$PATH"\nnode .claude/guard.js', { env: { B: "2", C: "1 x" } }],
  ['export MODE="${MODE:-strict}"\nnode .claude/guard.js', { env: { MODE: "strict" }, defaults: ["MODE"] }],
  ['IN=$(cat)\necho "$IN" | node .claude/guard.js\nexit 0', { alwaysSucceeds: true }],
  ["set -e\nnode .claude/guard.js\nexit 0", {}],
  ['\nif [ -n "$SKIP" ]; then\n  exit 0\nfi\nnode .claude/guard.js', { defaults: ["SKIP"] }],
  [
    'set -eu\n[[ "${A:-0}" == 1 ]] && exit 0\n[ -n "${B:-}" ] && exit 0\nnode .claude/guard.js',
    { defaults: ["A", "B"] },
  ],
])("a wrapper moves: %j", (text, expected) => {
  expect(wrapped(text)).toEqual({ path: guard, args: [], env: {}, ...expected });
});

test.each([
  "touch x\nnode .claude/guard.js",
  "source .env\nnode .claude/guard.js",
  "IN=$(cat)\nnode .claude/guard.js",
  'export T="$(cat .env)"\nnode .claude/guard.js',
  'export T="$TOKEN"\nnode .claude/guard.js',
  'if [ -z "$ON" ]; then exit 0; fi\nnode .claude/guard.js',
  '[ "${SKIP:-1}" = 1 ] && exit 0\nnode .claude/guard.js',
  'SKIP=1\n[ -n "$SKIP" ] && exit 0\nnode .claude/guard.js',
  '[ -n "$HOME" ] && exit 0\nnode .claude/guard.js',
  "node .claude/guard.js\nnode .claude/guard.js",
  "node .claude/guard.js\nexit 2",
  "(cd .claude)\nnode guard.js",
  "exit 0\nnode .claude/guard.js",
  "node ../home/own.js",
  "# node\n.claude/wrap.sh",
])("a wrapper doesn't move: %j", (text) => {
  expect(wrapped(text)).toHaveProperty("whyNot");
});
