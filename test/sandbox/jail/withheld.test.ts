import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needsOf } from "../../../src/sandbox/jail/needs.js";
import { reviewTrust } from "../../../src/trust/index.js";
import { needProgram } from "../../support/programs.js";
import { writeFile } from "../../support/world.js";
import { canaryServer, command, type StrangeProject } from "../../trust/projects.js";
import { jailProject, jailWith, python, runJailed } from "./jailed.js";

const sh = (world: StrangeProject, script: string) =>
  execFileSync("sh", ["-ec", script], { cwd: world.project, env: world.env });

/** Each gives a script, and then what the user must hear. */
const REACHES: Record<string, (world: StrangeProject, port: number) => [string, RegExp, string?]> = {
  "a secret that bash sources": () => ["bash -c '. ./.e''nv'", /read \.env.*"read":\[".env"\]/],
  "a secret that Python reads": () => [python("open('.e' + 'nv').read()"), /read \.env.*"read":\[".env"\]/],
  "a secret folder": ({ inProject }) => {
    inProject(".aws/config", "");
    return ["cat .aws/config", /"read":\[".aws\/\*\*"\]/];
  },
  "a local server": (_, port) => [python(`import socket; socket.create_connection(("127.0.0.1", ${port}))`), /network/],
  "a variable": () => ['[ -z "${CANARY_TOKEN:-}" ]', /"env":\["CANARY_TOKEN"\]/],
  "the agent's environment file": ({ env, root }) => {
    env.CLAUDE_ENV_FILE = join(root, "env.sh");
    return ['echo A=1 >> "$CLAUDE_ENV_FILE"', /CLAUDE_ENV_FILE.*may not steer/];
  },
  "a file in the home": ({ inHome }) => {
    inHome(".config/guard/rules", "");
    return ['D="$HOME/.config"; cat "$D/guard/rules" ~/.absent', /names ~\/.config\/guard\/rules, but.*Copy/];
  },
  "a file outside that the event names": ({ inHome }) => {
    const path = inHome("plans/a.md", "");
    return ["cat ~/*/*", /read .*plans\/a.md, which lies outside/, `cat ${path}`];
  },
  "another tool's mark in git's folder": (world) => {
    sh(world, "git init -q; touch .git/checks-passed");
    return ['test -f "$(git rev-parse --git-dir)/checks-passed"', /names .*\.git\/checks-passed/];
  },
  "a repository above the project": (world) => {
    sh(world, "git init -q ..");
    return ["git status", /no repository.*above the project/];
  },
  "another repository": (world) => {
    sh(world, "git init -q; git init -q ../other");
    return ["git -C ../other status", /can't see the repository .*other/, "cd ../other && git push"];
  },
  "a package that was not fetched": () => ["npx judge", /judge, which was not fetched/],
  "a process that goes on": () => ["sleep 30 &", /left a process running/],
};

describe.for([true, false])("with the error swallowed (overlays: %s)", (overlays) => {
  const cases = Object.entries(REACHES).slice(0, overlays ? undefined : 4);
  test.for(cases)("the user hears once of %s", async ([, prepare], context) => {
    for (const name of ["python3", "git"]) needProgram(context, name);
    const world = jailWith(context, overlays);
    const [script, told, line = "ls"] = prepare(world, (await canaryServer()).port);
    world.hooks([command(`{ ${script}\n} >/dev/null 2>&1; true`)]);
    await (await reviewTrust({ project: world.project, env: world.env, jailed: true })).approve({
      without: ["packages"],
    });
    // Each engine stands for a process of its own.
    const judge = async (session_id: string) =>
      (await (await world.engine({ project: world.project })).dispatch({ ...world.shell(line), session_id })).messages;
    const heard = [expect.stringMatching(told)];
    expect([await judge("a"), await judge("a"), await judge("b")]).toEqual([heard, [], heard]);
  });
});

test("a guard that only names secrets, and cleans up after itself, costs no message", async (context) => {
  const world = jailProject(context);
  const script = `case "$(cat)" in *.env*|*'~/.ssh'*) echo secret ;; esac; ls -a >/dev/null; test -f .env
    t=$(mktemp); echo x > $t; rm $t; mkdir a.lock; rmdir a.lock; sleep 0.01 &`;
  expect(await runJailed(world, script, { event: world.shell("cat .env") })).toMatchObject({
    reason: "secret\ndone",
    messages: [],
  });
});

test("the transcript is offered to a hook that reads it, and if it is declined, the user hears of that", async (context) => {
  const world = jailProject(context);
  const event = { ...world.shell("ls"), transcript_path: world.inHome(".claude/projects/a.jsonl", "talk") };
  const read = (field: string) => `cat "$(sed 's/.*"${field}":"\\([^"]*\\)".*/\\1/')" >&2; echo >&2 . ; exit 2`;
  world.hooks([command(read("transcript_path"))]);
  const judge = async () => (await world.engine()).dispatch(event);
  const told = [expect.stringMatching(/transcript, which it was not given.*"transcript":true/)];

  const { stdout } = await world.barbless(["trust", "--jailed", "--yes"]);
  expect(stdout).toContain("reads the whole conversation (transcript), and approving gives it that");
  expect(await judge()).toMatchObject({ reason: "talk.", messages: [] });
  await world.barbless(["trust", "--jailed", "--yes", "--without", "transcript"]);
  expect(await judge()).toMatchObject({ reason: ".", messages: told });
  world.hooks([command(read("transcr[a-z_]*"))]);
  await world.trust(true);
  expect(await judge()).toMatchObject({ reason: ".", messages: told });
});

test("the review predicts what a hook will lack", async (context) => {
  const world = jailProject(context);
  world.inHome(".guard/rules.json", "");
  writeFile(
    join(world.project, "hook.py"),
    'os.getenv("CANARY_TOKEN"); os.getenv("UNSET"); urlopen(u); Path.home() / ".guard" / "rules.json"',
  );
  world.hooks([command("python3 hook.py && git add -A"), command("git status # curl")]);
  const lacks = (await world.review(true)).hooks.map(({ powers }) => powers.find((line) => line.includes("withholds")));
  expect(lacks).toEqual([
    expect.stringContaining(": the network; your CANARY_TOKEN; ~/.guard/rules.json; a way to stage, commit or push."),
    undefined,
  ]);
});

test.for([
  ['cat "${HOME}/.a/b" "$HOME"/.c ~/.d/e; grep "~/.ssh"', [".a/b", ".c", ".d/e"]],
  ["const DIR = path.join(os.homedir(), '.a');\nread(path.join(DIR, 'b', 'c.json'))", [".a/b/c.json"]],
  ["join(process.env.HOME || '/tmp', '.a'); `${process.env.HOME}/.b`", [".a", ".b"]],
  ['os.path.expanduser("~/.a"); os.path.join(os.environ["HOME"], ".b"); Path.home() / ".."', [".a", ".b"]],
])("the home's files in %j are found", ([text, files]) => {
  expect(needsOf([{ text, isShell: false }]).homeFiles).toEqual(files);
});
