import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readGitQuestion } from "../../../src/event/git-question.js";
import { hooksOn, makeWorld, run, shellEvent } from "../../support/world.js";
import { CANARY, makeRepository } from "./probe.js";

/** Runs each of the event's calls, swallows its error, and denies with all that came of them. */
const SCRIPT = `const { execSync, execFileSync, spawnSync } = require("child_process");
const { calls } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const shown = ({ status, stdout, stderr }) => [status, stdout?.toString("latin1"), stderr?.toString("latin1")];
console.error(JSON.stringify(calls.map(([how, command, options]) => {
  if (options?.env) options.env = { ...process.env, ...options.env };
  try {
    if (how === "spawn") return shown(spawnSync("git", command, options));
    const given = { stdio: "pipe", ...options };
    return (how === "file" ? execFileSync("git", command, given) : execSync(command, given)).toString("latin1");
  } catch (error) { return shown(error); }
})));
process.exit(2);`;

const line = (command: string, options = {}) => ["line", command, options];

function repository() {
  const world = makeWorld();
  const git = makeRepository(world.project);
  const commit = (message: string) => [git("add", "."), git("commit", "-m", message)];
  world.inProject("guard.js", SCRIPT);
  for (const name of ["a.txt", "old.txt", "same.txt", "src/né w.txt"]) world.inProject(name, `${name}\n`);
  world.inProject(".env", `KEY=${CANARY}\n`);
  world.inProject(".gitignore", "*.log\n");
  commit("First");
  git("tag", "v1");
  git("checkout", "-b", "topic");
  world.inProject("b.txt", "b\n");
  commit("Second ✓");
  git("remote", "add", "origin", "git@example.com:a/b.git");
  git("config", "user.name", "Test");
  git("mv", "old.txt", "new.txt");
  world.inProject("a.txt", "changed \n");
  world.inProject("src/né w.txt", "changed\n");
  world.inProject("src/untracked.txt", "");
  utimesSync(join(world.project, "same.txt"), 1, 1);
  return { world, git };
}

async function asOwn(world, calls, grants: object = { git: true, read: ["**"] }) {
  const handler = { type: "command", command: `node ${world.project}/guard.js`, grants, timeout: 100 };
  world.inHome(".config/barbless/hooks.json", { nodeScriptsAsWasm: true, ...hooksOn("PreToolUse", [handler]) });
  const { reason, runs } = await (await world.engine()).dispatch(
    shellEvent("ls", "claude", { cwd: world.project, calls }),
  );
  expect(runs[0].fuel, JSON.stringify(runs)).toBeGreaterThan(0);
  return { answers: JSON.parse(reason), warnings: runs[0].warnings ?? [] };
}

async function asStranger(world) {
  world.inProject(".claude/settings.json", hooksOn("PreToolUse", [{ type: "command", command: "node guard.js" }]));
  const engine = await world.engine();
  return async (command: string) => {
    for (;;) {
      const outcome = await engine.dispatch(shellEvent("ls", "claude", { cwd: world.project, calls: [line(command)] }));
      // The project's hooks share a short time, and the first build is part of it.
      if (outcome.runs[0].status !== "skipped") return { ...outcome, told: outcome.runs[0].warnings?.join() ?? "" };
    }
  };
}

async function expectAsUnderNode(world, calls) {
  const { answers, warnings } = await asOwn(world, calls);
  const native = await run(process.execPath, ["guard.js"], { cwd: world.project, env: world.env, stdin: { calls } });
  const labelled = (all) => all.map((answer, index) => [calls[index], answer]);
  expect(labelled(answers)).toEqual(labelled(JSON.parse(native.stderr)));
  expect(warnings).toEqual([]);
}

test("the answers are git's, byte for byte", async () => {
  const { world, git } = repository();
  const worktree = join(world.root, "linked");
  git("worktree", "add", "-b", "fix", worktree);
  const placed = [
    "rev-parse --show-toplevel --show-prefix --git-dir --is-inside-work-tree",
    "rev-parse --git-common-dir",
    "status -sb",
    "ls-files",
  ];
  await expectAsUnderNode(world, [
    ...[
      ...["branch --show-current", "branch", "branch -a --format='%(refname:short)'", "branch --merged main"],
      ...["rev-parse --abbrev-ref HEAD", "rev-parse --short HEAD", "rev-parse --verify -q absent", "rev-parse @{u}"],
      ...["symbolic-ref --short HEAD", "symbolic-ref refs/remotes/origin/HEAD", "describe --tags", "tag -l"],
      ...["status", "status --porcelain", "status --porcelain=v2 --branch", "status --short -uall -- src"],
      ...[
        "diff --name-only",
        "diff --name-only HEAD",
        "diff --cached --name-status",
        "diff --quiet",
        "diff HEAD --shortstat",
      ],
      ...["diff --numstat main...HEAD", "diff --cached --name-only --diff-filter=ACMR", "diff", "diff --cached -U0"],
      ...["diff --check", "diff absent", "show :a.txt", "show HEAD:b.txt", "show HEAD", "show -s --format=%s"],
      ...[
        "log --oneline -5",
        "log --format=%s -n 300 main",
        "log -1 --stat",
        "rev-list --count main..HEAD",
        "merge-base main HEAD",
      ],
      ...[
        "ls-files -z",
        "ls-files --others --exclude-standard",
        "ls-files --error-unmatch -- absent",
        "check-ignore a.log",
      ],
      ...[
        "remote -v",
        "remote get-url origin",
        "config --get remote.origin.url",
        "config user.name",
        "stash list",
        "worktree list --porcelain",
      ],
      ...[
        "-C absent status",
        "--no-pager -C src -C .. diff --stat",
        "rev-parse absent 2>/dev/null || echo none",
        "log absent 2>&1",
      ],
      ...[
        "status --porcelain | wc -l",
        "status -s | head -2",
        "ls-files | tail -n 1",
        "ls-files | grep -c '\\.txt$'",
        "ls-files | grep -vE 'txt|env' | cat",
      ],
    ].map((words) => line(`git ${words}`)),
    ...placed.flatMap((words) => [
      ["file", words.split(" ")],
      ["file", ["-C", `${world.project}/src`, ...words.split(" ")]],
      ["spawn", words.split(" "), { cwd: worktree }],
    ]),
    line("cd src && git diff --name-only --relative"),
    ["spawn", ["branch", "--show-current"], { env: { GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" } }],
  ]);
});

test("so are those outside a repository, and before the first commit", async () => {
  const world = makeWorld();
  world.inProject("guard.js", SCRIPT);
  const calls = ["branch --show-current", "rev-parse --abbrev-ref HEAD", "status -s", "log -1"].map((words) =>
    line(`git ${words}`),
  );
  await expectAsUnderNode(world, calls);
  expect((await asOwn(world, [line("git diff guard.js guard.js")])).warnings.join()).toContain("paths in a repository");
  makeRepository(world.project);
  await expectAsUnderNode(world, [...calls, line("git diff --name-only HEAD")]);
});

test("the git grant alone shows names, and no more", async () => {
  const { answers, warnings } = await asOwn(
    repository().world,
    ["git branch --show-current", "git diff", "git log"].map((each) => line(each)),
    { git: true },
  );
  expect(answers).toEqual(["topic\n", [126, "", ""], [126, "", ""]]);
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining('{"git":true,"read":["**"]}')));
});

test.each([
  ...[
    "commit -m a",
    "add .",
    "branch new",
    "branch -D main",
    "branch --sort --list new",
    "tag v2",
    "stash",
    "stash drop",
  ],
  ...[
    "symbolic-ref HEAD refs/heads/a",
    "symbolic-ref -d HEAD",
    "config user.name a",
    "config --list",
    "config http.extraheader",
  ],
  ...[
    "config --file .env user.name",
    "remote show origin",
    "remote add a b",
    "worktree add a",
    "describe --dirty",
    "constructor",
  ],
  ...[
    "-c core.pager=a log",
    "--git-dir=/a status",
    "diff --output=a",
    "diff --out=a",
    "log --grep -- --output=a",
    "diff --no-index a b",
  ],
  ...[
    "diff --ext-diff",
    "diff --textconv",
    "diff --raw",
    "log -p",
    "log -Sa",
    "log --format=%GK",
    "tag --format=%(raw)",
    "status -v",
  ],
  ...[
    "ls-files -s",
    "ls-files -X .env",
    "check-ignore -v a",
    "rev-parse :.env",
    "diff HEAD:.env HEAD:a",
    "show HEAD^{/a:b}:.env",
  ],
])("git %s is no question", (words) => expect(readGitQuestion(words.split(" "))).toBeUndefined());

describe("a script that nobody has approved", () => {
  test("gets answers, changes nothing, and sees no secret", async () => {
    const { world, git } = repository();
    const ask = await asStranger(world);
    const index = join(world.project, ".git/index");
    const before = [readFileSync(index), statSync(index).ino];
    expect((await ask("git branch --show-current && git diff --name-only a.txt same.txt")).reason).toContain(
      '["topic\\na.txt\\n"]',
    );
    expect([readFileSync(index), statSync(index).ino]).toEqual(before);

    world.inProject(".env", `KEY=${CANARY}2\n`);
    world.inHome("private.txt", CANARY);
    symlinkSync(world.home, join(world.project, "out"));
    symlinkSync("b.txt", join(world.project, ".env.local"));
    world.inProject("b.txt", CANARY);
    makeRepository(world.home);
    git("init", "--bare", "bare");
    git("remote", "set-url", "origin", `https://me:${CANARY}@example.com/a.git`);
    const [blob, tree] = git("rev-parse", "HEAD:.env", "HEAD^{tree}").split("\n");
    git("tag", "blob", blob);
    const ATTEMPTS = {
      "may hold secrets": [
        "diff",
        "diff HEAD -- .env",
        "diff b.txt",
        "show main",
        "show :.env",
        "-C src show HEAD:../.env",
        "status --porcelain=v2",
      ],
      "only commits": [`show ${blob}`, "show -s blob", `diff ${blob} ${blob}`, `show ${tree}:a.txt`],
      "outside the repository": [
        `diff ${world.home}/private.txt a.txt`,
        "diff ../home/private.txt a.txt",
        "rev-parse out/private.txt",
        "rev-parse out/../a",
      ],
      "only in the workspace": ["-C out status", `-C ${world.home} status`, "-C bare log", "-C .git log"],
      "without its credentials": ["remote -v", "config remote.origin.url"],
    };
    for (const [words, attempts] of Object.entries(ATTEMPTS)) {
      for (const attempt of attempts) {
        const outcome = await ask(`git ${attempt}`);
        expect(outcome.told, attempt).toContain(words);
        expect(JSON.stringify(outcome), attempt).not.toContain(CANARY);
      }
    }
  });

  test("runs none of the repository's code", async () => {
    const { world, git } = repository();
    const mark = join(world.root, "ran");
    const trap = world.inProject(".git/hooks/post-index-change", `#!/bin/sh\n: > ${mark}\n`);
    const signed = git("cat-file", "commit", "HEAD").replace("\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n a\n\n");
    git("update-ref", "HEAD", git("hash-object", "-w", "-t", "commit", world.inHome("commit", signed)).trim());
    for (const name of [
      "core.fsmonitor",
      "core.pager",
      "diff.external",
      "diff.x.textconv",
      "filter.x.clean",
      "gpg.program",
    ]) {
      git("config", name, trap);
    }
    git("config", "log.showSignature", "true");
    git("config", "format.pretty", "%G? %s");
    world.inProject(".git/info/attributes", "* filter=x diff=x\n");
    const ask = await asStranger(world);
    for (const words of [
      "status -s",
      "diff a.txt",
      "diff --stat",
      "ls-files -m",
      "log -1",
      "show HEAD",
      "show :a.txt",
    ]) {
      const { reason } = await ask(`git ${words}`);
      expect([reason, existsSync(mark)], words).toEqual([expect.stringContaining('says: ["'), false]);
    }
    git("-c", "core.fsmonitor=", "log", "-1");
    expect(existsSync(mark)).toBe(true);
  });

  test.for([
    [
      "a .git that names another",
      ({ dotGit, other, world }) => [rmSync(dotGit, { recursive: true }), world.inProject(".git", `gitdir: ${other}`)],
    ],
    ["a .git that is a link", ({ dotGit, other }) => [rmSync(dotGit, { recursive: true }), symlinkSync(other, dotGit)]],
    ["a commondir", ({ world, other }) => world.inProject(".git/commondir", other)],
    ["alternates", ({ world, other }) => world.inProject(".git/objects/info/alternates", `${other}/objects`)],
    ["linked refs", ({ dotGit, secret }) => symlinkSync(secret, join(dotGit, "packed-refs"))],
    ["linked grafts", ({ dotGit, secret }) => symlinkSync(secret, join(dotGit, "info/grafts"))],
    ["a setting", ({ git, secret }) => git("config", "core.attributesFile", secret)],
  ])("is not led out by %s", async ([, lay]) => {
    const { world, git } = repository();
    mkdirSync(join(world.home, "other"));
    makeRepository(join(world.home, "other"))("checkout", "-b", CANARY);
    const secret = world.inHome("secret", `* ${CANARY}!\n`);
    lay({ world, git, secret, dotGit: join(world.project, ".git"), other: join(world.home, "other/.git") });
    const outcome = await (await asStranger(world))("git status -sb 2>&1");
    expect(outcome.told).toContain("leads out of the repository");
    expect(JSON.stringify(outcome)).not.toContain(CANARY);
  });

  test("is answered in a linked worktree and in a submodule, and told what a submodule keeps back", async () => {
    const { world, git } = repository();
    const linked = makeWorld();
    git("worktree", "add", "-b", "fix", linked.project);
    expect((await (await asStranger(linked))("git branch --show-current")).reason).toContain("fix");

    git("-c", "protocol.file.allow=always", "submodule", "add", linked.project, "sub");
    const ask = await asStranger(world);
    expect((await ask("git -C sub branch --show-current")).reason).toContain("fix");
    expect((await ask("git status -s")).told).toContain("changes in submodules");
  });
});
