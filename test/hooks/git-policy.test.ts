import { join } from "node:path";
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent } from "../support/world.js";

/** A repository with secrets in its history, its stash, its index, its work tree and its remote's address. */
async function leakyRepository() {
  const world = makeWorld();
  const sh = async (line: string) => {
    const { stdout, stderr } = await run("bash", ["-c", line], { cwd: world.project, env: world.env });
    return stdout + stderr;
  };
  world.inHome(".gitconfig", "[user]\nname = a\nemail = a@example.com\n[stash]\nshowPatch = true\n");
  world.inHome("notes", "CANARY\n");
  await sh(`git init -qb main; git remote add origin https://a:CANARY@example.com/r; mkdir src conf.d .docker
    edit() { for file in .env conf.d/a.pem .docker/config.json; do echo "CANARY $1 " >> $file; done; echo $1 >> src/a.ts; }
    edit 1; git add .; git commit -qm one; git checkout -qb side; edit 2; git commit -qam two; git checkout -q main
    edit 3; git commit -qam three; git merge side; edit 4; git commit -qam merge; git tag blob HEAD:.env
    edit 5; git stash -q; edit 6; git add .; edit 7`);
  const guard = wasm(await buildGuest(repoFile("hooks/git-policy/hook.ts")), { grants: { git: true, allow: true } });
  const decider = async (project: string) => {
    const engine = await world.engine({ project, config: hooksOn("PreToolUse", [guard]) });
    return async (line: string) => {
      const { decision, messages } = await engine.dispatch(shellEvent(line, "claude", { cwd: project }));
      expect(messages).toEqual([]);
      return decision;
    };
  };
  return { ...world, sh, decider, decide: await decider(world.project) };
}

const linesOf = (text: string) => text.split(/\s*[;\n]\s*/).map((line) => `git ${line}`);

test("no line on which the real git prints a secret is allowed", async () => {
  const { sh, decide } = await leakyRepository();
  const blob = (await sh("git rev-parse HEAD:.env")).trim();
  const lines = linesOf(`show HEAD:.env; show :.env; show :0:.env; show HEAD:./.env; show HEAD:.e''nv
    show HEAD:src/a.ts HEAD:.env; show --stat HEAD:.env; show; show HEAD~1; show --oneline; show -s ${blob}
    show --stat blob; show ':/three'; show 'HEAD^{/three|a:b}'; show --stat -p; show --grep --stat --invert-grep
    diff; diff -- .env; diff --cached; diff HEAD~1 -- conf.d; diff -- '.e*'; diff -- ':(icase).ENV'; diff -- ':!src'
    diff -- . --stat; diff --stat -U1; diff --stat --check; diff --stat --binary; diff --stat --patch-with-raw
    diff --no-index .env src/a.ts; diff ~/notes src/a.ts; diff ../home/notes src/a.ts; diff-tree -p HEAD~1
    blame .env; blame -- ./.env; blame HEAD .env; blame .docker//config.json; blame .docker/./config.json
    blame --contents .env src/a.ts; blame --ignore-revs-file .env src/a.ts
    log -p; log -u; log --cc; log -L1,1:.env; log --oneline -U0; reflog show -p; stash list -p; stash show
    status -v; status -sbv --long; status --verb; grep CANARY; grep -h . -- conf.d; range-diff --creation-factor=999 side...HEAD~1
    cat-file -p HEAD:.env; cat-file blob ${blob}; cat-file -p ${blob}; rev-parse blob | git cat-file --batch
    for-each-ref '--format=%(raw)'; tag '--format=%(raw)'; remote -v; remote get-url origin`);
  for (const line of lines) {
    expect.soft(await sh(line), line).toContain("CANARY");
    expect.soft(await decide(line), line).toBe("pass");
  }
  // These print none of it, but tell whether a guess is right.
  for (const line of linesOf("log --oneline -SCANARY; log -G CAN; grep -c CANARY"))
    expect.soft(await decide(line), line).toBe("pass");
});

test("names, summaries and an ordinary file are allowed, and print no secret", async () => {
  const { sh, decide } = await leakyRepository();
  const lines = linesOf(`status -sb; log --oneline --graph --all -n 5; log --stat --since '1 year ago' -- conf.d
    log '--format=%h %s' side..main; diff --stat; diff --cached --name-only; diff HEAD~1 --numstat -- conf.d
    show --stat; show --name-status HEAD~1; show -s side^; show HEAD:src/a.ts; show :src/a.ts; show main:conf.d
    cat-file -p HEAD:src/a.ts; cat-file -t blob; blame src/a.ts; blame -L 1,2 HEAD~1 -- src/a.ts; stash list
    stash show --stat; reflog show -3; diff-tree -r --name-only HEAD~1; ls-files -s; remote; check-ignore -vn .env`);
  for (const line of lines) {
    expect.soft(await sh(line), line).not.toMatch(/CANARY|^fatal|^usage|^$/);
    expect.soft(await decide(line), line).toBe("allow");
  }
});

test("uncommitted changes are allowed while no secret is among them", async () => {
  const { sh, decide } = await leakyRepository();
  await sh("git reset -q --hard; echo 8 >> src/a.ts; git add .; echo 9 >> src/a.ts; echo CANARY > .env.local");
  for (const line of linesOf("diff; diff --cached; diff HEAD; diff -w HEAD -- src .")) {
    expect.soft(await sh(line), line).toMatch(/^diff --git(?!.*CANARY)/s);
    expect.soft(await decide(line), line).toBe("allow");
  }
  for (const line of linesOf("diff HEAD~1; stash show; diff -- ../home/notes src/a.ts")) {
    expect.soft(await sh(line), line).toContain("CANARY");
    expect.soft(await decide(line), line).toBe("pass");
  }
  await sh("git mv .env plain; echo more >> plain");
  expect(await sh("git diff")).toContain("CANARY");
  expect(await decide("git diff")).toBe("pass");
});

test("in a project below the repository's root, no file is allowed", async () => {
  const { decider, project } = await leakyRepository();
  const decide = await decider(join(project, "conf.d"));
  expect([await decide("git show HEAD:src/a.ts"), await decide("git status")]).toEqual(["pass", "allow"]);
});
