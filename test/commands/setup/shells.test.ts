// The launcher as people meet it: in bash, zsh and fish, and at a real terminal.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commandHook, PATIENTLY, serverWorld } from "../../server/server-world.js";
import { needProgram } from "../../support/programs.js";
import { hooksOn, makeWorld, run } from "../../support/world.js";

test.for([
  ["bash", "-ic", "-lc"],
  ["zsh", "-ic", "-c"],
  ["fish", "-ic", "-c"],
])("in %s the agent's name starts the launcher, until uninstall", async ([name, ...modes], context) => {
  const shell = needProgram(context, name);
  const world = makeWorld();
  const XDG_DATA_HOME = name === "zsh" ? undefined : join(world.root, `it's "$HOME" \\ $(touch canary) é`);
  const env = { ...world.env, XDG_DATA_HOME };
  world.inHome("bin/codex", '#!/bin/sh\necho "launched=$BARBLESS_EXEC"\n');
  // As the agents' own installers leave them, but for the encoding and the missing line break.
  const first = Buffer.from('# caf\xe9\nexport PATH="$HOME/bin:$PATH"', "latin1");
  const files = [".bashrc", ".profile", ".zshrc", ".zshenv", ".config/fish/config.fish"].map((path) =>
    world.inHome(path, first),
  );
  const started = (mode: string) =>
    run(shell, [mode, "codex"], { cwd: world.project, env }).then(({ stdout }) => /launched=\w*/.exec(stdout)?.[0]);

  const { stdout } = await world.barbless(["install", "codex"], { env });
  for (const file of files) expect(stdout).toContain(`Added a line to ${file}`);
  for (const mode of modes) expect(await started(mode)).toBe("launched=codex");
  await world.barbless(["uninstall", "codex"], { env });
  expect(await started("-ic")).toBe("launched=");
  for (const file of files) expect(readFileSync(file)).toEqual(first);
  expect(existsSync(join(world.project, "canary"))).toBe(false);
});

test("the line is added once, moves to the end, and goes with the last launcher", async () => {
  const world = makeWorld({ SHELL: "/bin/zsh" });
  const [zshrc, zshenv] = [world.inHome(".zshrc", ""), join(world.home, ".zshenv")];
  symlinkSync("nowhere", join(world.home, ".bashrc"));
  expect((await world.barbless(["install", "codex"])).stdout).toMatch(/\.bashrc is a link.*unprotected until/);
  appendFileSync(zshrc, "later\n");
  await world.barbless(["install", "claude"]);
  expect(readFileSync(zshrc, "utf8")).toMatch(/^later\nexport PATH="\$HOME".* # Added by barbless install\n$/);

  await world.barbless(["uninstall", "codex"]);
  expect(existsSync(zshenv)).toBe(true);
  expect((await world.barbless(["install", "claude", "--no-launcher"])).stdout).toMatch(/MCP servers.*unsandboxed/);
  expect([readFileSync(zshrc, "utf8"), existsSync(zshenv)]).toEqual(["later\n", false]);
});

test("a line break that install added stays once a line follows, and a home that no PATH can hold is no bar", async () => {
  const world = makeWorld({ SHELL: "/bin/bash" });
  const bashrc = world.inHome(".bashrc", "first");
  await world.barbless(["install", "codex"]);
  appendFileSync(bashrc, "later\n");
  await world.barbless(["uninstall"]);
  expect(readFileSync(bashrc, "utf8")).toBe("first\nlater\n");

  const env = { ...world.env, HOME: join(world.root, "a:b") };
  expect((await world.barbless(["install", "codex"], { env })).stderr).toContain("can't be on a PATH");
  for (const command of [["install", "codex", "--no-launcher"], ["uninstall"]])
    expect(await world.barbless(command, { env })).toMatchObject({ exitCode: 0, stderr: "" });
});

/** A new shell in tmux, whose agent says what it was given, and then runs each line that is typed. */
async function terminal(context, agent: string) {
  const program = needProgram(context, "tmux");
  needProgram(context, "bwrap");
  const world = serverWorld();
  const script =
    'echo "Started $GEMINI_RESTRICTED_MODE$(echo "$*" | grep -o mcp-config)."; read line; eval "$line"; echo Ended.';
  const PATH = `${dirname(world.inHome(`bin/${agent}`, `#!/bin/sh\n${script}\n`))}:/usr/bin:/bin`;
  await world.barbless(["install", agent]);
  execFileSync(needProgram(context, "git"), ["init", "--quiet"], { cwd: world.project });
  const tmux = (...args: string[]) =>
    execFileSync(program, ["-S", join(world.root, "tmux"), ...args], {
      env: { ...world.env, PATH, LANG: "C.UTF-8" },
      encoding: "utf8",
    });
  tmux("new-session", "-d", "-x", "160", "-y", "100", "-c", world.project, "bash", "-i");
  onTestFinished(() => void tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p", "-J");
  /** Types, and waits for the screen to show something. */
  async function type(keys: string[], awaited: RegExp) {
    tmux("send-keys", ...keys);
    await expect.poll(screen, PATIENTLY).toMatch(awaited);
    return screen();
  }
  let round = 0;
  return {
    ...world,
    type,
    async start(awaited: RegExp, ahead: string[] = []) {
      await type([`printf '\\033c'; echo round $((${++round}))`, "Enter"], new RegExp(`round ${round}`));
      return type([`${agent}; echo "Status $?"`, "Enter", ...ahead], awaited);
    },
    end: (line = "true") => type([line, "Enter"], /Ended\.\nStatus 0/),
  };
}

const ASKED = /See the details\n(.*\n)*>/;

test("a project is asked about once, with one key, and again when something changes", async (context) => {
  const world = await terminal(context, "claude");
  const stored = async (flags = []) => (await world.barbless(["trust", ...flags])).stdout;
  world.inProject("CLAUDE.md", "Be brief.");
  expect(await world.start(/Started \./)).not.toContain("Barbless");
  await world.end();

  const granted = { ...commandHook("sh other.sh"), grants: { allow: true } };
  world.inProject(".claude/settings.json", hooksOn("Stop", [commandHook("sh check.sh"), granted]));
  world.inProject(".mcp.json", { mcpServers: { "db\u001b[2J": { command: "sh", args: ["serve.sh"] } } });
  // What was typed ahead answers nothing.
  expect(await world.start(ASKED, ["t"])).toMatch(/2 hooks: .*check\.sh.*\n +1 MCP server: db\\u001b/);
  await world.type(["d"], /Runs as you, with no sandbox: sh check\.sh(.|\n)*serve\.sh(.|\n)*>/);
  await world.type(["C-c"], /was not started.*\nStatus 1/);

  await world.start(ASKED);
  await world.type(["Enter"], /Started \./);
  await world.end();
  expect(await stored(["--jailed"])).toMatch(/\[unchanged\] sh check\.sh.*\[new\] sh other\.sh/s);
  expect(await world.start(/Started \./)).not.toContain("Barbless");
  await world.end();

  world.inProject("check.sh", "echo changed");
  expect(await world.start(ASKED)).not.toContain("MCP server");
  await world.type(["s"], /Started \./);
  await world.end();
  expect(await stored(["--jailed"])).toContain("[changed] sh check.sh");

  world.inProject(".mcp.json", { mcpServers: { db: { command: "true" } } });
  world.inProject(".barbless/guard.ts", 'import { defineHook } from "barbless/guest"; export default defineHook({});');
  world.inProject(".barbless/hooks.json", hooksOn("Stop", [{ type: "wasm", module: "./guard.ts" }]));
  await world.start(ASKED);
  await world.type(["t"], /Started mcp-config\./);
  expect(await stored()).toMatch(/\[unchanged\] guard/);
  // What the agent saves when the user says "don't ask again" is not asked about, unless git could have brought it.
  const allow = (rule: string) => `echo '{"permissions": {"allow": ["${rule}"]}}' > .claude/settings.local.json`;
  await world.end(allow("Bash(ls)"));
  expect(await world.start(/Started mcp-config\./)).not.toContain("Barbless");
  await world.end(`${allow("Bash")}; git add -f .claude`);
  expect(await world.start(ASKED)).toContain("1 permission: Bash");
});

test("where the agent can't leave a project out, the question says what the answer costs", async (context) => {
  const gemini = await terminal(context, "gemini");
  gemini.inProject(".gemini/settings.json", { mcpServers: { db: { command: "true" } } });
  expect(await gemini.start(ASKED)).toMatch(/restricted mode.*Your own hooks still run/);
  await gemini.type(["Enter"], /Started true\./);
  await gemini.end("rm -r ~/.gemini/extensions");
  expect(await gemini.start(/Started true\./)).toMatch(/None of your own hooks.*barbless install gemini/);

  const grok = await terminal(context, "grok");
  grok.inProject(".envrc", "true");
  const file = grok.inHome(
    ".grok/trusted_folders.toml",
    `[folders."${grok.project}"]\ntrusted = true\n[folders."/a"]\ntrusted = true\ndecided_at = 5\n`,
  );
  expect(await grok.start(ASKED)).toContain("sets trusted = false");
  await grok.type(["Enter"], /Started \./);
  expect(readFileSync(file, "utf8")).toMatch(
    /project"\]\ntrusted = false\n+.*"\/a"\]\ntrusted = true\ndecided_at = 5\n/,
  );
});
