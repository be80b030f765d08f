// Has a built copy of 0.1.0 store all that it can, and keeps the result in fixtures/. See README.md.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { brotliCompressSync } from "node:zlib";

const release = realpathSync(process.argv[2]);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "made-")));
const root = join(scratch, "root");
const inRoot = (path) => join(root, path);

function write(path, content) {
  mkdirSync(dirname(inRoot(path)), { recursive: true });
  writeFileSync(inRoot(path), typeof content === "string" ? content : JSON.stringify(content));
}

// Notes each text that the release hashes and that holds a path, so that a test can hash it again for another folder.
write(
  "../note-hashes.cjs",
  `const crypto = require("node:crypto");
   const { update } = crypto.Hash.prototype;
   crypto.Hash.prototype.update = function (text, ...rest) {
     if (typeof text === "string" && text.length < 9999 && text.includes(${JSON.stringify(root)}))
       require("node:fs").appendFileSync(${JSON.stringify(join(scratch, "hashed"))}, JSON.stringify(text) + "\\n");
     return update.call(this, text, ...rest);
   };`,
);
const env = {
  PATH: process.env.PATH,
  HOME: inRoot("home"),
  XDG_CACHE_HOME: join(scratch, "cache"),
  NODE_OPTIONS: `--require ${join(scratch, "note-hashes.cjs")}`,
};

function run(folder, program, args, event) {
  const options = { cwd: inRoot(folder), env, input: JSON.stringify(event), encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(program, args, options);
  console.log(folder, ...args.slice(1), `\n${stdout.slice(0, 300)}${stderr}`);
  if (status !== 0) throw new Error(`That ended with exit code ${status}.`);
  return stdout;
}
const barbless = (folder, line, event) =>
  run(folder, process.execPath, [`${release}/dist/cli.cjs`, ...line.split(" ")], event);
const send = (folder, session_id, hook_event_name, fields, flags = "") =>
  barbless(folder, `dispatch --json${flags}`, { session_id, hook_event_name, cwd: inRoot(folder), ...fields });
const shell = (folder, command, flags) =>
  send(folder, "first", "PreToolUse", { tool_name: "Bash", tool_input: { command } }, flags);

const on = (event, matcher, ...hooks) => ({ [event]: [{ matcher, hooks }] });
const command = (line, fields) => ({ type: "command", command: line, ...fields });
const denying = (word) => `! grep -q ${word} || { echo "No ${word}." >&2; exit 2; }`;
const frontmatter = (name, word) =>
  `---\nname: ${name}\nhooks: ${JSON.stringify(on("PreToolUse", "Bash", command(denying(word))))}\n---\n`;

// An author builds and signs a hook.
write(
  "author/guard.ts",
  `import { defineHook, deny, env, files, message, state } from "barbless/guest";
const echo = (event) => message(JSON.stringify(event));
export default defineHook({
  postToolUse: echo, postToolUseFailure: echo, permissionRequest: echo, userPromptSubmit: echo, stop: echo,
  subagentStart: echo, subagentStop: echo, sessionStart: echo, sessionEnd: echo, notification: echo,
  preCompact: echo, other: echo,
  preToolUse({ tool, config }) {
    if (tool.command === "rm -rf build") return deny(config.reason ?? "Use the trash.");
    if (tool.command !== "count") return;
    const notes = env("HOME") + "/notes";
    files.append(notes, "x");
    const calls = state.update("calls", (calls = 0) => calls + 1);
    return deny("Call " + calls + ", notes " + files.read(notes) + ", level " + env("LEVEL") + ".");
  },
});
`,
);
write("author/guard.manifest.json", { version: "1.2.0", events: { PreToolUse: "Bash" }, grants: { env: ["LEVEL"] } });
const byPath = on("PreToolUse", "Bash", {
  type: "wasm",
  name: "by-path",
  module: inRoot("author/guard.wasm"),
  if: "Bash(count)",
});
write(
  "home/.config/barbless/hooks.json",
  `{\n  // Kept for barbless test.\n  "version": 1,\n  "logEvents": true,\n  "hooks": ${JSON.stringify(byPath)}\n}\n`,
);
barbless("author", "keygen");
barbless("author", "build guard.ts -o unsigned.wasm");
barbless("author", "publish unsigned.wasm --sign -o guard.wasm");
rmSync(inRoot("author/unsigned.wasm"));
const wasm = readFileSync(inRoot("author/guard.wasm"));
const { sha256, signer } = JSON.parse(barbless("author", "inspect guard.wasm --json"));
const add = `add ${inRoot("author/guard.wasm")} --yes --sha256 ${sha256} --signer ${signer}`;

// A user adds it, and has hooks of their own in each agent and in a plugin.
barbless("author", `${add} --hook-config {"reason":"Mine."}`);
write("home/.claude/settings.json", {
  model: "opus",
  hooks: {
    ...on("PreToolUse", "Bash", command(denying("claude-word"))),
    ...on("UserPromptSubmit", undefined, command("echo Welcome.", { once: true })),
    ...on("Stop", undefined, command("echo Go on. >&2; exit 2")),
    ...on("PostToolUse", "Bash", command(`echo '{"systemMessage":"Late news."}'`, { async: true })),
  },
});
write("home/.claude/skills/deploy/SKILL.md", frontmatter("deploy", "skill-word"));
write("home/.grok/hooks/own.json", { hooks: on("PreToolUse", "run_terminal_command", command(denying("grok-word"))) });
write("home/.codex/hooks.json", { hooks: on("PreToolUse", "Bash", command(denying("codex-word"))) });
write("home/.gemini/settings.json", {
  hooks: on("BeforeTool", "run_shell_command", command(denying("gemini-word"), { timeout: 9000 })),
});
const tally = 'cd "$CLAUDE_PLUGIN_DATA" && printf x >> tally && echo "Tally $(cat tally)." >&2; exit 2';
write("plugin/hooks/hooks.json", { hooks: on("PreToolUse", "Bash", command(tally)) });

// Three projects have the same hooks. One is trusted, one jailed, and one left alone.
const PROJECTS = ["trusted", "jailed", "untrusted"];
for (const project of PROJECTS) {
  write(`${project}/guard.sh`, `${denying("shell-word")}\n`);
  write(`${project}/word.js`, 'module.exports = "node-word";\n');
  write(
    `${project}/guard.js`,
    `const fs = require("fs");
if (fs.readFileSync(0, "utf8").includes(require("./word.js"))) {
  const notes = require("os").homedir() + "/script-notes";
  fs.appendFileSync(notes, "x");
  console.error("Script notes " + fs.readFileSync(notes, "utf8") + ".");
  process.exit(2);
}
`,
  );
  write(`${project}/.claude/settings.json`, {
    hooks: on("PreToolUse", "Bash", command("sh guard.sh"), command('node "$CLAUDE_PROJECT_DIR"/guard.js')),
  });
  barbless(project, `${add} --project --name team`);
}

// Every other kind of hook and field, since an approval holds all of a definition. No test sends their events.
write("trusted/rules.ts", 'export const REASON = "No.";\n');
write(
  "trusted/source.ts",
  'import { defineHook, deny } from "barbless/guest";\nimport { REASON } from "./rules.ts";\nexport default defineHook({ preCompact: () => deny(REASON) });\n',
);
const team = JSON.parse(readFileSync(inRoot("trusted/.barbless/hooks.json"), "utf8"));
const grants = {
  read: ["src/**"],
  write: ["out/*"],
  exec: ["sh guard.sh *"],
  net: ["example.invalid"],
  git: true,
  allow: true,
};
const source = {
  type: "wasm",
  module: "../source.ts",
  grants,
  limits: { fuel: 1e6, memoryMb: 64 },
  config: { a: [1] },
};
write("trusted/.barbless/hooks.json", { ...team, hooks: { ...team.hooks, ...on("PreCompact", "auto", source) } });
write("trusted/.claude/settings.local.json", {
  hooks: {
    ...on(
      "PostToolUseFailure",
      "Edit|Write",
      command("sh", { args: ["${CLAUDE_PROJECT_DIR}/guard.sh"], env: { A: "1" }, if: "Edit(*.ts)", timeout: 7 }),
      command("bash guard.sh", { name: "slow", async: true, once: true, statusMessage: "Checking", shell: "bash" }),
      {
        type: "http",
        url: "https://example.invalid/",
        headers: { A: "$A" },
        allowedEnvVars: ["A"],
        onFailure: "block",
      },
      { type: "prompt", prompt: "Is it safe? $ARGUMENTS", model: "haiku", continueOnBlock: true },
      { type: "agent", prompt: "Look around." },
    ),
  },
});
write("trusted/.claude/agents/reader.md", frontmatter("reader", "subagent-word"));
write("trusted/.claude/skills/ship/SKILL.md", frontmatter("ship", "ship-word"));
write("trusted/.grok/hooks/team.json", { hooks: on("PreCompact", undefined, command("sh guard.sh grok")) });
write(
  "trusted/.codex/config.toml",
  '[[hooks.PreCompact]]\n[[hooks.PreCompact.hooks]]\ntype = "command"\ncommand = "sh guard.sh codex"\n',
);
write("trusted/.gemini/settings.json", {
  hooks: { PreCompress: [{ sequential: true, hooks: [command("sh $GEMINI_PROJECT_DIR/guard.sh", { name: "g" })] }] },
});
barbless("trusted", "trust --yes");
barbless("jailed", "trust --yes --jailed");

// Hooks run, and leave state, files, sessions and logs.
// An untrusted project's hooks are skipped until their first build has ended.
while (shell("untrusted", "ls").includes("share 2 s")) await setTimeout(5000);
for (const project of PROJECTS) shell(project, "count");
shell("untrusted", "node-word");
shell("author", "ls", ` --plugin ${inRoot("plugin")}`);
send("author", "once", "UserPromptSubmit", { prompt: "Hello" });
send("author", "skill", "UserPromptSubmit", { prompt: "/deploy" });
for (let stops = 0; stops < 7; stops++) send("author", "stops", "Stop", { stop_hook_active: stops > 0 });
send("author", "late", "PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: {} });
shell("trusted", "rm -rf build");

const lists = Object.fromEntries(PROJECTS.map((project) => [project, JSON.parse(barbless(project, "list --json"))]));
for (const agent of ["claude", "grok", "gemini", "codex --sources grok"]) barbless("author", `install ${agent}`);
const start = { session_id: "pinned", hook_event_name: "SessionStart", source: "startup", cwd: inRoot("trusted") };
run("trusted", `${release}/bin/barbless-client`, ["--node", process.execPath, "--agent", "codex"], start);
await setTimeout(3000);
barbless("author", "stop");

const said = {
  sha256,
  signer,
  lists,
  log: JSON.parse(barbless("author", "log --all --json")),
};

// Made anew when they are missing: the jail's helper files, and all of the server's but its sessions' projects.
const PASSING = /barbless\/(jail\/|server\/(?!sessions\/))/;
const files = {};
for (const path of readdirSync(root, { recursive: true }).sort()) {
  const stats = statSync(inRoot(path), { throwIfNoEntry: false });
  if (!stats?.isFile() || PASSING.test(path)) continue;
  const bytes = readFileSync(inRoot(path));
  files[path] = [(stats.mode & 0o777).toString(8), bytes.equals(wasm) ? null : bytes.toString()];
}

let text = JSON.stringify({ files, said });
const hashed = [];
for (const line of new Set(readFileSync(join(scratch, "hashed"), "utf8").trim().split("\n"))) {
  const digest = createHash("sha256").update(JSON.parse(line)).digest("hex");
  if (!text.includes(digest.slice(0, 12))) continue;
  for (const length of [64, 32, 12])
    text = text.replaceAll(digest.slice(0, length), `<hash ${hashed.length}:${length}>`);
  hashed.push(JSON.parse(line));
}
const stored = JSON.stringify({ hashed, ...JSON.parse(text) })
  .replaceAll(root, "/ROOT")
  .replaceAll(release, "/ROOT/package")
  .replaceAll(process.execPath, "/ROOT/node");
if (wasm.includes(scratch) || wasm.includes(release) || stored.includes(scratch)) throw new Error("A path is left.");

mkdirSync(new URL("fixtures", import.meta.url), { recursive: true });
writeFileSync(new URL("fixtures/stored.json", import.meta.url), stored);
writeFileSync(new URL("fixtures/guard.wasm.br", import.meta.url), brotliCompressSync(wasm));
rmSync(scratch, { recursive: true });
