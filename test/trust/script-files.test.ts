import { existsSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { scriptFilesOf } from "../../src/trust/scripts/script-files.js";
import { makeWorld } from "../support/world.js";

const { project, home, inProject, inHome } = makeWorld();
const FILES = {
  "plain.sh": "exit 0",
  "bin/tool": "#!/bin/sh\n",
  noext: "exit 0",
  "README.md": "text",
  "log.txt": "",
  "sh/main.sh":
    'DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nsource "$DIR/lib.sh"\n. "${0%/*}/more"\ngit add plain.sh',
  "sh/lib.sh": 'check() { python3 "$CLAUDE_PROJECT_DIR/py/helper.py"; }\n. sh/main.sh',
  "sh/more": "",
  "py/main.py": "import json, helper as h\nfrom pkg.rules import (\n  deny,\n)\n",
  "py/helper.py": "",
  "py/pkg/__init__.py": "",
  "py/pkg/rules.py": "from . import base",
  "py/pkg/base.py": "",
  "js/main.mjs": 'import a from "./a.js"; import fs from "fs"; await import("../js/b");',
  "js/a.js": "require('./rules.json')",
  "js/b/index.js": "",
  "js/rules.json": "[]",
  "js/app/package.json": '{ "main": "start" }',
  "js/app/start.js": "",
  "py/app/__main__.py": "",
};
for (const [path, text] of Object.entries(FILES)) inProject(path, text);
inHome("own.sh", "");

function filesOf(command: string, handler = {}) {
  const hook = { handler: { type: "command", command, ...handler }, dialect: "claude", origin: {} };
  return scriptFilesOf(hook, project, home);
}
const existing = (paths: string[]) => paths.filter((path) => existsSync(path)).map((path) => relative(project, path));

test.each([
  ["./plain.sh", "plain.sh"],
  ['"${HOOKS:-bin}/tool"', "bin/tool"],
  ["bash -eu noext", "noext"],
  ["sh < noext", "noext"],
  ["timeout 5 ./noext", "noext"],
  ["nice bin/tool README.md", "bin/tool"],
  ['[ -f x ] && "$CLAUDE_PROJECT_DIR"/plain.sh | tee -a log.txt >> README.md', "plain.sh"],
  ['echo "$(sh noext)"', "noext"],
  ["bash -lc 'cd bin && ./tool'", "bin/tool"],
  ['F=noext; sh "$F"', "noext"],
  ["npx tsx --import=./js/a.js absent", "js/a.js js/rules.json"],
  ["bash sh/main.sh", "sh/main.sh sh/lib.sh py/helper.py sh/more"],
  ["uv run py/main.py", "py/main.py py/helper.py py/pkg/__init__.py py/pkg/rules.py py/pkg/base.py"],
  ["python3 -m py.helper", "py/helper.py"],
  ["node js/main.mjs", "js/main.mjs js/a.js js/rules.json js/b js/b/index.js"],
  ["node js/b", "js/b js/b/index.js"],
  ["node js/app", "js/app js/app/package.json js/app/start.js"],
  ["python3 py/app", "py/app py/app/__main__.py"],
  ['sh "$(git rev-parse --show-toplevel || (cd .. && pwd))/noext"', "noext"],
  ['sh "$(git rev-parse --show-toplevel || { echo no; exit 1; })/noext"', "noext"],
  ['sh "$(git rev-parse --show-toplevel || true; ls)/noext"', ""],
  ['sh "${ pwd; }/noext"', "noext"],
  ['export F=noext; time sh "$F"', "noext"],
  ["sh noext it's", "noext"],
  ["if (Test-Path x) { ./noext }", "noext"],
  ["echo (x); sh noext", "noext"],
  ["cat README.md; sh ~/own.sh", ""],
])("%s covers %s", (command, files) => {
  expect(existing(filesOf(command)).join(" ")).toBe(files);
});

test("arguments without a shell, and the handler's variables, name scripts too", () => {
  const handler = { args: ["${CLAUDE_PROJECT_DIR}/noext"], env: { BASH_ENV: "./plain.sh" } };
  expect(existing(filesOf("bash", handler))).toEqual(["noext", "plain.sh"]);
});

test("Grok's program starts at its config's folder", () => {
  for (const args of [undefined, ["a"]]) {
    const hook = { handler: { command: "./tool", args }, dialect: "grok", origin: { folder: `${project}/bin` } };
    expect(existing(scriptFilesOf(hook, project, home))).toEqual(["bin/tool"]);
  }
});

test.each([
  ["./later.sh", "later.sh"],
  ["python3 py/main.py", "py/json.py"],
  ["node js/main.mjs", "js/b.js"],
])("%s covers the place where %s could be planted", (command, file) => {
  expect(filesOf(command)).toContain(`${project}/${file}`);
});

test("shell code that is too deep to read is refused, not passed over", () => {
  expect(() => filesOf(`${"$(".repeat(9000)}sh noext${")".repeat(9000)}`)).toThrow("too deeply nested");
});

test("variables that double themselves don't fill the memory", () => {
  expect(existing(filesOf(`A=aaaa; ${"A=$A$A; ".repeat(200)} sh $A; sh noext`))).toEqual(["noext"]);
});
