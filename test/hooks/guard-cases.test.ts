// Each line of cases/*.txt is `RULE: command ¦ command …`, and `⏎` is a line break. `pass` in place of a rule means that
// none of the four guards objects, and `pass HOOK` that this one doesn't. The labels are model-labelled.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload, repoFile, run, shellEvent } from "../support/world.js";
import { ALL_RULES, GUARDS, referencePage } from "./reference.js";

const CASES = readdirSync(repoFile("test/hooks/cases")).flatMap((file) =>
  [...readFileSync(repoFile(`test/hooks/cases/${file}`), "utf8").matchAll(/^(.+?): (.*)/gm)].flatMap(
    ([, label, lines]) => lines.split(" ¦ ").map((line) => ({ label, command: line.replaceAll("⏎", "\n") })),
  ),
);

async function guardIn(world, name: string, config = {}, hasGrants = true) {
  const { grants } = JSON.parse(readFileSync(repoFile(`hooks/${name}/hook.manifest.json`), "utf8"));
  const module = await buildGuest(repoFile(`hooks/${name}/hook.ts`));
  const handler = wasm(module, { timeout: 30, config, grants: hasGrants ? grants : undefined });
  const engine = await world.engine({ config: hooksOn("PreToolUse", [handler]) });
  return (event) =>
    engine.dispatch(typeof event === "string" ? shellEvent(event, "claude", { cwd: world.project }) : event);
}

test("the reference page is current", async () => {
  // `npx vitest run guard-cases -t reference -u` writes it anew.
  await expect(referencePage()).toMatchFileSnapshot("../../docs/guard-rules.md");
  expect(new Set(ALL_RULES.map(({ id }) => id)).size).toBe(ALL_RULES.length);
});

test("each rule of a program has a case, and half of the cases are harmless", () => {
  const labels = new Set(CASES.map(({ label }) => label));
  const testedBelow = ["custom.deny", "custom.ask", "git-policy.commit", "protected.launcher", "shell.interactive"];
  const untested = ALL_RULES.filter(({ id, isService }) => !isService && !labels.has(id)).map(({ id }) => id);
  expect(untested.toSorted()).toEqual(testedBelow.toSorted());
  expect(new Set(CASES.map(({ label, command }) => label + command)).size).toBe(CASES.length);
  expect(CASES.filter(({ label }) => label.startsWith("pass")).length * 2).toBeGreaterThanOrEqual(CASES.length);
});

test("each case gets its rule and that rule's decision, or no objection", { timeout: 600_000 }, async () => {
  const world = makeWorld();
  world.inProject("kept/.env", "A=1\n");
  world.inProject("kept/.env.local", "A=1\n");
  world.inProject("src/a.ts", "");
  const setUp = `git init -qb main; git -c user.name=a -c user.email=a@example.com commit -qm one --allow-empty
    git switch -qc topic; git worktree add -q .trees/main main; git worktree add -qb b .trees/b; git worktree add -qb c ../beside`;
  expect(await run("bash", ["-ec", setUp], { cwd: world.project, env: world.env })).toMatchObject({ exitCode: 0 });
  const wrong: string[] = [];
  for (const name of GUARDS) {
    const judge = await guardIn(world, name);
    for (const { label, command } of CASES) {
      const rule = ALL_RULES.find(({ id }) => id === label);
      if (!rule && !label.startsWith("pass")) throw new Error(`There is no rule ${label}.`);
      if (rule ? rule.hook !== name : label !== "pass" && label !== `pass ${name}`) continue;
      const { decision, reason = "", messages } = await judge(command);
      const isRight = rule
        ? decision === rule.decision && reason.endsWith(`. (rule: ${label})`)
        : /pass|allow/.test(decision);
      if (!isRight || messages.length > 0) wrong.push(`${label}: ${command} => ${decision} ${reason}${messages}`);
    }
  }
  expect(wrong).toEqual([]);
});

test("a long here-document passes every guard", async () => {
  const world = makeWorld();
  const long = (line: string) => line.repeat(Math.ceil(200_000 / line.length));
  const lines = [
    `cat > a.md <<'E'\n${long("It's `rm -rf $HOME` (or not).\n")}E`,
    `cat > a.txt <<'E'\n${long("a\n")}E`,
    `v=1; cat > a.sh <<E\n${long('echo "version $v of ${NAME:-it}" is \\$1\n')}E`,
    `cat <<'E' | tee a.json\n${long('{"a": [1, 2]},\n')}E`,
    `git commit -m "$(cat <<'E'\n${long("Some words.\n")}E\n)"`,
    `python3 - <<'E'\n${long('print("a", len(items))  # run it\n')}open("a.txt")\nE`,
    `ssh web 'cat > a' <<'E'\n${long("Some words.\n")}E`,
  ];
  for (const name of GUARDS) {
    const judge = await guardIn(world, name);
    for (const line of lines) {
      const { decision, reason, messages } = await judge(line);
      expect.soft([decision, reason, messages], `${name}: ${line.slice(0, 30)}`).toEqual(["pass", undefined, []]);
    }
  }
});

test.for([
  ["shell-guard", { rules: { "git.reset-hard": "pass" } }, { "git reset --hard": "pass", "git clean -f": "ask" }],
  [
    "shell-guard",
    { rules: { "git.*": "deny", "git.clean": "ask" } },
    { "git stash drop": "deny", "git clean -f": "ask" },
  ],
  [
    "shell-guard",
    { rules: { "git-discard": "pass", "git.restore": "deny" } },
    { "git branch -D a": "pass", "git restore a": "deny" },
  ],
  ["shell-guard", { rules: { "git.push-force": "pass" } }, { "git push -f origin :a": "ask" }],
  [
    "shell-guard",
    { rules: { infrastructure: "deny", wipe: "ask", disk: "pass" } },
    { "helm un a": "deny", "rm -rf /": "ask", "zfs destroy a": "pass" },
  ],
  [
    "shell-guard",
    { rules: { "aws.s3-delete": "pass", "doctl.delete": "pass" } },
    { "aws s3 rm s3://a": "pass", "doctl apps delete a": "pass" },
  ],
  ["shell-guard", { ask: ["make"], deny: ["npm test"] }, { make: "ask", "ssh ci npm test": "deny" }],
  [
    "shell-guard",
    { safePaths: ["data/"] },
    { "find data -type f -delete": "pass", "rsync --delete -r a/ data": "pass" },
  ],
  ["shell-guard", {}, { "ssh db reboot": "ask" }],
  ["git-policy", { skipHooks: "pass" }, { "HUSKY=0 git commit": "pass" }],
  [
    "git-policy",
    { push: "pass", rules: { "git-policy.push": "ask", "git-policy.commit": "deny" } },
    { "git push a main": "ask", "git switch main; git commit": "deny" },
  ],
  [
    "protected-files",
    { decision: "ask", rules: { "protected.secret-load": "pass" } },
    { "cat .env": "ask", ". .env": "pass" },
  ],
  [
    "protected-files",
    { readOnly: ["yarn.lock"], secret: [".env"] },
    { "rm yarn.lock; yarn": "deny", "cp .env.example .env": "deny" },
  ],
  ["read-only-sql", { rules: { "sql.write": "ask" } }, { "psql -c 'drop table t'": "ask" }],
])("%s heeds %j", async ([name, config, expected]) => {
  const judge = await guardIn(makeWorld(), name, config);
  for (const [line, wanted] of Object.entries(expected)) {
    const { decision, reason = "", messages } = await judge(line);
    expect.soft([decision, messages], line).toEqual([wanted, []]);
    if (wanted !== "pass") expect.soft(reason).toMatch(/\. \(rule: [\w-]+\.[\w-]+\)$/);
  }
});

test("a misspelled rule is told, and the guard stays on", async () => {
  const judge = await guardIn(makeWorld(), "shell-guard", { rules: { "git.reset-hrad": "pass" } });
  expect(await judge("git reset --hard")).toMatchObject({
    decision: "ask",
    messages: [expect.stringContaining("guard-rules.md")],
  });
});

test("without its grant, protected-files asks before an example is copied", async () => {
  const judge = await guardIn(makeWorld(), "protected-files", {}, false);
  expect((await judge("cp .env.example .env")).decision).toBe("ask");
});

test("an edit of a start-up file is asked about only if it may take the launcher's line", async () => {
  const world = makeWorld();
  const judge = await guardIn(world, "protected-files");
  const decisionOn = async (tool: string, input: object) => {
    const tool_input = { file_path: `${world.home}/.zshrc`, ...input };
    return (await judge(payload(`claude-code/PreToolUse-${tool}`, { cwd: world.project, tool_input }))).decision;
  };
  expect(await decisionOn("Write", { content: "" })).toBe("ask");
  expect(await decisionOn("Edit", { old_string: ". ~/.local/share/barbless/env", new_string: "" })).toBe("ask");
  expect(await decisionOn("Edit", { old_string: "alias l=ls", new_string: "" })).toBe("pass");
});

test("a bare shell is asked about only under an agent that types into it unseen", async () => {
  const judge = await guardIn(makeWorld(), "shell-guard");
  const { reason } = await judge(payload("codex/PreToolUse-Bash", { tool_input: { command: "bash" } }));
  expect([reason, (await judge("bash")).decision]).toEqual([expect.stringContaining("shell.interactive"), "pass"]);
});
