import { execFileSync } from "node:child_process";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needProgram } from "../../support/programs.js";
import { hooksOn, payload, writeFile } from "../../support/world.js";
import { CANARY, command } from "../../trust/projects.js";
import { hasOverlays, jailProject, jailWith, python, runJailed } from "./jailed.js";

test("a jailed hook reads its event and the workspace", async (context) => {
  const world = jailProject(context);
  world.inProject("sub/notes.txt", "notes\n");
  const event = world.shell("rm -rf /");
  const { reason } = await runJailed(world, "grep -o 'rm -rf' | head -n 1; cat sub/notes.txt", { event });
  expect(reason).toBe("rm -rf\nnotes\ndone");
});

test("Python, Node and git work in it", async (context) => {
  for (const name of ["python3", "git"]) needProgram(context, name);
  const world = jailProject(context);
  execFileSync("git", ["init", "-qb", "trunk", world.project]);
  const node = `${process.execPath} -p 'child_process.execSync("echo node") + new WebAssembly.Memory({ initial: 1 }).buffer.byteLength'`;
  const script = [
    python("import asyncio; asyncio.run(asyncio.sleep(0)); print('python')"),
    node,
    "git branch --show-current",
  ];
  expect((await runJailed(world, script.join("\n"))).reason).toBe("python\nnode\n65536\ntrunk\ndone");
});

test.for([
  ["in place", 'echo new > "$F"', 0],
  ["by renaming a new file over it", 'sed -i s/old/new/ "$F"', 0],
  ["in place, in a crowded folder", 'echo new > "$F"', 400],
] as const)("a formatter changes the edited file %s", async ([, script, neighbours], context) => {
  const world = jailProject(context);
  const path = world.inProject("src/it's a $file.js", "old\n");
  for (let index = 0; index < neighbours; index++) world.inProject(`src/${index}.js`, "");
  world.inProject("src/lib/other.js", "other\n");
  const { mode } = statSync(path);
  const { reason } = await runJailed(world, `F=$(ls src/it*); ${script}; cat src/lib/other.js`, {
    event: world.edited(path),
  });
  expect([reason, readFileSync(path, "utf8")]).toEqual(["other\ndone", "new\n"]);
  expect(statSync(path).mode).toBe(mode);
});

test("a file that the hook leaves alone is not written", async (context) => {
  const world = jailProject(context);
  const path = world.inProject("a.js", "old\n");
  const { mtimeMs } = statSync(path);
  expect((await runJailed(world, "cat a.js", { event: world.edited(path) })).reason).toBe("old\ndone");
  expect(statSync(path).mtimeMs).toBe(mtimeMs);
});

test("its home and its /tmp last, across edits to the hook", async (context) => {
  const world = jailProject(context);
  const script = (word: string) => `echo ${word} >> ~/seen; echo ${word} >> /tmp/seen; cat ~/seen /tmp/seen`;
  await runJailed(world, script("one"));
  expect((await runJailed(world, script("two"))).reason).toBe("one\ntwo\none\ntwo\ndone");
});

test("approved grants give it a variable, a named secret and the transcript", async (context) => {
  const world = jailProject(context);
  world.inProject("other.key", "hidden");
  const event = { ...world.shell("ls"), transcript_path: world.inHome("transcript.jsonl", "talk") };
  const script = `echo "$CANARY_TOKEN"; cat .env other.key ${event.transcript_path} 2>/dev/null; echo`;
  expect((await runJailed(world, script, { event, handler: { grants: { read: ["**"] } } })).reason).toBe("done");
  const grants = { env: ["CANARY_TOKEN"], read: [".env"], transcript: true };
  const { reason } = await runJailed(world, script, { event, handler: { grants } });
  expect(reason).toBe(`${CANARY}\nTOKEN=${CANARY}\ntalk\ndone`);
});

test("it finds the file in the temp folder that the event names, as it is now", async (context) => {
  const world = jailProject(context);
  const path = join(world.root, "pr body.md");
  const lines = [
    `gh pr create --body-file '${path}'`,
    `gh api x -F body=@"${path}"`,
    `cd ..; gh pr edit <pr\\ body.md`,
  ];
  for (const line of lines) {
    writeFile(path, `${line}\n`);
    expect((await runJailed(world, `cat '${path}'`, { event: world.shell(line) })).reason).toBe(`${line}\ndone`);
  }
  expect((await runJailed(world, `test -e '${path}' || echo gone`)).reason).toBe("gone\ndone");
});

test.for([true, false])(
  "it finds the user's toolchains, and the user's home (overlays: %s)",
  async (overlays, context) => {
    const world = jailWith(context, overlays);
    const tool = (path: string, script: string) => world.inHome(path, `#!/bin/sh\n${script}\n`);
    tool(".local/bin/plain", "echo local");
    symlinkSync(tool("dotfiles/linked.sh", "echo linked"), join(world.home, ".local/bin/linked"));
    tool("scripts/own", "echo scripts");
    tool(".nvm/versions/node/v1/bin/old-node", "echo nvm");
    world.inHome(".nvm/nvm.sh", "PATH=$HOME/.nvm/versions/node/v1/bin:$PATH");
    tool(".pyenv/shims/py", "exec ~/.pyenv/versions/$(cat ~/.pyenv/version)/bin/py");
    world.inHome(".pyenv/version", "3");
    tool(".pyenv/versions/3/bin/py", "echo pyenv");
    tool(
      ".local/share/mise/shims/go2",
      'grep -q 1.2 "$MISE_GLOBAL_CONFIG_FILE" && ~/.local/share/mise/installs/go/1.2/go',
    );
    tool(".local/share/mise/installs/go/1.2/go", "echo mise");
    world.inHome(".config/mise/config.toml", '[tools]\ngo = "1.2"');
    tool(".cargo/bin/fmt2", 'exec "$RUSTUP_HOME/toolchains/stable/bin/fmt2"');
    tool("rust/toolchains/stable/bin/fmt2", "echo cargo");
    const bins = [".local/bin", "scripts", ".pyenv/shims", ".local/share/mise/shims", ".cargo/bin"];
    const PATH = [...bins.map((bin) => join(world.home, bin)), world.env.PATH].join(":");
    Object.assign(world.env, { PATH, RUSTUP_HOME: join(world.home, "rust") });
    const outcome = await runJailed(world, "plain; linked; own; . ~/.nvm/nvm.sh; old-node; py; go2; fmt2; echo ~");
    expect([outcome.reason.split("\n"), outcome.messages]).toEqual([
      ["local", "linked", "scripts", "nvm", "pyenv", "mise", "cargo", world.home, "done"],
      [],
    ]);
  },
);

test.for([true, false])("it listens on a socket of its own (overlays: %s)", async (overlays, context) => {
  const program = `const server = net.createServer((socket) => socket.end("heard\\n")).listen("/tmp/own.pipe", () =>
    net.connect("/tmp/own.pipe").on("error", () => console.log("listens")).on("close", () => server.close()).pipe(process.stdout))`;
  const { reason } = await runJailed(jailWith(context, overlays), `${process.execPath} -e '${program}'`);
  expect(reason).toBe(overlays && hasOverlays ? "heard\ndone" : "listens\ndone");
});

test("a toolchain that no overlay can show is still found, and its sockets are not", async (context) => {
  const world = jailProject(context);
  const refuse = `case "$*" in *--ro-overlay*) echo "bwrap: Can't make overlay mount on /newroot${world.home}/bin" >&2; exit 1 ;; esac`;
  world.inHome("bin/bwrap", `#!/bin/sh\n${refuse}\nexec ${needProgram(context, "bwrap")} "$@"`);
  world.inHome("bin/tool", "#!/bin/sh\necho found");
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
  const script = `tool; ${python("import socket\ntry: socket.socket(socket.AddressFamily(1))\nexcept OSError: print('none')")}`;
  expect((await runJailed(world, script)).reason).toBe("found\nnone\ndone");
});

test("a program whose path looks like a variable runs", async (context) => {
  const world = jailProject(context);
  world.hooks([command(world.inProject("a=b/hook", "#!/bin/sh\necho ran >&2; exit 2"), { args: [] })]);
  await world.trust(true);
  expect((await (await world.engine()).dispatch(world.shell("ls"))).reason).toBe("ran");
});

test("a plugin's data lasts", async (context) => {
  const world = jailProject(context);
  const count = 'echo x >> "$CLAUDE_PLUGIN_DATA/calls"; wc -l < "$CLAUDE_PLUGIN_DATA/calls" >&2; exit 2';
  world.inProject("plugin/hooks/hooks.json", hooksOn("PreToolUse", [command(count)]));
  await world.barbless(["trust", "--jailed", "--yes", "--plugin", "plugin"]);
  const engine = await world.engine({ plugins: [join(world.project, "plugin")] });
  for (const reason of ["1", "2"]) expect(await engine.dispatch(world.shell("ls"))).toMatchObject({ reason });
});

test("3,000 keys are hidden, and so is one more at once; 300 files of a patch are all changed", async (context) => {
  const world = jailProject(context);
  for (let index = 0; index < 3000; index++) world.inProject(`keys/${index % 2 ? index : "all"}/${index}.key`, CANARY);
  const names = Array.from({ length: 300 }, (_, index) => `src/${index}.txt`);
  const paths = names.map((name) => world.inProject(name, "old\n"));
  const hook = `sed -i s/old/new/ src/*; grep -rl ${CANARY.slice(0, -1)}[c] . >&2; echo done >&2; exit 2`;
  world.inProject(".codex/hooks.json", hooksOn("PostToolUse", [command(hook, { timeout: 100 })]));
  await world.trust(true);
  const engine = await world.engine();
  const patch = `*** Begin Patch\n${names.map((name) => `*** Add File: ${name}\n+old\n`).join("")}*** End Patch\n`;
  const event = payload("codex/PostToolUse-apply_patch", { cwd: world.project, tool_input: { command: patch } });
  const first = await engine.dispatch(event);
  // Without overlays each folder costs a mount.
  if (!hasOverlays) return expect(first.messages).toEqual([expect.stringContaining("bubblewrap 0.11")]);
  expect([first.reason, new Set(paths.map((path) => readFileSync(path, "utf8")))]).toEqual([
    "done",
    new Set(["new\n"]),
  ]);
  world.inProject("keys/7/new.pem", CANARY);
  expect((await engine.dispatch(event)).reason).toBe("done");
});
