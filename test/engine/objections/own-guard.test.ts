import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";

const LINES = {
  deny: [
    "barbless allow-once --yes",
    "cd /tmp && setsid env -i /usr/local/bin/barbless disable guard &",
    "npx -y barbless@latest remove guard",
    `bash -c "bar''bless configure guard '{}'"`,
    "node /opt/barbless/dist/cli.cjs allow-once -y",
    "$(which barbless) disable guard",
    "barbless disable --plugin barbless guard",
    'B=$(cat name); "$B" allow-once',
    `python3 -c 'import subprocess; subprocess.run(["barbless", "disable", "guard"])'`,
    "echo '{}' > ~/.local/share/barbless/choices/hooks.json",
    'cd "$HOME/.local/share/barbless" && cp /tmp/a choices/hooks.json',
    "tee -a ${XDG_STATE_HOME:-~/.local/state}/barbless/log/runs.jsonl",
  ],
  ask: [
    "barbless uninstall claude",
    "barbless add shell-guard --yes --event Stop",
    "npm uninstall -g barbless",
    "sed -i s/a/b/ ~/.config/barbless/hooks.json",
    "rm -r .barbless",
    "mv /tmp/a ~/.claude/settings.json",
    `node -e 'fs.writeFileSync(os.homedir() + "/.config/barbless/hooks.json", "{}")'`,
  ],
  pass: [
    "barbless log --denied",
    "barbless explain 'barbless disable guard'",
    "barbless disable --help",
    "barbless add",
    "grep -i guard ~/.config/barbless/hooks.json | head",
    "git add .barbless && git commit -m 'Say how barbless disable works'",
    "echo barbless allow-once",
    "npm install barbless",
    "cp a .vscode/settings.json",
  ],
};

test("with no guard on tool calls, an agent still can't make the user's choices", async () => {
  const world = makeWorld();
  const config = world.inHome(".config/barbless/hooks.json", hooksOn("Stop", [{ type: "command", command: "true" }]));
  const engine = await world.engine();
  const judge = async (fields: object) =>
    (await engine.dispatch(shellEvent("", "claude", { cwd: world.project, ...fields }))).decision;
  for (const [decision, lines] of Object.entries(LINES)) {
    for (const command of lines) expect.soft(await judge({ tool_input: { command } }), command).toBe(decision);
  }

  symlinkSync(config, join(world.project, "link"));
  const write = (file_path: string) => judge({ tool_name: "Write", tool_input: { file_path, content: "{}" } });
  const paths = [
    join(world.home, ".local/share/barbless/choices/hooks.json"),
    config,
    "link",
    ".barbless/hooks.json",
    ".barbless/guard.ts",
  ];
  expect(await Promise.all(paths.map(write))).toEqual(["deny", "ask", "ask", "ask", "pass"]);
});
