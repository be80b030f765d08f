import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readGitQuestion } from "../../../src/event/git-question.js";
import { answerQuestion } from "../../../src/sandbox/capabilities/git/answer.js";
import { gitBranchIn } from "../../../src/sandbox/capabilities/git/index.js";
import { makeWorld } from "../../support/world.js";
import { CANARY, makeRepository } from "./probe.js";

/** A repository with a committed secret, and what the host tells a hook in it that nobody has approved. */
function repository() {
  const world = makeWorld();
  const git = makeRepository(world.project);
  const commit = (name: string, text: string) => [
    world.inProject(name, text),
    git("add", "."),
    git("commit", "-m", name),
  ];
  world.inProject("a.txt", "a\n");
  commit(".env", `KEY=${CANARY}\n`);
  const scope = {
    project: world.project,
    policy: { answers: "objections", grants: { git: true, read: ["**"] } },
    env: world.env,
    folders: { home: world.home, config: join(world.home, ".config/barbless") },
    guest: { spec: { timeoutMs: 60_000 } },
    signal: new AbortController().signal,
    warn() {},
  };
  const ask = (words: string) =>
    answerQuestion(readGitQuestion(words.split(" ")), ".", scope).then(({ stdout, stderr }) => stdout + stderr, String);
  const link = (target: string, name: string) => {
    const path = join(world.project, name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
    return path;
  };
  return { world, git, commit, scope, ask, link };
}

test("no spelling of an operand shows a secret", async () => {
  const { world, git, ask } = repository();
  git("tag", "-a", "-m", "Release", "v1");
  world.inProject("keys/.env", CANARY);
  symlinkSync(join(world.project, "keys"), join(world.root, "side"));
  // Git would compare the two files, which tells whether a guess at the secret is right.
  for (const path of [`../${basename(world.project)}/.env`, `${world.root}/side/.env`]) {
    expect.soft(await ask(`diff --numstat ${path} a.txt`), path).toContain("outside the repository");
  }
  for (const words of ["show v1", "show HEAD:a.txt..HEAD", `show -s ^HEAD^@ ${git("rev-parse", "HEAD:.env").trim()}`]) {
    expect.soft(await ask(words), words).not.toContain(CANARY);
  }
  expect(await ask("show v1 -- a.txt")).toContain("+a\n");
  expect(await ask(`diff ${world.project}/a.txt ${world.project}`)).toBe("");
});

test("showing a merge runs no merge driver", async () => {
  const { world, git, commit, ask } = repository();
  git("checkout", "-b", "topic");
  commit("a.txt", "topic\n");
  git("checkout", "main");
  commit("a.txt", "main\n");
  git("merge", "-X", "ours", "-m", "Merge", "topic");
  const mark = join(world.root, "ran");
  git("config", "log.diffMerges", "remerge");
  git("config", "merge.x.driver", `: > ${mark}`);
  world.inProject(".git/info/attributes", "* merge=x\n");
  expect(await ask("show HEAD")).toContain("Merge");
  expect(existsSync(mark)).toBe(false);
});

test("an index that names a file outside is refused", async () => {
  const { world, git, ask } = repository();
  const index = join(world.project, ".git/index");
  const secret = world.inHome("private.txt", CANARY);
  for (const name of [secret, "../home/private.txt"]) {
    const standIn = "x".repeat(name.length);
    rmSync(index);
    git("update-index", "--add", "--cacheinfo", `100644,${git("rev-parse", "HEAD:a.txt").trim()},${standIn}`);
    const body = Buffer.from(readFileSync(index, "latin1").slice(0, -20).replace(standIn, name), "latin1");
    writeFileSync(index, Buffer.concat([body, createHash("sha1").update(body).digest()]));
    for (const words of ["diff", "diff --numstat"]) expect.soft(await ask(words), name).toContain("index leads out");
  }
});

test("a link anywhere in git's folder shows no file outside, and linked hooks do no harm", async () => {
  const { world, ask, link } = repository();
  const token = "5ec2e7".repeat(7).slice(0, 40);
  const secret = world.inHome("keys/token", `${token}\n`);
  rmSync(join(world.project, ".git/hooks"), { recursive: true, force: true });
  for (const [target, name, words] of [
    [dirname(secret), "hooks", "rev-parse hooks/token"],
    [secret, "branches/x", "remote get-url x"],
    [secret, "other/x", "rev-parse other/x"],
    [secret, "objects/00/x", "rev-parse objects/00/x"],
  ]) {
    const path = link(target, `.git/${name}`);
    expect.soft(await ask(words), name).toContain("leads out");
    rmSync(path);
  }
  link(dirname(world.inHome("hooks/pre-commit", "#!/bin/sh\n")), ".git/hooks");
  expect(await ask("branch --show-current")).toBe("main\n");
});

test("a config may include only the project's own files", async () => {
  const { world, git, ask } = repository();
  world.inProject(".gitconfig", "[user]\nname = Shared\n");
  git("config", "include.path", "../.gitconfig");
  expect(await ask("config user.name")).toBe("Shared\n");
  world.inProject(".gitconfig", `[include]\npath = ${world.inHome("other", `[user]\nname = ${CANARY}\n`)}\n`);
  expect(await ask("config user.name")).toContain("leads out");
});

test("a repository inside the project doesn't tell the branch of one outside", async () => {
  const { world, git, scope, link } = repository();
  git("init", "-b", "main", "inner");
  expect(await gitBranchIn(scope, "inner")).toBe("main");
  link(world.inHome("other/HEAD", `ref: refs/heads/${CANARY}\n`), "inner/.git/refs/heads/main");
  expect(await gitBranchIn(scope, "inner").catch(String)).toContain("leads out");
});

test("nor does a submodule's patch show a file outside as its commit", async () => {
  const { world, git, ask, link } = repository();
  const token = "5ec2e7".repeat(7).slice(0, 40);
  git("init", "-b", "main", "inner");
  git("update-index", "--add", "--cacheinfo", `160000,${git("rev-parse", "HEAD").trim()},inner`);
  world.inProject("inner/.git/refs/heads/main", `${"1".repeat(40)}\n`);
  expect(await ask("diff")).toContain("+Subproject commit 1111");
  rmSync(join(world.project, "inner/.git/refs/heads/main"));
  link(world.inHome("token", `${token}\n`), "inner/.git/refs/heads/main");
  expect(await ask("diff")).toContain("leads out");
});
