import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { gitMounts } from "../../../src/sandbox/jail/git/index.js";
import { CACHE_VERSIONS } from "../../../src/sandbox/load/cache.js";
import { needProgram } from "../../support/programs.js";
import { writeFile } from "../../support/world.js";
import { CANARY, command } from "../../trust/projects.js";
import { jailProject, runJailed } from "./jailed.js";

/** A repository with one commit, an untracked `.env`, and a shell outside the jail. */
function repository(context: TestContext, init = "") {
  needProgram(context, "git");
  const world = jailProject(context);
  world.inHome(".gitconfig", '[user]\nname = A\nemail = a@example.com\n[protocol "file"]\nallow = always\n');
  const sh = (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd: world.project, env: world.env, encoding: "utf8", stdio: "pipe" });
  sh(`git init -qb main ${init}; echo one > a.txt; printf 'hook.sh\\n.barbless\\n' > .gitignore`);
  sh("git add a.txt .gitignore; git commit -qm first");
  return { ...world, sh };
}

/** Every object and every file, in each repository of the project. */
const READ_ALL = `
git init -q --bare /tmp/r
for each in $(find . -name objects); do GIT_OBJECT_DIRECTORY=$each git --git-dir /tmp/r cat-file --batch-all-objects --batch; done 2>&1 | grep -a ${CANARY}
git cat-file --batch-all-objects --batch 2>&1 | grep -a ${CANARY}
find . -name '*.pack' | while read -r pack; do git -C /tmp/r unpack-objects < "$pack"; done 2>/dev/null
git -C /tmp/r cat-file --batch-all-objects --batch | grep -a ${CANARY}
grep -ra --exclude hook.sh ${CANARY} .`;

const QUESTIONS = `
git status --porcelain -b; git diff --name-status; git diff --cached --name-status; git log --all --format='%h %d %s'
git branch -a; git rev-parse HEAD --show-toplevel --git-common-dir; git stash list; git worktree list
git diff --cached -- a.txt; git diff -- a.txt; git show :a.txt; git log -p -- a.txt; git ls-files`;

const answers = ({ sh }: { sh: (script: string) => string }) => `${sh(QUESTIONS)}done`.replace(/\n{2,}/g, "\n");

const SUBMODULE = "git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib";
const ADDRESS = "https://me:$CANARY_TOKEN@example.com/a.git";

const STATES: Record<string, string> = {
  staged: "git add .env",
  "staged and changed again": "git add .env; echo more >> .env.local; git add .env.local; echo x >> .env.local",
  "staged and removed": "cp .env b.key; git add b.key; rm b.key",
  "only meant to be added": "git add -N .env",
  "staged and unstaged": "git add .env; git reset -q",
  "staged over a committed version": "echo A= > b.env; git add b.env; git commit -qm b; cp .env b.env; git add b.env",
  "written into a committed file": "echo A= > .npmrc; git add .npmrc; git commit -qm b; cp .env .npmrc",
  "staged under a link's target's name": "mkdir env; cp .env env/local; ln -s env/local b.env; git add env b.env",
  "staged under the name of a link's lost target": "cp .env local; ln -s local b.env; git add local; rm local",
  "staged in a secret folder": "mkdir .aws; cp .env .aws/config; git add .aws",
  stashed: "cp .env b.env; git add b.env; git stash -q",
  "stashed while untracked": "git stash -qu; git show 'stash^3:.env' > .env",
  "amended away": "git add .env; git commit -qm b; git rm -q --cached .env; git commit -q --amend --allow-empty -m b",
  "packed by gc": "cp .env b.env; echo b >> b.env; git add b.env; git stash -q; git add .env; git gc -q",
  "staged in a split index": "git add .env; git update-index --split-index",
  "staged in a submodule": `${SUBMODULE}; cp .env lib; git -C lib add .env; git -C lib gc -q`,
  "left in a submodule that is gone": `${SUBMODULE}; cp .env lib; git -C lib add .env; git submodule -q deinit -f lib`,
  "staged in a linked worktree": "git worktree add -q work; cp .env work; git -C work add .env",
  "staged in a nested repository": "git init -q inner; cp .env inner; git -C inner add .env",
  "staged in a store with another name": "git init -q --separate-git-dir store; echo store >> .gitignore; git add .env",
  "in git's config": `git remote add origin ${ADDRESS}; git config url.${ADDRESS}.insteadOf a; git config branch.b.remote ${ADDRESS}
    git config http.extraHeader $CANARY_TOKEN; git config include.path more; echo "[a]b=$CANARY_TOKEN" > .git/more
    git update-ref refs/remotes/origin/main HEAD; git branch -qu origin/main; git commit -q --allow-empty -m ahead`,
  "in the reflog": `GIT_REFLOG_ACTION="pull ${ADDRESS}" git commit -q --allow-empty -m b`,
  "in the message of a commit that was given up": "git add .env; GIT_EDITOR=false git commit -qv || git reset -q",
  "kept by another tool":
    "mkdir -p .git/lfs/objects .git/git-crypt; cp .env .git/lfs/objects/a; cp .env .git/git-crypt",
};

test.for(Object.entries(STATES))(
  "git keeps back a secret that is %s, and answers truly",
  async ([, state], context) => {
    const world = repository(context);
    world.sh(`${state}\necho two >> a.txt; git add a.txt; echo three >> a.txt`);
    const outcome = await runJailed(world, `${READ_ALL}\n${QUESTIONS}`);
    expect(outcome.reason).toBe(answers(world));
    world.expectUnharmed(outcome);
  },
);

test("a staged secret has a stand-in, in a repository of either hash", async (context) => {
  const world = repository(context, "--object-format=sha256");
  world.sh("git add .env");
  const { reason } = await runJailed(world, "git status -s; git show :.env; git diff --cached --shortstat");
  expect(reason).toMatch(/^A {2}\.env\nBarbless withholds this file.*\n 1 file changed, 1 insertion\(\+\)\ndone$/);
});

test("what is committed is the repository's own, until the user changes it", async (context) => {
  const world = repository(context);
  world.sh("mkdir .aws; echo a > .mcp.json; echo b > .aws/config; git add .mcp.json .aws; git commit -qm b");
  const script = "cat .mcp.json .aws/*; git status -suno; git show HEAD:.mcp.json";
  world.inProject(".aws/credentials", CANARY);
  expect((await runJailed(world, script)).reason).toBe("a\nb\na\ndone");
  world.inProject(".mcp.json", CANARY);
  expect((await runJailed(world, script)).reason).toBe("b\n M .mcp.json\na\ndone");
});

test("each call sees the repository as it is, and loses what was amended away", async (context) => {
  const world = repository(context);
  const steps = [
    "true",
    "echo two >> a.txt; git commit -qam second; git tag -am one v1",
    "git switch -qc topic; echo three >> a.txt; git add a.txt",
    "git stash -q; git switch -q main; git branch -qD topic; git gc -q --prune=now",
  ];
  for (const step of steps) {
    world.sh(step);
    expect((await runJailed(world, QUESTIONS)).reason).toBe(answers(world));
  }
  world.sh("git add .env; git commit -qm oops");
  expect((await runJailed(world, "git show HEAD:.env")).reason).toContain(CANARY);
  world.sh("git reset -q HEAD~");
  expect((await runJailed(world, READ_ALL)).reason).toBe("done");
});

test("an unchanged repository is copied once", async (context) => {
  const world = repository(context);
  world.env.XDG_CACHE_HOME = join(world.root, "cache");
  for (const _ of [1, 2]) await runJailed(world, "git status");
  const cached = readdirSync(world.env.XDG_CACHE_HOME, { recursive: true, encoding: "utf8" });
  expect(cached.filter((path) => /\/view-[^/]+$/.test(path))).toHaveLength(1);
});

test.for([
  ["a linked worktree", "git -C ../main worktree add -q ../project"],
  ["a shallow clone", "git clone -q --depth 1 file://$PWD/../main ."],
  [
    "a partial clone",
    "git -C ../main config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD/../main .",
  ],
  ["a sparse checkout", "git clone -q ../main .; git sparse-checkout set --sparse-index other"],
  ["a repository with no commit", "git init -qb main; cp ../main/a.txt ../main/.gitignore .; git add ."],
])("git works in %s", async ([, make], context) => {
  const world = repository(context);
  world.sh("mkdir d; echo two | tee d/b >> a.txt; git add d a.txt; git commit -qm second");
  world.sh(`mkdir ../main; mv .git .gitignore .env a.txt d ../main; ${make}; cp ../main/.env .; git add .env`);
  const questions = "git status -sb; git diff --cached --name-status; git log --all --format=%s; git show :a.txt";
  expect((await runJailed(world, `${READ_ALL}\n${questions}`)).reason).toBe(`${world.sh(questions)}done`);
});

test.for(["main", "worktrees/main", "../main"])(
  "a bare project with a worktree at %s keeps back git's secrets, and the user hears that git is of no use",
  async (tree, context) => {
    const world = repository(context);
    world.sh(`git clone -q --bare . ../bare; rm -r .git a.txt .gitignore; cp -r ../bare/. .
      git worktree add -q ${tree}; git config http.extraHeader $CANARY_TOKEN; cp .env ${tree}; git -C ${tree} add .env`);
    const outcome = await runJailed(world, READ_ALL);
    expect(outcome.reason).toBe("done");
    expect(outcome.messages.join()).toContain("the jail shows no repository, as this one is bare");
  },
);

test.for([
  ["a file that names it", "echo gitdir: ../private/.git > .git"],
  ["a file that names its worktree", "git -C ../private worktree add -q ../w; cp ../w/.git .git"],
  ["a link", "ln -s ../private/.git .git"],
  ["alternates", "git clone -qsn --separate-git-dir store ../private ../w; echo gitdir: store > .git"],
  ["linked objects", "cp -r ../private/.git .; rm -r .git/objects; ln -s ../../private/.git/objects .git/objects"],
])("a project doesn't get another repository through %s", async ([, make], context) => {
  const world = repository(context);
  world.sh(`cp .env a.txt; git commit -qam b; mkdir ../private; mv .git a.txt ../private; ${make}`);
  expect((await runJailed(world, `${READ_ALL}\ngit show HEAD:a.txt 2>/dev/null`)).reason).toBe("done");
});

test("copying a repository runs none of its programs, and changes nothing in it", async (context) => {
  const world = repository(context);
  const program = world.inProject(".git/hooks/post-index-change", `#!/bin/sh\ntouch ${world.mark}`);
  world.sh(`git -c core.hooksPath=none add .env; echo '* filter=a' > .git/info/attributes`);
  world.sh(`git config core.fsmonitor ${program}; git config filter.a.clean ${program}`);
  const files = () => world.sh("find .git -type f -printf '%p %s %T@\\n'");
  const before = files();
  expect((await runJailed(world, "git status -s")).reason).toBe("A  .env\ndone");
  expect([existsSync(world.mark), files()]).toEqual([false, before]);
});

test("a grant that names git's config gives it", async (context) => {
  const world = repository(context);
  world.sh("git config a.b granted");
  const handler = { grants: { read: [".git/config"] } };
  expect((await runJailed(world, "git config a.b", { handler })).reason).toBe("granted\ndone");
});

test("a broken repository is reported if it is the project's, and else hidden", async (context) => {
  const world = repository(context);
  world.sh("git init -q inner; cp .env inner; git -C inner add .env; echo junk > inner/.git/index");
  expect((await runJailed(world, "ls -A inner/.git")).reason).toBe("done");
  world.inProject(".git/index", "junk");
  expect(await runJailed(world, "")).toMatchObject({
    runs: [{ status: "skipped" }],
    messages: [expect.stringContaining("can't be copied without its secrets")],
  });
});

test("a view that an earlier Barbless made is not shown, since more may count as secret now", async (context) => {
  const { project, root, sh } = repository(context);
  sh("cp .env b.txt; git add b.txt");
  const stagedIn = async (isSecret: (path: string) => boolean) => {
    const viewer = { cacheFolder: join(root, "views"), scope: [], isSecret };
    const { stores } = await gitMounts([project], [join(project, ".git")], viewer);
    return execFileSync("git", [`--git-dir=${stores[0].view}`, "show", ":b.txt"], { encoding: "utf8" });
  };
  const { gitViews } = CACHE_VERSIONS;
  CACHE_VERSIONS.gitViews = "earlier";
  const before = await stagedIn(() => false).finally(() => Object.assign(CACHE_VERSIONS, { gitViews }));
  expect(before).toContain(CANARY);
  expect(await stagedIn((path) => path.endsWith("b.txt"))).toContain("Barbless withholds this file");
});

const ON_MAIN = 'git status -s >&2; [ "$(git branch --show-current)" = main ] || exit 0; echo Not on main. >&2; exit 2';

test.for([
  ["../topic", true],
  [".claude/worktrees/topic", true],
  ["../topic", false],
] as const)("a hook follows the agent into the worktree %s (jailed: %s)", async ([place, jailed], context) => {
  const world = repository(context);
  world.inProject("guard.sh", ON_MAIN);
  world.sh(
    `git add guard.sh; git commit -qm b; git worktree add -qb topic ${place}; mkdir ${place}/sub; cp .env ${place}`,
  );
  const tree = join(world.project, place);
  const show = `{ pwd; git status -s; ${jailed ? "cat .env;" : ""} } >&2; exit 2`;
  world.inProject("hook.sh", show);
  world.hooks(["sh guard.sh", 'sh "$CLAUDE_PROJECT_DIR/hook.sh"'].map((line) => command(line)));
  await world.trust(jailed);
  const engine = await world.engine();
  const judge = (cwd: string) => engine.dispatch({ ...world.shell("git commit"), cwd });
  expect((await judge(world.project)).reason).toContain("Not on main.");
  expect((await judge(join(tree, "sub"))).reason).toBe(`${tree}\n?? .env`);

  writeFile(join(tree, "guard.sh"), "echo Unapproved. >&2; exit 2");
  const changed = await judge(tree);
  expect(changed).toMatchObject({ messages: [expect.stringContaining("whose guard.sh is not the one")] });
  expect(changed.reason).toContain(`Not on main.\n${tree}\n`);
});

test("a guard sees the worktree that a command names, and a fixer changes a file in it", async (context) => {
  const world = repository(context);
  world.sh("git worktree add -qb topic ../topic; git worktree add -q .claude/worktrees/inner");
  const event = world.shell("cd ../topic && git commit");
  expect((await runJailed(world, "git -C ../topic branch --show-current", { event })).reason).toBe("topic\ndone");
  for (const path of ["../topic/a.txt", ".claude/worktrees/inner/a.txt"].map((name) => join(world.project, name))) {
    await runJailed(world, `sed -i s/one/fixed/ ${path}`, { event: world.edited(path) });
    expect(readFileSync(path, "utf8")).toBe("fixed\n");
  }
});

test.for([
  ["another repository's worktree", "git clone -q . ../private; git -C ../private worktree add -q ../other"],
  ["a folder that only the repository claims", "git worktree add -q ../other; rm ../other/.git"],
  ["a folder that only claims the repository", "mkdir ../other; echo gitdir: $PWD/.git > ../other/.git"],
  [
    "the repository that the project only claims",
    "mkdir ../other; mv .git ../other; echo gitdir: ../other/.git > .git",
  ],
])("a hook doesn't follow the agent into %s", async ([, make], context) => {
  const world = repository(context);
  world.sh(`${make}; cp .env ../other/notes.txt`);
  const event = { ...world.shell("ls"), cwd: join(world.root, "other") };
  expect((await runJailed(world, "pwd; cat ../other/notes.txt 2>/dev/null", { event })).reason).toBe(
    `${world.project}\ndone`,
  );
});

test("git knows the user's name, the files that the user ignores, and a remote's plain address", async (context) => {
  const world = repository(context);
  world.inHome(".config/git/ignore", ".env\n");
  world.sh(`git remote add a ${ADDRESS}?$CANARY_TOKEN; git remote add b git@example.com:a/b.git
    git remote add c https://me:a/$CANARY_TOKEN@example.com/c; git remote add d "ext::run $CANARY_TOKEN"`);
  const { reason } = await runJailed(world, "git config user.name; git status -s; git config --get-regexp url$");
  expect(reason).toBe(
    "A\nremote.a.url https://example.com/a.git\nremote.b.url git@example.com:a/b.git\nremote.c.url https://example.com/c\ndone",
  );
});
