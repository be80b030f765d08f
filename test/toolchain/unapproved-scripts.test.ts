import { existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, run, shellEvent } from "../support/world.js";

const EVENT = 'const event = JSON.parse(require("fs").readFileSync(0, "utf8"));';
const command = (line: string, more = {}) => ({ type: "command", command: line, ...more });

/** Sets up a project's one hook. The result judges an event, as often as it takes for the build to end. */
async function unapproved(world, line: string, files = {}, more = {}) {
  for (const [name, text] of Object.entries(files)) world.inProject(name, text);
  world.inProject(".claude/settings.json", hooksOn("PreToolUse", [command(line, more)]));
  const engine = await world.engine();
  return async (fields = {}) => {
    for (;;) {
      const outcome = await engine.dispatch(shellEvent("ls", "claude", { cwd: world.project, ...fields }));
      if (!outcome.runs[0].detail?.includes("was used up"))
        return { ...outcome, said: outcome.reason?.split(" says: ").at(-1) };
    }
  };
}

async function expectAsUnderNode(line: string, files = {}, fields = {}) {
  const world = makeWorld();
  const outcome = await (await unapproved(world, line, files))(fields);
  const stdin = shellEvent("ls", "claude", { cwd: world.project, ...fields });
  const env = { ...world.env, CLAUDE_PROJECT_DIR: world.project };
  const native = await run("bash", ["-c", line], { cwd: world.project, env, stdin });
  expect(native.exitCode, native.stderr).toBe(2);
  expect(outcome).toMatchObject({ decision: "deny", said: native.stderr.trim(), messages: [] });
}

test("modules load by computed paths, and a neighbour that can't be built is no obstacle", () =>
  expectAsUnderNode(
    "node .claude/hooks/pack.js",
    {
      ".claude/hooks/pack.js": `${EVENT} const fs = require("fs"), path = require("path"), { pathToFileURL } = require("url");
        const LIB = path.join(__dirname, "lib"), root = process.env.CLAUDE_PROJECT_DIR;
        (async () => {
          const said = ["one", "two"].map((name) => require(path.join(LIB, \`\${name}.js\`)));
          for (const file of fs.readdirSync(path.join(root, "rules"))) said.push(require(path.join(root, "rules", file)));
          said.push(require("./lib/" + event.which), require(path.join(root, "packs", event.which, "index.js")));
          said.push((await import(pathToFileURL(path.join(LIB, event.which + ".mjs")).href)).default);
          const config = JSON.parse(fs.readFileSync(path.join(__dirname, "pack.json"), "utf8"));
          said.push(require(path.resolve(root, config.extra)));
          console.error(said.join()); process.exit(2);
        })();`,
      ".claude/hooks/pack.json": { extra: "tools/extra.cjs" },
      ".claude/hooks/lib/one.js": "module.exports = require.main === module ? 'main' : 1;",
      ".claude/hooks/lib/two.js": "module.exports = 2;",
      ".claude/hooks/lib/two.mjs": "export default 'esm';",
      ".claude/hooks/lib/broken.js": "not ( code",
      ".claude/hooks/lib/unasked.js": "process.exit(0);",
      "rules/a.js": "module.exports = 'a';",
      "rules/b.cjs": "module.exports = 'b';",
      "packs/two/index.js": "module.exports = 'pack';",
      "tools/extra.cjs": "module.exports = 'extra';",
    },
    { which: "two" },
  ));

test("a guess takes in nothing from outside the project, and no secret", async () => {
  const world = makeWorld();
  const SECRET = 'module.exports = "canary-77";';
  world.inHome("lib/out.js", SECRET);
  const files = {
    "hooks/a.js": `${EVENT} try { console.error(require("./lib/" + event.name)); } catch {} process.exit(2);`,
    "hooks/lib/hidden.js": SECRET,
  };
  const judge = await unapproved(world, "node hooks/a.js", files);
  symlinkSync(join(world.home, "lib/out.js"), join(world.project, "hooks/lib/file.js"));
  symlinkSync(join(world.home, "lib"), join(world.project, "hooks/lib/folder"));
  symlinkSync("hooks/lib/hidden.js", join(world.project, ".env"));
  for (const name of ["file", "folder/out", "hidden", "../../../home/lib/out"]) {
    const outcome = await judge({ name });
    expect(outcome.messages).toEqual([expect.stringContaining("It needs the module")]);
    expect(JSON.stringify(outcome)).not.toContain("canary-77");
  }
});

test("node -e starts a launcher, which starts Node on the guard that the command names", () =>
  expectAsUnderNode(
    `node -e "const s = path.join(process.env.CLAUDE_PROJECT_DIR, \\"tools/launch.js\\"); process.argv.splice(1, 0, s); require(s)" guards/a.js high`,
    {
      "tools/launch.js": `const { spawnSync } = require("child_process"), [, , script, ...args] = process.argv;
        const input = require("fs").readFileSync(0, "utf8"), env = { ...process.env, LEVEL: "1" };
        process.on("exit", () => process.stderr.write(" end"));
        const results = [1, 2].map(() => spawnSync(process.execPath, [script, ...args], { input, env, encoding: "utf8" }));
        const said = results.map(({ status, stdout, stderr }) => [status, stdout, stderr]);
        setTimeout(() => { process.stderr.write(JSON.stringify([said, process.env.LEVEL, typeof require.main])); process.exit(2); });`,
      "guards/count.js": "exports.count = 0;",
      "guards/a.js": `const state = require("./count.js");
        async function main() {
          let text = ""; for await (const chunk of process.stdin) text += chunk;
          await new Promise((done) => setTimeout(done, 1));
          console.log(JSON.parse(text).tool_name, process.argv[2], process.env.LEVEL, ++state.count);
          try { console.error("No."); process.exit(3); } catch { console.log("after the exit"); }
        }
        if (require.main === module) main();`,
    },
  ));

const PLACE = `${EVENT} const home = require("os").homedir();
  console.error(process.cwd(), process.env.MODE, process.argv.slice(2).join(), home, require("fs").realpathSync(home)); process.exit(2);`;
const WRAPPER = {
  "hooks/a.js": PLACE,
  "hooks/a.sh":
    '#!/bin/bash\nset -e\n[ -n "$SKIP" ] && exit 0\ncd "$(dirname "$0")"\nexport MODE="${MODE:-strict}"\ncat | node a.js "$@"\n',
};

test("a wrapper's folder, variables and arguments hold, and the home has its real name", () =>
  expectAsUnderNode('"$CLAUDE_PROJECT_DIR"/hooks/a.sh one', WRAPPER));

test("a wrapper's default and its switch are told of where the user has set the variable", async () => {
  const outcome = await (await unapproved(makeWorld({ MODE: "lax", SKIP: "1" }), "hooks/a.sh", WRAPPER))();
  expect(outcome).toMatchObject({
    said: expect.stringContaining("strict"),
    messages: [expect.stringContaining("read SKIP, MODE")],
  });
});

test.for([
  ["node hooks/a.js || true", {}],
  ["node hooks/a.js", { async: true }],
])("%s with %j blocks nothing, as under Node", async ([line, more]) => {
  const outcome = await (await unapproved(makeWorld(), line, WRAPPER, more))();
  expect(outcome).toMatchObject({ decision: "pass", runs: [{ status: "ok" }] });
});

const CHORES = {
  "a.js": `${EVENT} const fs = require("fs"), os = require("os"); console.error(String(eval(event.code))); process.exit(2);`,
};

test("what it writes in the project lasts for it alone, and is told once", async () => {
  const world = makeWorld();
  const judge = await unapproved(world, "node a.js", { ...CHORES, "count.txt": "0" });
  const code = `fs.appendFileSync(os.homedir() + "/.claude/a.log", ""); fs.mkdirSync("logs/a", { recursive: true }); fs.appendFileSync("count.txt", "I");
    fs.writeFileSync("logs/draft", "x"); fs.renameSync("logs/draft", "logs/done");
    fs.closeSync(fs.openSync("lock", "wx")); fs.unlinkSync("lock");
    [fs.readFileSync("count.txt"), fs.readdirSync("logs"), fs.readdirSync(".").includes("logs")]`;
  const first = await judge({ code });
  expect(first.said, JSON.stringify(first)).toMatch(/^0I+,a,done,true$/);
  expect(first.messages.join()).toMatch(/may not write count.txt.*barbless trust/);
  expect(await judge({ code })).toMatchObject({ said: first.said.replace("I", "II") });
  expect((await judge({ code })).messages).toEqual([]);
  expect([readdirSync(world.project).sort(), readFileSync(join(world.project, "count.txt"), "utf8")]).toEqual([
    [".claude", "a.js", "count.txt"],
    "0",
  ]);

  utimesSync(world.inProject("count.txt", "7"), new Date(), new Date(Date.now() + 1000));
  expect((await judge({ code: 'fs.readFileSync("count.txt")' })).said).toBe("7");
});

test("neither that nor the home's real name opens a real file", async () => {
  const world = makeWorld();
  const judge = await unapproved(world, "node a.js", { ...CHORES, ".env": "canary-77" });
  const own = world.inHome("notes.txt", "canary-77");
  world.inHome("work/a.txt", "");
  symlinkSync(own, join(world.project, "link"));
  const ATTEMPTS = [
    ['fs.appendFileSync(".env", "x"), fs.readFileSync(".env")', "may hold secrets"],
    ['fs.appendFileSync("link", "x"), fs.readFileSync("link")', "outside the workspace"],
    ['fs.readFileSync(os.homedir() + "/notes.txt")', `It looked for ${own}`],
    ['fs.readFileSync("../home/notes.txt")', `It looked for ${own}`],
    ['fs.writeFileSync(os.homedir() + "/work/new.txt", "")', `It looked for ${world.home}/work`],
    ['fs.readdirSync(".")', "without the names that may hold secrets"],
    [
      'fs.writeFileSync(".claude/settings.local.json", "{}"), fs.writeFileSync(os.homedir() + "/notes.txt", "")',
      "run code",
    ],
  ];
  for (const [code, words] of ATTEMPTS) {
    const outcome = await judge({ code: `try { ${code} } catch {}` });
    expect(outcome.runs[0].warnings?.join(), code).toContain(words);
    expect(JSON.stringify(outcome)).not.toContain("canary-77");
  }
  expect([readFileSync(own, "utf8"), existsSync(join(world.project, ".claude/settings.local.json"))]).toEqual([
    "canary-77",
    false,
  ]);
});

test("one-shot dispatches tell a thing once between them", async () => {
  const world = makeWorld({ TEAM: "blue" });
  await (await unapproved(world, "node a.js", CHORES))({ code: "1" });
  const stdin = shellEvent("ls", "claude", { cwd: world.project, code: "process.env.TEAM" });
  const told = [];
  while (told.length < 2) {
    const { exitCode, stdout, stderr } = await world.barbless(["dispatch"], { stdin });
    if (exitCode === 2) told.push((stdout + stderr).includes("read TEAM"));
  }
  expect(told).toEqual([true, false]);
});
