// The cases are model-labelled. All run through one build, in the real sandbox.
import { expect, test } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { wasm } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile } from "../../support/world.js";

const shell = (command: string) => ({ kind: "shell", command });
const read = (path: string) => ({ kind: "read", path });
const fetch = (url: string) => ({ kind: "fetch", url });
const mcp = (server: string, tool: string, input = {}) => ({ kind: "mcp", server, tool, input });
const change = (fields: object) => ({ kind: "edit", changes: [{ kind: "update", newText: "", ...fields }] });
const write = (path: string, newText = "x") => change({ kind: "create", path, newText });
const prompt = (text: string) => ({ kind: "userPromptSubmit", prompt: text });

async function judgeBy(config: unknown, world = makeWorld()) {
  const handlers = [wasm(await buildGuest(repoFile("hooks/rules/hook.ts")), { config, timeout: 30 })];
  const hooks = { ...hooksOn("PreToolUse", handlers).hooks, ...hooksOn("UserPromptSubmit", handlers).hooks };
  const engine = await world.engine({ config: { hooks } });
  return (input) => {
    const tool = typeof input === "string" ? shell(input) : input;
    return engine.dispatch(tool.kind === "userPromptSubmit" ? tool : { kind: "preToolUse", tool });
  };
}

/** A rule, what it matches, and what it passes. A text is a shell line. */
// biome-ignore format: a table
const RULES = [
  [{ command: "npm publish" },
    ["npm publish", "cd a && sudo npm --silent publish", "npm --tag next publish", "bash -c 'npm publish'", "/usr/bin/npm publish a", "V=publish; npm $V", 'x=$(n"p"m publish)', "NPM publish"],
    ["echo npm publish", "npm view publish", "npm run publish", "git commit -m 'npm publish'", "cat <<E\nnpm publish\nE", "npm", "npm publisher", "# npm publish"]],
  [{ command: ["npm publish", "!npm publish --dry-run"] },
    ["npm publish --dry-run; npm publish", "npm publish --dry-run=false", "npm publish -- --dry-run"], ["npm --dry-run publish"]],
  [{ command: ["git push --force", "git push -f"] },
    ["git -C a push origin --force", "git push -uf origin a", "git push --forc"], ["git push --force-with-lease", "git stash push -f", "git --no-pager stash push -f", "git push", "git push --follow-tags"]],
  [{ command: ["git push", "!git push --force-with-lease"] }, ["git push --force"], ["git push --force-with-lease=main"]],
  [{ command: ["git push:*", "git tag *"] }, ["git push", "git tag", "git tag v1"], ["git pull"]],
  [{ command: "rm -rf" }, ["rm -fr a", "rm a -r -f", "find . -exec rm -rf {} +"], ["rm -r a", "rm -- -rf"]],
  [{ command: ["make deploy", "rm notes.txt", "./release.sh"] }, ["make build deploy", "rm a ./notes.txt", "scripts/release.sh 1"], ["make deploy-docs", "cat release.sh"]],
  [{ command: "kubectl delete -n prod" }, ["kubectl -n prod delete pod a", "kubectl delete pod a -nprod", "kubectl delete -n=prod pod a"], ["kubectl delete pod a -n dev", "kubectl -n prod get pods"]],
  [{ command: "helm --kube-context=prod*" }, ["helm list --kube-context prod-1", "helm --kube-context=prod ls"], ["helm --kube-context dev ls prod"]],
  [{ command: ["terraform apply -auto-approve", "find -delete"] }, ["terraform -chdir=a apply --auto-approve", "find . -delete"], ["terraform apply -var-file=a -out=b -parallelism=2", "find . -depth -ls"]],
  [{ command: ["sudo", "cargo publish", "psql -c '*drop table*'"] }, ["sudo ls", "cargo +nightly publish", "psql -c 'begin; drop table t'"], ["ls sudo", "psql -c 'select 1'"]],
  [{ change: ["db/migrations/*.sql", "!db/migrations/draft.sql"] },
    [write("db/migrations/1.sql"), change({ kind: "delete", path: "db/migrations/1.sql" }), change({ kind: "move", path: "a", movedTo: "db/migrations/1.sql" }), change({ kind: "move", path: "db/migrations/1.sql", movedTo: "a" }), "cd db && echo > migrations/2.sql", "sed -i s/a/b/ db/migrations/1.sql", "rm -rf db", "rm db/migrations/*"],
    [read("db/migrations/1.sql"), write("db/migrations/draft.sql"), write("db/a.sql"), "cat db/migrations/1.sql", "rm -rf build", "rm *.log", "touch db"]],
  [{ read: "customers.csv" }, [read("a/customers.csv"), { kind: "search", pattern: "a", path: "customers.csv" }, "wc < customers.csv", "cat $DIR/customers.csv"], [write("customers.csv"), "ls customers.csv"]],
  [{ path: ["private/", "/etc/acme"] }, [read("private/a"), write("a/private/b"), "cp /etc/acme/a ."], [read("private.txt"), write("etc/acme")]],
  [{ text: "console.log(" },
    [write("a", "Console.log(1)"), change({ path: "a", oldText: "console.log(1)", newText: "console.log(1); console.log(2)" }), "cat > a <<E\nconsole.log(1)\nE", "echo 'console.log(1)' | tee a", "echo 'console.log(1)' >> a"],
    [write("a", "consoleXlog("), change({ path: "a", oldText: "console.log(1)", newText: "console.log(2)" }), "grep 'console.log(' a > b", "echo 'console.log(1)' 2>/dev/null"]],
  [{ text: "/^TODO\\b/m", change: "*.md" }, [write("a.md", "a\nTODO b")], [write("a.md", "a todo"), write("a.ts", "TODO"), "rm a.md"]],
  [{ prompt: ["drop the database", "/\\bprod\\b/"] }, [prompt("Drop the database"), prompt("on prod")], [prompt("a product"), "echo prod", "echo 'unclosed"]],
  [{ url: "acme.io/admin" },
    [fetch("https://acme.io/admin"), fetch("HTTPS://ann@www.Acme.io.:8443/a/../%61dmin/b?c"), "curl -s acme.io/admin/a", "wget https://acme.io/admin", mcp("browser", "open", { url: "https://acme.io/admin" })],
    [fetch("https://acme.io/administer"), fetch("https://notacme.io/admin"), fetch("https://acme.io.b.c/admin"), fetch("https://b.c/?acme.io/admin"), "echo https://acme.io/admin"]],
  [{ url: ["*", "!github.com", "!localhost:3000"] },
    [fetch("https://github.com@b.c/"), fetch("https://b.c\\@github.com/"), fetch("http://localhost:22"), "git clone https://b.c/a"],
    [fetch("https://api.github.com/a"), "curl -o out.json localhost:3000/a", "wget -O a.zip https://github.com/a", "cat a.txt"]],
  [{ mcp: ["my-db", "!my-db/list_*", "mcp__github__delete_*"] }, [mcp("my_db", "query"), mcp("github", "delete_file")], [mcp("my-db", "list_tables"), mcp("github", "get_file"), mcp("db", "query")]],
];

test.for(RULES)("%j", async ([rule, matches, passes]) => {
  const judge = await judgeBy([{ ...rule, id: "mine" }]);
  for (const input of [...matches, ...passes]) {
    const { reason, messages } = await judge(input);
    const expected = matches.includes(input) ? expect.stringMatching(/ is refused\. \(rule: mine\)$/) : undefined;
    expect.soft([reason, messages], JSON.stringify(input)).toEqual([expected, []]);
  }
});

test.for([
  [{ command: "ls" }, "ls"],
  [{ rules: [{ command: "ls -a" }, { command: "ls" }] }, "ls"],
  [[{ command: "ls -l*", decision: "ask" }, { command: "ls -l" }], "ls-l-2"],
  [[{ command: "*" }], "rule-1"],
])("the config %j gives the id %s", async ([config, id]) => {
  expect((await (await judgeBy(config))("ls -l")).reason).toContain(`(rule: ${id})`);
});

test.for([
  [{ comand: "ls" }, 'rule 2 has no field "comand". Choose among command, path', "pass"],
  [{ command: "ls", decison: "context" }, 'no field "decison"', "ask"],
  [{ command: "ls", decision: "deny", mesage: "No" }, 'no field "mesage"', "deny"],
  [{ command: "ls", decision: "allow" }, '"deny", "ask" or "context"', "ask"],
  [{ command: "ls", decision: "context" }, 'needs a "message"', "pass"],
  [{ command: "ls", id: "a) b" }, 'as its "id"', "deny"],
  [{ command: "ls", id: "rm" }, "the id of an earlier rule", "deny"],
  [{ command: ["ls", "a | sh"] }, "with no pipe", "deny"],
  [{ command: "Bash(ls *)" }, "one command such as", "pass"],
  [{ command: "!ls" }, "only exceptions", "pass"],
  [{ command: [] }, "one command such as", "pass"],
  [{ command: "ls", path: "a" }, "Write a rule for each", "pass"],
  [{ text: "/(/" }, "regular expression", "pass"],
  [{ message: "No" }, "matches nothing", "pass"],
  ["ls", "must be an object", "pass"],
])("the slip in %j is told, and the other rules stay on", async ([rule, told, decision]) => {
  const judge = await judgeBy([{ command: "rm" }, rule]);
  expect(await judge("ls")).toMatchObject({ decision, messages: [expect.stringContaining(told)] });
  expect((await judge("rm a")).decision).toBe("deny");
});

test("~ is the user's home, wherever that lies", async () => {
  const world = makeWorld();
  const judge = await judgeBy([{ path: ["~/notes/*.md", "!~/notes/open.md"] }], world);
  const inputs = [read(`${world.home}/notes/a.md`), "cat ~/notes/a.md", `rm -r ${world.home}/notes`];
  for (const input of inputs) expect((await judge(input)).decision).toBe("deny");
  for (const input of [read(`${world.home}/notes/open.md`), read("notes/a.md")])
    expect((await judge(input)).decision).toBe("pass");
});

test("no padding gets past many rules", async () => {
  const many = (rule) => Array.from({ length: 50 }, (_, nth) => rule(nth));
  const judge = await judgeBy([
    ...many((nth) => ({ command: `echo --flag${nth} word${nth}` })),
    ...many((nth) => ({ text: `word${nth}` })),
    ...many((nth) => ({ prompt: `word${nth}` })),
    ...many((nth) => ({ change: `folder${nth}/*.sql` })),
    ...many((nth) => ({ url: `host${nth}.io` })),
  ]);
  const last = "echo --flag49 word49";
  for (const input of [
    `${"echo a; ".repeat(900)}${last}`,
    `echo ${"-a ".repeat(900)}; ${last}`,
    `echo ${"a".repeat(900_000)}; ${last}`,
    `rm ${"a* ".repeat(900)}; ${last}`,
    `curl ${"a.io ".repeat(900)}; ${last}`,
    write("a", `${"word ".repeat(400_000)}word49`),
    prompt(`${"word ".repeat(400_000)}word49`),
  ]) {
    const { decision, runs } = await judge(input);
    expect.soft([runs[0].detail, decision]).toEqual([undefined, expect.stringMatching(/deny|ask/)]);
  }
  expect((await judge("git status && rm -rf dist && curl https://b.io > a.json; echo done")).decision).toBe("pass");
});
