import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needsOf } from "../../../src/sandbox/jail/needs.js";
import { pathsSetIn } from "../../../src/sandbox/jail/set-paths.js";
import { reviewTrust } from "../../../src/trust/index.js";
import { needProgram } from "../../support/programs.js";
import { writeFile } from "../../support/world.js";
import { canaryServer, command, type StrangeProject } from "../../trust/projects.js";
import { jailProject, jailWith, python, runJailed } from "./jailed.js";

const sh = (world: StrangeProject, script: string) =>
  execFileSync("sh", ["-ec", script], { cwd: world.project, env: world.env });

const COMMIT = "git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m one";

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
  "another tool's mark on a worktree": (world) => {
    sh(world, `git init -q; ${COMMIT}; git worktree add -q ../topic; touch .git/worktrees/topic/owner`);
    return ['cat "$(git -C ../topic rev-parse --git-dir)/owner"', /names .*worktrees\/topic\/owner/, "ls ../topic"];
  },
  "a folder that its settings point to": ({ inHome, inProject }) => {
    inHome("notes/a.md", "");
    inHome("kept/a.md", "");
    inProject("conf/notes.json", '{ "folder": "~/notes", "gone": "/opt/gone", "protected": ["~/kept"] }');
    return ['ls "$(cut -d\\" -f4 conf/notes.json)"', /names \S*\/notes, which the jail doesn't show/];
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
  "a mark named after its parent": () => ["touch /tmp/seen-$PPID", /parent's process id.*session_id/],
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

test("a hook that would have run in the agent's folder is told of, if it would find something there", async (context) => {
  needProgram(context, "git");
  const world = jailProject(context);
  for (const file of ["api/pyproject.toml", "web/rules.txt", "vendor/lib/src/a"]) world.inProject(file, "");
  sh(world, "git init -q; git init -q vendor/lib");
  world.hooks([command('{ test -f pyproject.toml; cat "$CLAUDE_PROJECT_DIR/rules.txt"; git branch; } 2>/dev/null; :')]);
  await world.trust(true);
  const engine = await world.engine();
  const heardIn = async (folder: string) =>
    (await engine.dispatch({ ...world.shell("ls"), cwd: join(world.project, folder) })).messages;
  expect(await heardIn("web")).toEqual([]);
  expect(await heardIn("api")).toEqual([expect.stringMatching(/overlook pyproject.toml in \S*\/api,/)]);
  expect(await heardIn("vendor/lib/src")).toEqual([expect.stringContaining("overlook the repository vendor/lib ")]);
});

test("the file that an event with no tool is about is blank, and reading it is told of", async (context) => {
  const world = jailProject(context);
  const file_path = world.inHome(".claude/other.json", "private");
  const event = { hook_event_name: "ConfigChange", session_id: "a", cwd: world.project, file_path };
  expect(await runJailed(world, `cat "$(sed 's/.*"file_path":"\\([^"]*\\)".*/\\1/')"`, { event })).toMatchObject({
    reason: "done",
    messages: [expect.stringMatching(/read .*other.json, which lies outside/)],
  });
});

test("no path is told from a settings file that is a secret, or a link out of the project", (context) => {
  const world = jailProject(context);
  const files = ["a.yaml", "secrets.json"].map((name) => world.inProject(name, `path: ../${name}\r\n`));
  symlinkSync(world.inHome("b.yaml", "path: /opt/b"), join(world.project, "b.yaml"));
  expect(pathsSetIn([...files, join(world.project, "b.yaml")], world.project, world.home)).toEqual([
    join(world.project, "../a.yaml"),
  ]);
});

test.for([
  ["python3 p/hooks/a.py", "sys.path.insert(0, root)\nfrom core.rules import judge", "p/core/rules.py"],
  ["python3 p/a.py", 'sys.path.append(str(Path(__file__).parent / "lib"))\nimport rules', "p/lib/rules.py"],
  ["python3 p/a.py", 'run([sys.executable, Path(__file__).parent / "checks" / "b.py"])', "p/checks/b.py"],
  ["node p/a.js", 'for (const name of ["b"]) require(join(__dirname, "lib", name))', "p/lib/b.js"],
])("the review of %s looks into what %j loads", async ([line, text, loaded], context) => {
  const world = jailProject(context);
  world.inProject(line.split(" ")[1], text);
  world.inProject(loaded, 'read(event["transcript_path"], env["CANARY_TOKEN"])');
  world.inProject(loaded.replace(/\w+(?=\.\w+$)/, "unused"), "fetch(a)");
  world.hooks([command(line)]);
  const { offered, hooks } = await world.review(true);
  expect(offered).toEqual(["opens the transcript of the conversation"]);
  expect(hooks[0].powers).toContainEqual(expect.stringContaining("as meant: your CANARY_TOKEN."));
});

test.for([
  ["const run = (file) => [['npx', '--yes', 'tidy', file]]", ["tidy"]],
  ['COMMAND = ["uvx", "lint", path]', ["lint"]],
  ["const line = `npx tidy ${file}`", ["tidy"]],
  ["const LAUNCHERS = ['npx', 'bunx', 'pnpm']; console.error('npx tidy would mend it')", []],
])("the packages in %j are found", ([text, packages]) => {
  expect(needsOf([{ text, isShell: false }]).packages.flatMap((each) => each.packages)).toEqual(packages);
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
