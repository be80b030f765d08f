import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile, shellEvent } from "../support/world.js";

const NAMES = readdirSync(repoFile("hooks")).filter((name) => existsSync(repoFile(`hooks/${name}/hook.ts`)));

test("each is in the manual", () => {
  const sections = readFileSync(repoFile("docs/ready-made-hooks.md"), "utf8").match(/(?<=^## )[a-z-]+$/gm);
  expect(sections?.toSorted()).toEqual(NAMES);
  expect(NAMES).toHaveLength(9);
});

test.for(NAMES)("%s passes its cases under every agent", { timeout: 400_000 }, async (name) => {
  const { exitCode, stdout } = await makeWorld().barbless(["test", repoFile(`hooks/${name}`)]);
  expect(stdout).toMatch(/\n[1-9]\d* passed, 0 failed/);
  expect(exitCode).toBe(0);
});

test("one is added by its name, and then guards", async () => {
  const world = makeWorld();
  expect((await world.barbless(["add", "shell-guard", "--yes"])).exitCode).toBe(0);
  const engine = await world.engine();
  const decisionOn = async (command) => (await engine.dispatch(shellEvent(command))).decision;
  expect([await decisionOn("sudo rm -fr /"), await decisionOn('echo "rm -rf /"')]).toEqual(["deny", "pass"]);
});

// A guard that ran out of fuel, stack or memory would fail open.
const PADDINGS = {
  commands: "true; ".repeat(100_000),
  words: `echo ${"a ".repeat(300_000)}; `,
  "a long word": `echo ${"a".repeat(900_000)}; `,
  quotes: `echo ${"''".repeat(200_000)}; `,
  flags: `ls -${"ab".repeat(300_000)}; `,
  nesting: `${"$(".repeat(5_000)}true${")".repeat(5_000)}; `,
  braces: `echo ${"{a,b}".repeat(60)}; `,
  wrappers: `${"sudo ".repeat(20_000)}true; `,
  variables: `a=x; ${"a=$a$a; ".repeat(60)}echo $a; `,
  paths: `rm ${"a/../".repeat(100_000)}b; `,
  files: `cat ${"a* ".repeat(9_000)}; `,
  pipes: `${"echo a | ".repeat(5_000)}cat; `,
  "a here-document": `cat <<E\n${"a\n".repeat(400_000)}E\n`,
  "remote commands": `${"ssh a 'ssh b ls'; ".repeat(3_000)}`,
  "remote depth": `${"ssh a ".repeat(3_000)}ls; `,
  "a container's flags": `docker run ${"--a b ".repeat(9_000)}a b; `,
  "a program's flags": `kubectl ${"--a get ".repeat(9_000)}; git ${"-a checkout ".repeat(5_000)}; `,
  "a service's words": `gcloud ${`--a ${"a-".repeat(90)} `.repeat(2_000)}; `,
  searches: `find ${"a ".repeat(4_000)}${"-name '*.e*' ".repeat(2_000)}${"-exec cat {} + ".repeat(300)}; `,
  "strings in code": `python3 -c '${'"a" run; '.repeat(50_000)}'; `,
  "calls in code": `node -e '${"open(a, Path(b, ".repeat(20_000)}'; `,
  "escapes in code": `ruby -e 'exec "${"\\a".repeat(200_000)}'; `,
  "names in code": `node -e '${`open(${"a.".repeat(990)});`.repeat(200)}'; `,
  statements: `mysql -e '${"alter table a\n".repeat(30_000)}'; mysql -e '${"\ndelete from ".repeat(30_000)}where'; `,
  "small mistakes": `sh -c '"'; `.repeat(4_000),
  mistakes: `sh -c '${"$(".repeat(40)}'; `.repeat(1_000),
  backquotes: `ruby -e '${"`".repeat(200_000)}'; `,
  exports: `${"export a=b; ".repeat(5_000)}`,
  "written scripts": `echo '${"ls; ".repeat(2_000)}' > a; ${"sh a; ".repeat(2_000)}`,
  "a program's name": `${"a/".repeat(300_000)}@ a; $${"a".repeat(200_000)}. a; `,
  "a long setting": `a=${"a".repeat(400_000)} claude ${"a".repeat(300_000)}; `,
  "a long path": `rm -r ${"a".repeat(100_000)}/.a ${"*/".repeat(10_000)}x; `,
  "too much": `echo ${"a".repeat(3_000_000)}; `,
};

test.for([
  ["shell-guard", "rm -rf /"],
  ["protected-files", "cat .env"],
  ["git-policy", "git push origin main"],
  ["read-only-sql", "psql -c 'drop table t'"],
])("no padding gets a command past %s", async ([name, command]) => {
  const module = await buildGuest(repoFile(`hooks/${name}/hook.ts`));
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(module, { timeout: 30 })]) });
  for (const [kind, padding] of Object.entries(PADDINGS)) {
    const { decision, runs } = await engine.dispatch(shellEvent(padding + command));
    expect.soft([runs[0].detail, decision], kind).toEqual([undefined, expect.stringMatching(/deny|ask/)]);
  }
});
